//! Decides which hand wins. Every ranking is a look-up in tables that `build/` computes.

mod badugi;
mod high;
mod names;
mod omaha;

mod tables {
    include!(concat!(env!("OUT_DIR"), "/tables.rs"));
}

pub(crate) use badugi::is_golf;
pub use high::{Category, HighHand};

use crate::Card;

/// A `Strength` is a hand's place in one ranking. 1 is the worst, and the greater always wins, in low games too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Strength(pub u16);

/// A `Ranking` is a way to order hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ranking {
    /// The best five of five to seven cards.
    High,
    /// The best high hand of exactly two of four hole cards and three of the board.
    Omaha,
    /// Five cards, low. The ace is low; straights and flushes do not count.
    AceToFive,
    /// Five cards, the worst high hand. The ace is only high.
    DeuceToSeven,
    /// Four cards: the most that differ in rank and suit, then the lowest. The ace is low.
    BadugiLow,
    /// Four cards: the most that differ in rank and suit, then the highest bottom card. The ace is high.
    BadugiHigh,
}

impl Ranking {
    /// Returns the strength of a player's cards with the board. All cards must differ.
    ///
    /// # Panics
    /// If the ranking is not for this number of cards.
    pub fn strength(self, hole: &[Card], board: &[Card]) -> Strength {
        let together = || HighHand::of(hole).with_all(board);
        match self {
            Self::High => together().strength(),
            Self::Omaha => omaha::best(hole, board),
            Self::AceToFive => together().ace_to_five(),
            Self::DeuceToSeven => together().deuce_to_seven(),
            Self::BadugiLow => badugi::best(&tables::BADUGI_LOW, hole).0,
            Self::BadugiHigh => badugi::best(&tables::BADUGI_HIGH, hole).0,
        }
    }

    /// Returns the most table look-ups that one strength takes.
    pub(crate) fn lookups(self) -> u64 {
        if self == Self::Omaha { 60 } else { 1 }
    }

    /// Returns what a player would call the hand: "full house, kings full of nines", "7-5 low", "base 4-3-A".
    pub fn name(self, hole: &[Card], board: &[Card]) -> String {
        let class = usize::from(self.strength(hole, board).0) - 1;
        match self {
            Self::High | Self::Omaha => names::high(tables::HIGH_SCORES[class]),
            Self::AceToFive => names::ace_to_five(tables::LOWBALL_SCORES[class]),
            Self::DeuceToSeven => names::deuce_to_seven(tables::DEUCE_SCORES[class]),
            Self::BadugiLow => names::badugi(badugi::best(&tables::BADUGI_LOW, hole).1, true),
            Self::BadugiHigh => names::badugi(badugi::best(&tables::BADUGI_HIGH, hole).1, false),
        }
    }
}
