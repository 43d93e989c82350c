//! A turn as a value, for a player in the referee's own process.

use felt_arena_engine::{Action, Cards, Chips, Legal, Seat};
use felt_arena_proto::v1 as proto;
use prost::Message;

use super::{table::Table, view};

/// Names an open turn when it is answered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TurnHandle {
    pub(super) step: u64,
    pub(super) index: usize,
}

/// The turn has been answered already, or belongs to an earlier step.
#[derive(Debug, thiserror::Error)]
#[error("this turn is not open; answer each turn once, before the next step")]
pub struct UnknownTurn;

/// A decision that a player has to make. It shows only what the player's seat may see.
pub struct Turn<'a> {
    pub handle: TurnHandle,
    pub(super) table: &'a Table,
    pub(super) seat: Seat,
    pub(super) legal: Legal,
}

impl Turn<'_> {
    /// Returns the index of the player in its match.
    pub fn player(&self) -> u32 {
        self.table.players()[self.seat]
    }

    pub fn seat(&self) -> Seat {
        self.seat
    }

    pub fn legal(&self) -> Legal {
        self.legal
    }

    /// Returns the action that the referee would play for a player who gave none.
    pub fn default_action(&self) -> Action {
        self.table.hand().default_action(self.seat).expect("it is the seat's turn")
    }

    pub fn hole(&self) -> Cards {
        self.table.hand().players()[self.seat].hole()
    }

    pub fn board(&self) -> Cards {
        self.table.hand().board()
    }

    pub fn pot(&self) -> Chips {
        self.table.hand().pot()
    }

    /// Returns the seed for the player's own randomness in this decision.
    pub fn random_seed(&self) -> u64 {
        self.table.turn_seed(self.seat)
    }

    /// Returns all that a bot on a stream is sent for this turn, with the id 1.
    pub fn to_message(&self) -> proto::Turn {
        // The message is read back from its bytes, so that one function decides what a seat is told.
        let mut batch = Vec::new();
        view::write_turn(&mut batch, &mut Vec::new(), 1, self);
        proto::Batch::decode(&batch[..]).expect("we encoded it").turns.remove(0)
    }
}
