//! What a player won, with and without the luck of the cards.

use std::ops::{Add, AddAssign};

use felt_arena_engine::Chips;

/// `Winnings` are what one player won, in chips, with and without the luck of the cards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Winnings {
    /// The chips that were really won.
    pub raw: Chips,
    /// The chips with all-in pots at their expected value.
    pub all_in: f64,
    /// The chips with all the luck taken out that can be.
    pub corrected: f64,
    /// The sum of the squares of the hands' corrected results, which says how large a result can be. It is 0 where
    /// version 2 of the luck correction is not at work.
    pub(crate) squares: f64,
}

impl Winnings {
    pub(crate) const NONE: Self = Self { raw: 0, all_in: 0.0, corrected: 0.0, squares: 0.0 };

    pub(crate) fn uncorrected(chips: Chips) -> Self {
        Self { raw: chips, all_in: chips as f64, corrected: chips as f64, squares: 0.0 }
    }
}

impl Add for Winnings {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl AddAssign for Winnings {
    fn add_assign(&mut self, other: Self) {
        self.raw = self.raw.saturating_add(other.raw);
        self.all_in += other.all_in;
        self.corrected += other.corrected;
        self.squares += other.squares;
    }
}
