//! What was done to take luck out of a match's rates.

use super::outcomes::luck_of;
use crate::{plan::Match, store::Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    pub duplicate: bool,
    /// All-in pots at their expected value, and the terms for each street's cards and for mixes.
    pub luck_correction: bool,
}

impl Method {
    pub fn of(run: &Run, of: &Match) -> Self {
        Self { duplicate: of.legs > 1, luck_correction: Self::corrects_luck(run) }
    }

    pub fn corrects_luck(run: &Run) -> bool {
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
