//! One match, and how its hands are numbered.

use felt_arena_engine::Seed;
use serde::{Deserialize, Serialize};

use super::TournamentRef;
use crate::settings::Settings;

/// A match, and one of its legs. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LegId {
    pub match_number: u32,
    pub leg: u32,
}

impl LegId {
    pub const FIRST: Self = Self { match_number: 1, leg: 1 };
}

/// Who plays a match, and on which deals. A match is a ladder's meeting, a ring game, or one tournament.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchPlan {
    /// The match's number in its run, from 1.
    pub number: u32,
    /// For each player, the index of its bot in the settings.
    pub bots: Vec<usize>,
    pub first_deal: u64,
    /// The number of deals. A ring game may end sooner, and a tournament has 0, since it is played to its end.
    pub deals: u64,
    /// How often each deal is played: once, or in duplicate once for each seat.
    pub legs: u32,
    /// The match's own seed. Every served match has one, which is secret until the match is closed. So has a match
    /// that a ladder adds for a bot that may know the run's seed.
    pub seed: Option<String>,
    /// Whether a served match is over and scored, so that nothing can use its deals.
    pub is_closed: bool,
}

impl MatchPlan {
    /// Plans a match from the first deal on. `hands` is rounded up to whole deals.
    pub fn new(number: u32, bots: Vec<usize>, hands: u64, duplicate: bool) -> Self {
        let legs = if duplicate { bots.len() as u32 } else { 1 };
        Self {
            number,
            bots,
            first_deal: 1,
            deals: hands.div_ceil(legs.into()),
            legs,
            seed: None,
            is_closed: false,
        }
    }

    /// Returns the seed of the match's decks.
    pub fn seed(&self, settings: &Settings) -> Seed {
        match (&self.seed, TournamentRef::find(settings, self.number)) {
            (Some(seed), _) => Seed::new(seed),
            (None, Some(tournament)) => tournament.seed(settings),
            (None, None) => settings.seed(),
        }
    }

    /// Returns the commitment to the seed that the match's bots are given, in hex.
    pub fn seed_hash(&self, settings: &Settings) -> String {
        self.seed.as_ref().map_or_else(|| settings.seed_hash(), |seed| hex::encode(Seed::new(seed).hash()))
    }

    pub fn hands(&self) -> u64 {
        self.deals * u64::from(self.legs)
    }

    pub fn leg(&self, leg: u32) -> LegId {
        LegId { match_number: self.number, leg }
    }

    /// Returns the number in the match, from 1, of the leg's hand with this index, from 0.
    pub fn hand_number(&self, leg: u32, index: u64) -> u64 {
        index * u64::from(self.legs) + u64::from(leg)
    }

    /// Returns the leg of the hand with this number, and the hand's index in that leg.
    pub fn locate(&self, hand: u64) -> (u32, u64) {
        (((hand - 1) % u64::from(self.legs)) as u32 + 1, (hand - 1) / u64::from(self.legs))
    }
}
