//! What a player may do, and why an action is refused.

use crate::{Card, Cards, Chips};

/// A `Declaration` is the side of the pot that a player plays for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Declaration {
    High,
    Low,
    /// The player must win both high and low, or wins nothing.
    Swing,
}

impl Declaration {
    pub const ALL: [Self; 3] = [Self::High, Self::Low, Self::Swing];

    pub fn name(self) -> &'static str {
        match self {
            Self::High => "high",
            Self::Low => "low",
            Self::Swing => "swing",
        }
    }
}

/// An `Action` is what a player does with a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Fold,
    CheckOrCall,
    /// Bets or raises. The amount is the player's total for the round, not the chips added.
    RaiseTo(Chips),
    /// Chooses these cards: to throw them away, or in a step for that to turn them up. In a draw, none stands pat.
    Discard(Cards),
    Declare(Declaration),
}

/// A `RaiseRange` holds the legal totals for a bet or raise, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RaiseRange {
    pub min: Chips,
    pub max: Chips,
}

/// A `NoRaise` says why a player may not raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoRaise {
    #[error("calling takes the whole stack")]
    NoChips,
    #[error("no opponent could call more than the current bet")]
    NobodyCanCall,
    #[error("the bet has not grown by a full raise since this player acted")]
    NotReopened,
    #[error("the round is capped at {0} bets")]
    Capped(u32),
}

/// `Legal` lists the actions that a player is offered, which are exactly those that are accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Legal {
    /// Checking or calling is always legal, and folding whenever `to_call` is not 0.
    Bet {
        to_call: Chips,
        raise: Result<RaiseRange, NoRaise>,
    },
    /// A choice of cards. In a draw it is of up to this many. In a [step](crate::Hand::step) to discard or to turn cards
    /// up, it is of exactly this many.
    Draw {
        max_cards: u8,
    },
    Declare,
}

impl Legal {
    /// Returns the action that is played for a player who runs out of time or answers wrongly. Only
    /// [`Hand::default_action`](crate::Hand::default_action) also knows it where cards must be chosen.
    pub fn default_action(self) -> Action {
        match self {
            Self::Bet { to_call: 0, .. } => Action::CheckOrCall,
            Self::Bet { .. } => Action::Fold,
            Self::Draw { .. } => Action::Discard(Cards::NONE),
            Self::Declare => Action::Declare(Declaration::High),
        }
    }

    pub(super) fn verb(self) -> &'static str {
        match self {
            Self::Bet { .. } => "bet",
            Self::Draw { .. } => "draw",
            Self::Declare => "declare",
        }
    }
}

/// An `IllegalAction` names the rule that an action breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalAction {
    #[error("it is not this player's turn")]
    OutOfTurn,
    #[error("this is a turn to {due}")]
    WrongKind { due: &'static str },
    #[error("there is nothing to call, so folding is not offered")]
    FreeFold,
    #[error("no raise is allowed: {0}")]
    NoRaise(NoRaise),
    #[error("a raise to {to} is below the minimum of {min}")]
    RaiseTooSmall { to: Chips, min: Chips },
    #[error("a raise to {to} is above the maximum of {max}")]
    RaiseTooLarge { to: Chips, max: Chips },
    #[error("{cards} cards are thrown, and this draw allows {most}")]
    TooManyDiscards { cards: usize, most: u8 },
    #[error("{0} is thrown, but is not in the player's hand")]
    CardNotHeld(Card),
    #[error("{0} is thrown twice")]
    CardRepeated(Card),
}

/// `IllegalCards` says why cards cannot be dealt or shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalCards {
    #[error("no such cards are due now")]
    NotDue,
    #[error("{cards} cards, where {due} are due")]
    WrongCount { cards: usize, due: usize },
    /// The card is elsewhere, or is not in the game's deck.
    #[error("{0} has been dealt already")]
    AlreadyDealt(Card),
    #[error("{0} comes back to the player who threw it")]
    OwnDiscard(Card),
    #[error("{0} is shown, but is not in the player's hand")]
    NotHeld(Card),
    #[error("the cards that decide a pot are unknown")]
    Unknown,
}
