//! What the walk through a hand has to know about cards. Hold'em has a quick way to find out, and any game has another.

use felt_arena_engine::{Seat, SeatSet};

use super::{
    features::Features,
    known_cards::{KnownCards, NewCards},
};

/// A `Change` is what some cards did for the seats that are in. Every figure in it has a mean of zero.
#[derive(Default)]
pub struct Change {
    /// What they did to the features of each pair that was asked about.
    pub features: Vec<Features>,
    /// What they added to each seat's share of the pot. With two seats the features say that, and this is empty.
    pub shares: Vec<(Seat, f64)>,
}

/// A `CardModel` says how the seats of a hand stand, and what new cards did for them.
pub trait CardModel {
    /// Returns whether few enough seats are in for each pair to have a term. With more, no one pair says much, and
    /// there are very many.
    fn has_few_pairs(&self, known: &KnownCards) -> bool;

    /// Adds to `change` what the `new_cards` did, which are still unknown in `before`.
    fn change(
        &mut self,
        before: &KnownCards,
        new_cards: &[NewCards],
        pairs: &[[Seat; 2]],
        change: &mut Change,
    );

    /// Returns the features of two seats as the cards lie.
    fn features(&mut self, known: &KnownCards, seats: [Seat; 2]) -> Features;

    /// Returns each claimant's share of a pot with the `last` cards, less its expected share `before` any of them came.
    fn all_in_gains(
        &mut self,
        before: &KnownCards,
        last: &KnownCards,
        claimants: SeatSet,
    ) -> Vec<(Seat, f64)>;
}
