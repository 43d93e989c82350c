//! The state of one player in a hand.

use crate::{CardSet, Cards, Chips, Declaration};

/// A `CardState` says what has become of a player's cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum CardState {
    #[default]
    Hidden,
    Shown,
    Mucked,
    Folded,
}

/// A `Player` is the state of one seat in a hand, including its hidden cards.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Player {
    pub(super) stack: Chips,
    pub(super) bet: Chips,
    /// The chips that count toward side pots: the bets of every round, and the antes unless they are dead.
    pub(super) staked: Chips,
    /// The round's bet as this player left it, once they have acted in the round.
    pub(super) acted_at: Option<Chips>,
    pub(super) hole: Cards,
    /// Cards still to be dealt in this step.
    pub(super) owed: u8,
    /// Whether a hand history has left one of the up-cards unknown.
    pub(super) has_unknown_up_card: bool,
    pub(super) thrown: CardSet,
    pub(super) thrown_in_view: CardSet,
    /// Cards that may still be held, after a hand history threw away some without saying which.
    pub(super) maybe_held: CardSet,
    pub(super) card_state: CardState,
    pub(super) declaration: Option<Declaration>,
}

impl Player {
    /// Returns the chips behind. Once the hand is over, they include what was won.
    pub fn stack(&self) -> Chips {
        self.stack
    }

    /// Returns the chips put in during this round.
    pub fn bet(&self) -> Chips {
        self.bet
    }

    /// Returns all the cards that the player holds, face up or not.
    pub fn hole(&self) -> Cards {
        self.hole
    }

    /// Returns how many cards the player is still to be dealt in this step.
    pub fn owed(&self) -> u8 {
        self.owed
    }

    /// Returns the cards discarded in this hand.
    pub fn thrown(&self) -> CardSet {
        self.thrown
    }

    /// Returns the cards that the player has discarded in view, which are out of play.
    pub fn thrown_in_view(&self) -> CardSet {
        self.thrown_in_view
    }

    pub fn has_folded(&self) -> bool {
        self.card_state == CardState::Folded
    }

    pub fn is_all_in(&self) -> bool {
        self.stack == 0 && !self.has_folded()
    }

    /// Returns whether the table has seen the cards.
    pub fn has_shown(&self) -> bool {
        self.card_state == CardState::Shown
    }

    pub fn declaration(&self) -> Option<Declaration> {
        self.declaration
    }

    /// Returns whether the player is still in, and has chips to bet.
    pub(super) fn can_bet(&self) -> bool {
        self.stack > 0 && !self.has_folded()
    }
}
