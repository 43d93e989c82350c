//! The game and the stakes that are solved or exploited.

use felt_arena_engine::{Betting, Game, Hand, Setup, SetupError};
use felt_arena_text::{grouped, printable};

use crate::public_hand;

/// A `Table` is a heads-up game at some stakes and stacks.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    name: String,
    game: Game,
    setup: Setup,
}

/// A `TableError` says why a game can be neither solved nor exploited.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    #[error("this works for two players, not {0}; leave out `seats`")]
    Seats(usize),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(
        "{} is too large: it has {size}, and the limit is {} deals times betting sequences; use hold'em, or a game \
         with fewer cards and bets", printable(.name), grouped(*.limit)
    )]
    TooLarge { name: String, size: String, limit: u64 },
    #[error("{} has draws, discards, up-cards or declarations; use a game in which only a board follows the hole cards", printable(.0))]
    NotBoardOnly(String),
    #[error("the betting of {} has over {} decisions, which is the limit; use smaller stacks or a lower `cap`", printable(.name), grouped(*.limit))]
    TooDeep { name: String, limit: u64 },
}

impl Table {
    pub fn new(name: &str, game: Game, setup: Setup) -> Result<Self, TableError> {
        if setup.seats.len() != 2 {
            return Err(TableError::Seats(setup.seats.len()));
        }
        Hand::new(game, setup.clone())?;
        // Nobody decides anything after a showdown, so it does not matter who sees the cards there.
        Ok(Self { name: name.to_owned(), game: game.with_muck(false), setup })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Returns whether the cards and the showdown are those of Texas hold'em.
    pub fn is_holdem(&self) -> bool {
        self.game.family().name == "holdem"
    }

    /// Returns whether a strategy for this table can play at that one. The rules must be the same, and so must the kind
    /// of forced bets. The amounts may differ, except in a small game whose bets have no fixed size.
    pub fn is_like(&self, other: &Self) -> bool {
        let has_blinds = |table: &Self| table.setup.seats[0].blind > 0;
        let fits_any_amounts = self.is_holdem() || self.is_fixed_limit();
        self.game == other.game
            && has_blinds(self) == has_blinds(other)
            && (fits_any_amounts || self.setup == other.setup)
    }

    pub(crate) fn is_fixed_limit(&self) -> bool {
        matches!(self.game.betting(), Betting::FixedLimit { .. })
    }

    /// Returns a hand before any card is dealt.
    pub(crate) fn new_hand(&self) -> Hand {
        Hand::new(self.game, self.setup.clone()).expect("the setup has been checked")
    }

    /// Returns a hand at its first turn, whose hole cards are unknown.
    pub(crate) fn first_turn(&self) -> Hand {
        let mut hand = self.new_hand();
        public_hand::deal_any(&mut hand);
        hand
    }
}
