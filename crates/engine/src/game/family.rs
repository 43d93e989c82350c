//! The families of games, and their showdown rules.

use crate::{MAX_SEATS, Ranking};

/// A `Scoop` is a hand that takes the whole pot, whatever was declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scoop {
    /// The best high hand, if it is four of a kind or better.
    Quads,
    /// A-2-3-4 or J-Q-K-A in four suits. Golfs share the pot.
    Golf,
}

/// A `Showdown` is the rule that decides who wins a pot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Showdown {
    /// The best hand.
    Best(Ranking),
    /// The best declared high and the best declared low, or a swing that wins both ways.
    Declared { high: Ranking, low: Ranking, scoop: Option<Scoop> },
}

impl Showdown {
    /// Returns the game's ranking, or in a declared game the high ranking and then the low.
    pub fn rankings(self) -> impl Iterator<Item = Ranking> {
        match self {
            Self::Best(ranking) => [Some(ranking), None],
            Self::Declared { high, low, .. } => [Some(high), Some(low)],
        }
        .into_iter()
        .flatten()
    }

    /// Returns the game's ranking, or in a declared game the high ranking.
    pub fn ranking(self) -> Ranking {
        let (Self::Best(ranking) | Self::Declared { high: ranking, .. }) = self;
        ranking
    }
}

/// A `Family` is a group of games that share their cards and their showdown, whatever the betting and the draws.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Family {
    pub name: &'static str,
    pub hole_cards: u8,
    /// The community cards of each street. A family with none has draws instead.
    pub board: &'static [u8],
    pub showdown: Showdown,
    pub max_seats: usize,
}

const fn draw_family(name: &'static str, hole_cards: u8, showdown: Showdown) -> Family {
    Family { name, hole_cards, board: &[], showdown, max_seats: if hole_cards == 5 { 6 } else { 8 } }
}

static FAMILIES: [Family; 9] = {
    use {Ranking::*, Showdown::*};
    [
        Family {
            name: "holdem",
            hole_cards: 2,
            board: &[3, 1, 1],
            showdown: Best(High),
            max_seats: MAX_SEATS,
        },
        Family { name: "omaha", hole_cards: 4, board: &[3, 1, 1], showdown: Best(Omaha), max_seats: 11 },
        draw_family("draw", 5, Best(High)),
        draw_family("lowball", 5, Best(AceToFive)),
        draw_family("deuce-to-seven", 5, Best(DeuceToSeven)),
        draw_family("kkamkkami", 5, Declared { high: High, low: AceToFive, scoop: None }),
        draw_family("badugi", 4, Best(BadugiLow)),
        draw_family("badugi-high", 4, Best(BadugiHigh)),
        draw_family(
            "badugi-hilo",
            4,
            Declared { high: BadugiHigh, low: BadugiLow, scoop: Some(Scoop::Golf) },
        ),
    ]
};

impl Family {
    pub fn all() -> &'static [Self] {
        &FAMILIES
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        FAMILIES.iter().find(|family| family.name == name)
    }

    pub fn has_draws(&self) -> bool {
        self.board.is_empty()
    }
}
