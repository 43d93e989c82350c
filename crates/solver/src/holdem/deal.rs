//! The cards of one iteration: a board, and many hands for each seat.

use std::array;

use felt_arena_engine::{Card, Deck, HighHand};

use super::buckets::Buckets;

/// The hands that each seat is dealt at once.
pub const HANDS: usize = 128;
/// Each seat's hands come from its own half of the cards, so that any hand of one can meet any of the other.
const HALF: usize = 23;

/// `ByHand` has a number for each of a seat's hands.
pub type ByHand = [f32; HANDS];

/// A `Deal` has each seat's hands, from the weakest at the showdown up.
pub struct Deal {
    /// This has an entry for each round, for each seat.
    pub groups: [[Groups; 4]; 2],
    /// For each hand of each seat, these are the numbers of the other seat's hands that lose to it, and that do not win.
    beaten: [[(u8, u8); HANDS]; 2],
}

/// `Groups` are a seat's hands by their buckets in one round.
pub struct Groups {
    pub buckets: Vec<usize>,
    /// Each hand's index in `buckets`.
    of_hand: [u8; HANDS],
}

impl Deal {
    pub fn new(deck: &Deck) -> Self {
        let (board, rest) = deck.stub().split_at(5);
        let strength = |hole: &[Card; 2]| HighHand::of(board).with_all(hole).strength();
        let hands = [&rest[..HALF], &rest[HALF..2 * HALF]].map(|half| {
            // The deck is shuffled, so these pairs are as good as any.
            let mut hands: [_; HANDS] =
                array::from_fn(|index| [half[index % HALF], half[(index + 1 + index / HALF) % HALF]]);
            hands.sort_by_key(strength);
            hands
        });
        let strengths = hands.map(|hands| hands.map(|hole| strength(&hole)));
        let beaten = array::from_fn(|seat| {
            let others = &strengths[1 - seat];
            strengths[seat].map(|own| {
                (
                    others.partition_point(|&other| other < own) as u8,
                    others.partition_point(|&other| other <= own) as u8,
                )
            })
        });
        let buckets: [_; 4] = array::from_fn(|round| Buckets::new(round, board));
        let groups = hands.map(|hands| buckets.each_ref().map(|buckets| Groups::new(&hands, buckets)));
        Self { groups, beaten }
    }

    /// Returns what each hand of a seat wins at a showdown for this stake, against the other's hands at these weights.
    pub fn showdown(&self, seat: usize, others: &ByHand, stake: f32) -> ByHand {
        let mut below = [0.0; HANDS + 1];
        let mut all = 0.0;
        for (sum, weight) in below[1..].iter_mut().zip(others) {
            all += weight;
            *sum = all;
        }
        let margin = |(losing, not_winning): (u8, u8)| {
            below[usize::from(losing)] + below[usize::from(not_winning)] - all
        };
        array::from_fn(|hand| stake * margin(self.beaten[seat][hand]))
    }
}

impl Groups {
    fn new(hands: &[[Card; 2]; HANDS], of_board: &Buckets) -> Self {
        let each = hands.map(|hole| of_board.of(hole));
        let mut buckets = each.to_vec();
        buckets.sort_unstable();
        buckets.dedup();
        Self { of_hand: each.map(|own| buckets.partition_point(|&other| other < own) as u8), buckets }
    }

    /// Gives each hand the number of its group.
    #[inline]
    pub fn spread(&self, by_group: &ByHand) -> ByHand {
        array::from_fn(|hand| by_group[usize::from(self.of_hand[hand]) % HANDS])
    }

    /// Adds up the numbers of each group's hands.
    #[inline]
    pub fn totals(&self, by_hand: &ByHand) -> ByHand {
        let mut totals = [0.0; HANDS];
        // Neighbours often share a group, and one addition to it would have to wait for the other.
        for first in 0..HANDS / 4 {
            for hand in [0, 1, 2, 3].map(|quarter| first + quarter * HANDS / 4) {
                totals[usize::from(self.of_hand[hand]) % HANDS] += by_hand[hand];
            }
        }
        totals
    }
}
