//! The events that make up the record of a hand.

use crate::{Action, Cards, Chips, Declaration, Seat};

/// A `Share` says what a pot, or a part of one, was won for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    /// The whole pot, alone or tied.
    Whole,
    /// The high half, or all where nobody contends for low.
    High,
    /// The low half, or all where nobody contends for high.
    Low,
    /// The whole pot, for a swing that won both ways.
    Swing,
    /// The whole pot, for quads or golf.
    Scoop,
}

/// An `Event` is one thing that happened in a hand. Events include hidden cards, so they are for the record and
/// must not be sent to a player as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// An ante or a fee.
    Ante {
        seat: Seat,
        chips: Chips,
    },
    /// A blind, a straddle or a bring-in.
    Blind {
        seat: Seat,
        chips: Chips,
    },
    /// The steps of this betting round begin, such as a street or a draw. Round 0 has no such event.
    Round(u8),
    /// Cards that join a player's hand, some of which may be [face up](Cards::up_cards).
    Dealt {
        seat: Seat,
        cards: Cards,
    },
    Board(Cards),
    Fold {
        seat: Seat,
    },
    Check {
        seat: Seat,
    },
    /// A call, which added `chips` to the seat's bet.
    Call {
        seat: Seat,
        chips: Chips,
    },
    /// A bet or a raise.
    Raise {
        seat: Seat,
        to: Chips,
    },
    /// Cards that a player chose from their hand, which are face up if the table saw them. Cards that are turned up come
    /// back in a `Dealt`, and those that go to the board are in a `Board`, as the very next event.
    Discard {
        seat: Seat,
        cards: Cards,
    },
    /// A declaration. All of a hand's declarations are recorded together, once the last one is made.
    Declare {
        seat: Seat,
        declaration: Declaration,
    },
    /// The part of a bet that nobody called.
    Returned {
        seat: Seat,
        chips: Chips,
    },
    Show {
        seat: Seat,
        cards: Cards,
    },
    Muck {
        seat: Seat,
    },
    /// A payment from one pot. Pot 0 is the main pot.
    Win {
        seat: Seat,
        pot: u8,
        share: Share,
        chips: Chips,
    },
}

impl Event {
    /// Returns the seat that the event is about. A new round and the board are about none.
    #[inline]
    pub fn seat(&self) -> Option<Seat> {
        match *self {
            Self::Round(_) | Self::Board(_) => None,
            Self::Ante { seat, .. }
            | Self::Blind { seat, .. }
            | Self::Dealt { seat, .. }
            | Self::Fold { seat }
            | Self::Check { seat }
            | Self::Call { seat, .. }
            | Self::Raise { seat, .. }
            | Self::Discard { seat, .. }
            | Self::Declare { seat, .. }
            | Self::Returned { seat, .. }
            | Self::Show { seat, .. }
            | Self::Muck { seat }
            | Self::Win { seat, .. } => Some(seat),
        }
    }

    /// Returns the seat and its action, if this event is a player's turn.
    pub fn action(&self) -> Option<(Seat, Action)> {
        Some(match *self {
            Self::Fold { seat } => (seat, Action::Fold),
            Self::Check { seat } | Self::Call { seat, .. } => (seat, Action::CheckOrCall),
            Self::Raise { seat, to } => (seat, Action::RaiseTo(to)),
            Self::Discard { seat, cards } => (seat, Action::Discard(cards.with_last_up(0))),
            Self::Declare { seat, declaration } => (seat, Action::Declare(declaration)),
            _ => return None,
        })
    }
}
