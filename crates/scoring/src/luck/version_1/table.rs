//! How a stored hand of hold'em stood at each of its events.

use felt_arena_engine::{Card, CardSet, Event, Pot, Replay, Seat};
use felt_arena_referee::record::HandRecord;

use crate::luck::holdem::{BOARD_SIZES, Hole};

/// Returns each seat's hole cards and the board, or `None` unless they are those of a hand of hold'em.
pub(super) fn cards_of(hand: &HandRecord) -> Option<(Vec<Hole>, Vec<Card>)> {
    let mut holes = Vec::with_capacity(hand.players.len());
    let mut board = Vec::with_capacity(5);
    for event in &hand.events {
        match event {
            Event::Dealt { seat, cards } if *seat == holes.len() => holes.push((**cards).try_into().ok()?),
            Event::Dealt { .. } => return None,
            Event::Board(cards) => {
                BOARD_SIZES.windows(2).find(|street| *street == [board.len(), board.len() + cards.len()])?;
                board.extend_from_slice(cards);
            }
            _ => {}
        }
    }
    let distinct = holes.iter().flatten().chain(&board).copied().collect::<CardSet>().len();
    (holes.len() == hand.players.len() && distinct == 2 * holes.len() + board.len()).then_some((holes, board))
}

/// A [`Replay`] of a hand, with the little else that the terms depend on.
pub(super) struct Table {
    pub replay: Replay,
    pub min_bet: f64,
    /// The street that was dealt last, where 0 is the hole cards.
    pub street: usize,
    /// The seat that made the last bet or raise of the latest betting round.
    pub aggressor: Option<Seat>,
}

impl Table {
    /// Returns what two seats can still bet against each other.
    pub fn effective_stack(&self, [first, second]: [Seat; 2]) -> f64 {
        self.replay.seats()[first].stack.min(self.replay.seats()[second].stack) as f64
    }

    pub fn betting_is_over(&self) -> bool {
        self.replay.seats_in().filter(|seat| !self.replay.seats()[seat].is_all_in()).len() < 2
    }

    /// Returns the pots that two or more seats may win.
    pub fn contested_pots(&self) -> impl Iterator<Item = Pot> {
        self.replay.pots().filter(|pot| pot.claimants.len() > 1)
    }

    /// Returns whether few enough seats are in for each pair to have a term. With more, no one pair says much, and
    /// there are very many.
    pub fn has_few_matchups(&self) -> bool {
        self.replay.seats_in().len() <= if self.street == 0 { 10 } else { 4 }
    }
}
