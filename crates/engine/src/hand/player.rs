use crate::{CardSet, Cards, Chips, Declaration};

/// What has become of a player's cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Holding {
    #[default]
    Hidden,
    Shown,
    Mucked,
    Folded,
}

/// One seat in a hand, secrets and all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Player {
    pub(super) stack: Chips,
    pub(super) bet: Chips,
    /// All that counts toward side pots: bets of every round, and antes unless they are dead.
    pub(super) staked: Chips,
    /// The round's bet as this player left it, once they have acted in the round.
    pub(super) acted_at: Option<Chips>,
    pub(super) hole: Cards,
    /// Cards still to be dealt in this step.
    pub(super) owed: u8,
    pub(super) thrown: CardSet,
    /// Cards that may still be held, after a hand history threw away some without saying which.
    pub(super) maybe_held: CardSet,
    pub(super) holding: Holding,
    pub(super) declaration: Option<Declaration>,
}

impl Player {
    /// The chips behind. Once the hand is over, they include what was won.
    pub fn stack(&self) -> Chips {
        self.stack
    }

    /// The chips put in during this round.
    pub fn bet(&self) -> Chips {
        self.bet
    }

    pub fn hole(&self) -> Cards {
        self.hole
    }

    /// The cards discarded in this hand.
    pub fn thrown(&self) -> CardSet {
        self.thrown
    }

    pub fn has_folded(&self) -> bool {
        self.holding == Holding::Folded
    }

    pub fn is_all_in(&self) -> bool {
        self.stack == 0 && !self.has_folded()
    }

    /// Whether the table has seen the cards.
    pub fn has_shown(&self) -> bool {
        self.holding == Holding::Shown
    }

    pub fn declaration(&self) -> Option<Declaration> {
        self.declaration
    }

    /// In the hand, with chips to bet.
    pub(super) fn can_bet(&self) -> bool {
        self.stack > 0 && !self.has_folded()
    }
}
