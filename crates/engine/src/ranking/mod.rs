//! Decides which hand wins. The common rankings are look-ups in tables that `build/` computes, and a game file can
//! describe others.

mod badugi;
mod high;
mod high_order;
mod names;
mod omaha;
mod rule;

mod tables {
    include!(concat!(env!("OUT_DIR"), "/tables.rs"));
}

pub(crate) use badugi::is_golf;
pub use high::{Category, HighHand};
pub(crate) use high_order::{HighOrder, Pattern};
pub use rule::RankingRule;
pub(crate) use rule::{Order, Qualifier};

use crate::Card;

/// A `Strength` is a hand's place in one ranking. 1 is the worst, and the greater always wins, in low games too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Strength(pub u16);

impl Strength {
    /// The strength of cards that make no hand, or none that meets the ranking's qualifier.
    pub const NONE: Self = Self(0);

    /// Returns a player's share of a pot against one opponent, from their strengths for its two halves. A half for which
    /// neither qualifies goes with the other.
    #[inline]
    pub fn heads_up_share(own: [Self; 2], other: [Self; 2]) -> f64 {
        let contested = own.into_iter().zip(other).filter(|&(own, other)| own.max(other) > Self::NONE);
        let (halves, half_points) = contested.fold((0, 0), |(halves, half_points), (own, other)| {
            (halves + 1, half_points + u8::from(own > other) + u8::from(own >= other))
        });
        if halves == 0 { 0.5 } else { f64::from(half_points) / f64::from(2 * halves) }
    }
}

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
    /// Any other ranking of a game file.
    Described(RankingRule),
}

impl Ranking {
    const WITH_TABLES: [Self; 6] =
        [Self::High, Self::Omaha, Self::AceToFive, Self::DeuceToSeven, Self::BadugiLow, Self::BadugiHigh];

    /// Returns the ranking in the terms of a game file.
    pub fn rule(self) -> RankingRule {
        let high = || Order::High(HighOrder::usual(5, HighOrder::ALL_RANKS));
        let order = match self {
            Self::Described(rule) => return rule,
            Self::High | Self::Omaha => high(),
            Self::AceToFive => Order::AceToFive,
            Self::DeuceToSeven => Order::DeuceToSeven,
            Self::BadugiLow => Order::Badugi,
            Self::BadugiHigh => Order::BadugiHigh,
        };
        RankingRule { order, hole_cards: (self == Self::Omaha).then_some(2), qualifier: None }
    }

    /// Returns the strength of a player's cards with the board. All cards must differ.
    ///
    /// # Panics
    /// If the ranking is not for this number of cards. A described one takes any number.
    #[inline]
    pub fn strength(self, hole: &[Card], board: &[Card]) -> Strength {
        let together = || HighHand::of(hole).with_all(board);
        match self {
            Self::High => together().strength(),
            Self::Omaha => omaha::best(hole, board),
            Self::AceToFive => together().ace_to_five(),
            Self::DeuceToSeven => together().deuce_to_seven(),
            Self::BadugiLow => badugi::best(&tables::BADUGI_LOW, hole).0,
            Self::BadugiHigh => badugi::best(&tables::BADUGI_HIGH, hole).0,
            Self::Described(rule) => rule.strength(hole, board),
        }
    }

    /// Returns whether the ranking can make a hand of these numbers of cards.
    pub fn takes(self, hole: usize, board: usize) -> bool {
        let rule = self.rule();
        let size = usize::from(rule.hand_size());
        match (self, rule.hole_cards().map(usize::from)) {
            (Self::High, _) => (5..=7).contains(&(hole + board)),
            (Self::AceToFive | Self::DeuceToSeven, _) => hole + board == 5,
            (Self::BadugiLow | Self::BadugiHigh, _) => (hole, board) == (4, 0),
            (_, Some(own)) => hole >= own && board >= size - own,
            (_, None) => hole + board >= size,
        }
    }

    /// Returns the most table look-ups that one strength takes.
    pub(crate) fn lookups(self) -> u64 {
        match self {
            Self::Omaha => 60,
            Self::Described(RankingRule { hole_cards: Some(_), .. }) => 600,
            Self::Described(_) => 30,
            _ => 1,
        }
    }

    /// Returns what a player would call the hand: "full house, kings full of nines", "7-5 low", "base 4-3-A".
    pub fn name(self, hole: &[Card], board: &[Card]) -> String {
        let class = || usize::from(self.strength(hole, board).0) - 1;
        match self {
            Self::High | Self::Omaha => names::high(tables::HIGH_SCORES[class()]),
            Self::AceToFive => names::ace_to_five(tables::LOWBALL_SCORES[class()]),
            Self::DeuceToSeven => names::deuce_to_seven(tables::DEUCE_SCORES[class()]),
            Self::BadugiLow => names::badugi(badugi::best(&tables::BADUGI_LOW, hole).1, true),
            Self::BadugiHigh => names::badugi(badugi::best(&tables::BADUGI_HIGH, hole).1, false),
            Self::Described(rule) => rule.name(hole, board),
        }
    }
}
