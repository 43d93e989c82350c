//! The cards of hold'em, for which tables and exact counts make the terms many times quicker than samples would.

mod first_cards;
mod matchup;
mod streets;
mod strength;

use felt_arena_engine::{Cards, Seat, SeatSet};
use first_cards::FirstCards;
pub use streets::{BOARD_SIZES, RIVER, Streets};
pub use strength::{Board, Hole, StartingHand, features_of};

use super::{
    card_model::{CardModel, Change},
    features::Features,
    known_cards::{KnownCards, NewCards},
};

/// `HoldemCards` are a cache of all that is worked out from one deal's cards.
#[derive(Default)]
pub struct HoldemCards {
    pub streets: Streets,
    first_cards: FirstCards,
}

fn hole_of(cards: &Cards) -> Option<Hole> {
    (**cards).try_into().ok()
}

fn street_of(board_cards: usize) -> Option<usize> {
    BOARD_SIZES.iter().position(|&size| size == board_cards)
}

impl HoldemCards {
    pub fn new(key: u64) -> Self {
        Self { streets: Streets::new(key), first_cards: FirstCards::default() }
    }

    /// Gives the streets all hole cards and a board, and returns its street. It returns `None` for a damaged record.
    fn set_cards(&mut self, known: &KnownCards, board: &Cards) -> Option<usize> {
        let mut holes = [[board.first().copied()?; 2]; felt_arena_engine::MAX_SEATS];
        let seats = holes
            .iter_mut()
            .zip(&known.holes)
            .map_while(|(hole, cards)| hole_of(cards).map(|own| *hole = own));
        let seats = seats.count();
        known.seats_in.iter().all(|seat| seat < seats).then_some(())?;
        self.streets.set_cards(&holes[..seats], board);
        street_of(board.len())
    }
}

impl CardModel for HoldemCards {
    fn has_few_pairs(&self, known: &KnownCards) -> bool {
        known.seats_in.len() <= if known.board.count() == 0 { 10 } else { 4 }
    }

    fn change(
        &mut self,
        before: &KnownCards,
        new_cards: &[NewCards],
        pairs: &[[Seat; 2]],
        change: &mut Change,
    ) {
        match *new_cards {
            [(Some(_), cards)] if let Some(hole) = hole_of(&cards) => {
                let against = |&[_, opponent]: &[Seat; 2]| {
                    self.first_cards.change(hole, hole_of(&before.holes[opponent]), before.stub)
                };
                change.features.extend(pairs.iter().map(against));
            }
            [(None, cards)] => {
                let board = before.board.iter().chain(cards.iter()).copied().collect();
                let is_next = |street: &usize| BOARD_SIZES[street - 1] == before.board.len();
                let Some(street) = self.set_cards(before, &board).filter(is_next) else { return };
                change.features.extend(pairs.iter().map(|&seats| self.streets.change(seats, street)));
                if before.seats_in.len() > 2 {
                    self.streets
                        .gains(before.seats_in, street, false, |seat, gain| change.shares.push((seat, gain)));
                }
            }
            _ => {}
        }
    }

    fn features(&mut self, known: &KnownCards, seats: [Seat; 2]) -> Features {
        match (self.set_cards(known, &known.board), seats.map(|seat| hole_of(&known.holes[seat]))) {
            (Some(street), _) => self.streets.features(seats, street),
            (None, [Some(hole), opponent]) => first_cards::features(StartingHand::of(hole), opponent),
            _ => Features::default(),
        }
    }

    fn all_in_gains(
        &mut self,
        before: &KnownCards,
        last: &KnownCards,
        claimants: SeatSet,
    ) -> Vec<(Seat, f64)> {
        let mut gains = Vec::new();
        if let Some(street @ ..RIVER) = street_of(before.board.len())
            && self.set_cards(last, &last.board) == Some(RIVER)
        {
            self.streets.gains(claimants, street + 1, true, |seat, gain| gains.push((seat, gain)));
        }
        gains
    }
}
