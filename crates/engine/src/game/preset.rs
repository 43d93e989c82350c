//! The games that have names.

use super::{Betting, Family, Game, Stakes};
use crate::Chips;

/// A `Preset` is a game that has a name, with its default stakes and stack.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preset {
    pub name: &'static str,
    /// Other names that mean this game.
    pub aliases: &'static [&'static str],
    family: &'static str,
    draws: &'static [u8],
    betting: Betting,
    pub stakes: Stakes,
    pub stack: Chips,
}

const BLINDS: Stakes = blinds(50, 100);
const ANTES: Stakes = Stakes { ante: 100, ..blinds(0, 0) };

#[rustfmt::skip]
static PRESETS: [Preset; 16] = {
    use Betting::{HalfPot, NoLimit, PotLimit};
    const LIMIT: Betting = Betting::FIXED_LIMIT;
    [
        row("holdem",           "holdem",         &[],        NoLimit,  BLINDS, &["홀덤", "holdem-no-limit"]),
        row("holdem-pot-limit", "holdem",         &[],        PotLimit, BLINDS, &[]),
        row("holdem-limit",     "holdem",         &[],        LIMIT,    BLINDS, &["holdem-fixed-limit"]),
        row("omaha",            "omaha",          &[],        PotLimit, BLINDS, &["plo", "omaha-pot-limit"]),
        row("draw",             "draw",           &[5],       NoLimit,  BLINDS, &["five-card-draw"]),
        row("lowball",          "lowball",        &[5],       LIMIT,    BLINDS, &["로우볼"]),
        row("deuce-to-seven",   "deuce-to-seven", &[5, 5, 5], LIMIT,    BLINDS, &[]),
        row("kkamkkami-1",      "kkamkkami",      &[5],       PotLimit, ANTES,  &["깜깜이-1"]),
        row("kkamkkami-2",      "kkamkkami",      &[3, 3],    HalfPot,  ANTES,  &["kkamkkami", "깜깜이", "깜깜이-2"]),
        row("kkamkkami-3",      "kkamkkami",      &[3, 3, 3], HalfPot,  ANTES,  &["깜깜이-3"]),
        row("badugi",           "badugi",         &[4, 4, 4], LIMIT,    BLINDS, &["바둑이"]),
        row("badugi-high",      "badugi-high",    &[4, 4, 4], HalfPot,  ANTES,  &[]),
        row("badugi-hilo",      "badugi-hilo",    &[4, 4, 4], HalfPot,  ANTES,  &[]),
        row("acpc-nolimit",     "holdem",         &[],        NoLimit,  BLINDS, &["acpc-no-limit"]).with_stack(20_000),
        row("acpc-limit",       "holdem",         &[],        LIMIT,    blinds(5, 10), &[]),
        row("mit",              "holdem",         &[],        NoLimit,  blinds(1, 2),  &[]).with_stack(400),
    ]
};

const fn blinds(small_blind: Chips, big_blind: Chips) -> Stakes {
    Stakes { small_blind, big_blind, straddle: 0, ante: 0, big_blind_ante: 0 }
}

const fn row(
    name: &'static str,
    family: &'static str,
    draws: &'static [u8],
    betting: Betting,
    stakes: Stakes,
    aliases: &'static [&'static str],
) -> Preset {
    Preset { name, aliases, family, draws, betting, stakes, stack: 10_000 }
}

impl Preset {
    const fn with_stack(self, stack: Chips) -> Self {
        Self { stack, ..self }
    }

    pub fn all() -> &'static [Self] {
        &PRESETS
    }

    /// Returns the preset with exactly this name or alias.
    pub fn named(name: &str) -> Option<&'static Self> {
        PRESETS.iter().find(|preset| preset.name == name || preset.aliases.contains(&name))
    }

    pub fn game(&self) -> Game {
        let family = Family::named(self.family).expect("a preset names a family");
        Game::new(family, self.draws, self.betting).expect("a preset can be dealt")
    }
}
