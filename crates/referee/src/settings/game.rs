//! The game and its stakes.

use felt_arena_engine::{Betting, Chips, Game, GameError, MAX_CHIPS, Preset, Stakes};
use serde::{Deserialize, Serialize};

/// A game and its stakes, in the words of `arena.yaml`. An amount of 0 means none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameSettings {
    pub preset: String,
    pub seats: usize,
    pub stack: Chips,
    /// The small blind and the big blind.
    pub blinds: [Chips; 2],
    pub straddle: Chips,
    pub ante: Chips,
    pub big_blind_ante: Chips,
    pub betting: String,
    /// The most bets in a round of fixed-limit.
    pub cap: u32,
    /// The most cards that a player may take in each draw.
    pub draws: Vec<u8>,
    pub quads_scoop: bool,
    pub muck: bool,
}

impl GameSettings {
    /// Returns the preset as it is, at a table with this many seats.
    pub fn new(preset: &Preset, seats: usize) -> Self {
        let game = preset.game();
        Self {
            preset: preset.name.to_owned(),
            seats,
            stack: preset.stack,
            blinds: [preset.stakes.small_blind, preset.stakes.big_blind],
            straddle: preset.stakes.straddle,
            ante: preset.stakes.ante,
            big_blind_ante: preset.stakes.big_blind_ante,
            betting: game.betting().name().to_owned(),
            cap: if let Betting::FixedLimit { cap: Some(cap) } = game.betting() { cap } else { 0 },
            draws: game.draws().collect(),
            quads_scoop: false,
            muck: false,
        }
    }

    /// Returns the same game with other forced bets.
    pub fn at_stakes(
        &self,
        &Stakes { small_blind, big_blind, straddle, ante, big_blind_ante }: &Stakes,
    ) -> Self {
        Self { blinds: [small_blind, big_blind], straddle, ante, big_blind_ante, ..self.clone() }
    }

    /// Returns the rules, or `None` if a name is unknown, as it may be in a store from elsewhere.
    pub fn try_game(&self) -> Option<Result<Game, GameError>> {
        let family = Preset::named(&self.preset)?.game().family();
        let betting = match Betting::named(&self.betting)? {
            Betting::FixedLimit { .. } => Betting::FixedLimit { cap: Some(self.cap) },
            betting => betting,
        };
        let game = Game::new(family, &self.draws, betting).map(|game| game.with_muck(self.muck));
        Some(if self.quads_scoop { game.and_then(Game::with_quads_scoop) } else { game })
    }

    /// Returns the rules.
    ///
    /// # Panics
    /// The settings must be [valid](super::Settings::is_valid).
    pub fn game(&self) -> Game {
        self.try_game().and_then(Result::ok).expect("settings are checked when they are read")
    }

    pub fn stakes(&self) -> Stakes {
        let Self { blinds: [small_blind, big_blind], straddle, ante, big_blind_ante, .. } = *self;
        Stakes { small_blind, big_blind, straddle, ante, big_blind_ante }
    }

    /// Returns the name of the bet in which win rates are counted.
    pub fn unit_name(&self) -> &'static str {
        if self.blinds[1] > 0 { "big blind" } else { "ante" }
    }

    pub(super) fn is_valid(&self) -> bool {
        let Some(Ok(game)) = self.try_game() else { return false };
        let bets = [self.blinds[0], self.blinds[1], self.straddle, self.ante, self.big_blind_ante];
        (2..=game.family().max_seats).contains(&self.seats)
            && (1..=MAX_CHIPS).contains(&self.stack)
            && bets.iter().all(|bet| (0..=MAX_CHIPS).contains(bet))
            && self.stakes().unit() > 0
    }
}
