//! What was done to take luck out of a match's rates.

use felt_arena_referee::{plan::MatchPlan, record::HandSource};

use crate::outcomes::luck_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    pub duplicate: bool,
    /// All-in pots at their expected value, and the terms for each street's cards and for mixes.
    pub luck_correction: bool,
}

impl Method {
    pub fn of(run: &dyn HandSource, match_plan: &MatchPlan) -> Self {
        Self { duplicate: match_plan.legs > 1, luck_correction: Self::corrects_luck(run) }
    }

    pub fn corrects_luck(run: &dyn HandSource) -> bool {
        luck_of(run).is_some()
    }

    /// Programs rely on these.
    pub fn name(self) -> &'static str {
        match (self.duplicate, self.luck_correction) {
            (true, true) => "duplicate+luck_correction",
            (true, false) => "duplicate",
            (false, true) => "luck_correction",
            (false, false) => "raw",
        }
    }
}
