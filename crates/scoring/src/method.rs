//! What is done to take the luck out of a match's rates.

use felt_arena_referee::{plan::MatchPlan, record::HandSource};

use crate::formats::luck_of;

/// A `Method` says in which ways the luck was taken out of a rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    /// Whether each deal was played in every rotation of the seats.
    pub duplicate: bool,
    /// Whether all-in pots count at their expected value, and the luck of cards and mixes is subtracted.
    pub luck_correction: bool,
}

impl Method {
    pub fn of(run: &dyn HandSource, match_plan: &MatchPlan) -> Self {
        Self { duplicate: match_plan.legs > 1, luck_correction: Self::corrects_luck(run) }
    }

    /// Returns whether the run's settings, game and format all allow the luck correction.
    pub fn corrects_luck(run: &dyn HandSource) -> bool {
        luck_of(run).is_some()
    }

    /// Returns the method's name in JSON, on which programs rely.
    pub fn name(self) -> &'static str {
        match (self.duplicate, self.luck_correction) {
            (true, true) => "duplicate+luck_correction",
            (true, false) => "duplicate",
            (false, true) => "luck_correction",
            (false, false) => "raw",
        }
    }
}
