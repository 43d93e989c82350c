use super::{Betting, Family, Game, Stakes};

/// A game that has a name.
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
}

const BLINDS: Stakes = Stakes { small_blind: 50, big_blind: 100, straddle: 0, ante: 0, big_blind_ante: 0 };
const ANTES: Stakes = Stakes { small_blind: 0, big_blind: 0, straddle: 0, ante: 100, big_blind_ante: 0 };

#[rustfmt::skip]
static PRESETS: [Preset; 12] = {
    use Betting::{HalfPot, NoLimit, PotLimit};
    const LIMIT: Betting = Betting::FIXED_LIMIT;
    [
        row("holdem",           "holdem",         &[],        NoLimit,  BLINDS, &["홀덤", "holdem-no-limit"]),
        row("holdem-pot-limit", "holdem",         &[],        PotLimit, BLINDS, &[]),
        row("holdem-limit",     "holdem",         &[],        LIMIT,    BLINDS, &["holdem-fixed-limit"]),
        row("draw",             "draw",           &[5],       NoLimit,  BLINDS, &["five-card-draw"]),
        row("lowball",          "lowball",        &[5],       LIMIT,    BLINDS, &["로우볼"]),
        row("deuce-to-seven",   "deuce-to-seven", &[5, 5, 5], LIMIT,    BLINDS, &[]),
        row("kkamkkami-1",      "kkamkkami",      &[5],       PotLimit, ANTES,  &["깜깜이-1"]),
        row("kkamkkami-2",      "kkamkkami",      &[3, 3],    HalfPot,  ANTES,  &["kkamkkami", "깜깜이", "깜깜이-2"]),
        row("kkamkkami-3",      "kkamkkami",      &[3, 3, 3], HalfPot,  ANTES,  &["깜깜이-3"]),
        row("badugi",           "badugi",         &[4, 4, 4], LIMIT,    BLINDS, &["바둑이"]),
        row("badugi-high",      "badugi-high",    &[4, 4, 4], HalfPot,  ANTES,  &[]),
        row("badugi-hilo",      "badugi-hilo",    &[4, 4, 4], HalfPot,  ANTES,  &[]),
    ]
};

const fn row(
    name: &'static str,
    family: &'static str,
    draws: &'static [u8],
    betting: Betting,
    stakes: Stakes,
    aliases: &'static [&'static str],
) -> Preset {
    Preset { name, aliases, family, draws, betting, stakes }
}

impl Preset {
    pub fn all() -> &'static [Self] {
        &PRESETS
    }

    /// The preset with exactly this name or alias.
    pub fn named(name: &str) -> Option<&'static Self> {
        PRESETS.iter().find(|preset| preset.name == name || preset.aliases.contains(&name))
    }

    pub fn game(&self) -> Game {
        let family = Family::named(self.family).expect("a preset names a family");
        Game::new(family, self.draws, self.betting).expect("a preset can be dealt")
    }
}
