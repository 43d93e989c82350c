//! The families of games, such as hold'em. Bots and hand histories can name such a game by its family, and need no
//! game file.

use super::{Scoop, Showdown};
use crate::{MAX_SEATS, Ranking};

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

static NO_FAMILY: Family = Family {
    name: "this game",
    hole_cards: 0,
    board: &[],
    showdown: Showdown::Best(Ranking::High),
    max_seats: 2,
};

impl Family {
    /// Returns what stands in for the family of a game that belongs to none. Its fields say nothing of the game.
    pub fn none() -> &'static Self {
        &NO_FAMILY
    }

    pub fn is_none(&self) -> bool {
        self.hole_cards == 0
    }

    pub fn all() -> &'static [Self] {
        &FAMILIES
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        FAMILIES.iter().find(|family| family.name == name)
    }

    pub fn has_draws(&self) -> bool {
        self.board.is_empty() && !self.is_none()
    }
}
