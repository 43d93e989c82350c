//! The seats at a table, and what their players did.

use std::fmt;

use felt_arena_proto::v1;

use super::{HandId, Rules};
use crate::{Cards, Chips, Declaration};

/// A `Seat` is one player's place in a hand.
#[derive(Clone, Debug, PartialEq)]
pub struct Seat(pub(super) v1::Seat);

/// A `SeatState` says whether a player is still in the hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SeatState {
    /// In the hand, with chips behind.
    Active,
    /// In the hand, with no chips behind.
    AllIn,
    /// Out of the hand.
    Folded,
    /// A state that is newer than this SDK.
    Unknown,
}

impl Seat {
    /// Returns who sits here. The id is stable for the match.
    pub fn player(&self) -> usize {
        self.0.player as usize
    }

    /// Returns the chips behind.
    pub fn stack(&self) -> Chips {
        self.0.stack
    }

    /// Returns the chips put in during this round. Blinds count; antes do not.
    pub fn bet(&self) -> Chips {
        self.0.bet
    }

    /// Returns whether the player is still in.
    pub fn state(&self) -> SeatState {
        match self.0.state() {
            v1::SeatState::Active => SeatState::Active,
            v1::SeatState::AllIn => SeatState::AllIn,
            v1::SeatState::Folded => SeatState::Folded,
            v1::SeatState::Unspecified => SeatState::Unknown,
        }
    }
}

/// An `Event` is something that everyone at the table saw a player do.
#[derive(Clone, Debug, PartialEq)]
pub struct Event(pub(super) v1::Event);

/// An `EventKind` says what a player did, and what [`Event::amount`] then means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// Paid an ante: the chips paid.
    Ante,
    /// Posted a blind or a straddle: the chips posted.
    Blind,
    /// Folded.
    Fold,
    /// Checked.
    Check,
    /// Called: the chips added.
    Call,
    /// Bet or raised: the player's total for the round.
    Raise,
    /// Drew: the number of cards, 0 for standing pat.
    Draw,
    /// A kind that is newer than this SDK.
    Unknown,
    /// Posted the bring-in: the chips posted. A check then leaves the bet there, and a raise completes it.
    BringIn,
    /// Discarded without drawing: the number of cards.
    Discard,
    /// Turned cards up: their number.
    TurnUp,
    /// Declared, in a game that goes on afterwards. See [`Event::declaration`].
    Declare,
}

impl Event {
    /// Returns the player's seat.
    pub fn seat(&self) -> usize {
        self.0.seat as usize
    }

    /// Returns what the player did.
    pub fn kind(&self) -> EventKind {
        match self.0.kind() {
            v1::EventKind::Ante => EventKind::Ante,
            v1::EventKind::Blind => EventKind::Blind,
            v1::EventKind::Fold => EventKind::Fold,
            v1::EventKind::Check => EventKind::Check,
            v1::EventKind::Call => EventKind::Call,
            v1::EventKind::Raise => EventKind::Raise,
            v1::EventKind::Draw => EventKind::Draw,
            v1::EventKind::BringIn => EventKind::BringIn,
            v1::EventKind::Discard => EventKind::Discard,
            v1::EventKind::TurnUp => EventKind::TurnUp,
            v1::EventKind::Declare => EventKind::Declare,
            v1::EventKind::Unspecified => EventKind::Unknown,
        }
    }

    /// Returns a number of chips or cards, as each [`EventKind`] says.
    pub fn amount(&self) -> i64 {
        self.0.amount
    }

    /// Returns what the player declared, if the event is a declaration.
    pub fn declaration(&self) -> Option<Declaration> {
        let number = i32::try_from(self.amount()).ok().filter(|_| self.kind() == EventKind::Declare)?;
        v1::Declaration::try_from(number).ok()?.to_engine()
    }

    /// Returns the betting round, from 0.
    pub fn round(&self) -> usize {
        self.0.round as usize
    }
}

/// Prints what the player did, without the seat, as in "raises to 300".
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind(), self.amount()) {
            (EventKind::Ante, chips) => write!(f, "antes {chips}"),
            (EventKind::Blind, chips) => write!(f, "posts {chips}"),
            (EventKind::Fold, _) => f.write_str("folds"),
            (EventKind::Check, _) => f.write_str("checks"),
            (EventKind::Call, chips) => write!(f, "calls {chips}"),
            (EventKind::Raise, chips) => write!(f, "raises to {chips}"),
            (EventKind::Draw, 0) => f.write_str("stands pat"),
            (EventKind::Draw, cards) => write!(f, "draws {cards}"),
            (EventKind::BringIn, chips) => write!(f, "brings it in for {chips}"),
            (EventKind::Discard, cards) => write!(f, "discards {cards}"),
            (EventKind::TurnUp, cards) => write!(f, "turns up {cards}"),
            (EventKind::Declare, _) => {
                write!(f, "declares {}", self.declaration().map_or("?", Declaration::name))
            }
            (EventKind::Unknown, _) => f.write_str("acts"),
        }
    }
}

/// A `HandView` prints a hand as one seat saw it, with a heading and a line for each round.
pub(super) struct HandView<'a> {
    pub hand: HandId,
    pub seat: usize,
    pub seats: usize,
    pub hole: &'a Cards,
    pub board: &'a Cards,
    pub history: &'a [Event],
    pub rules: &'a Rules,
}

impl fmt::Display for HandView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { hand, seat, seats, hole, board, history, rules } = *self;
        let position = |seat| rules.position(seat, seats, history);
        write!(f, "hand {hand}, {}, holding {hole}", position(seat))?;
        if !board.is_empty() {
            write!(f, ", board {board}")?;
        }
        for round in history.chunk_by(|one, next| one.round() == next.round()) {
            let events: Vec<String> =
                round.iter().map(|event| format!("{} {event}", position(event.seat()))).collect();
            write!(f, "\n  round {}: {}", round[0].round(), events.join(", "))?;
        }
        Ok(())
    }
}
