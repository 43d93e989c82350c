//! Hands that are planned beforehand, for `arena check` and for replaying a single hand.

use std::collections::VecDeque;

use felt_arena_engine::Hand;

use crate::play::{Forfeit, Format, Instruction, PlannedHand};

/// A format that deals the given hands in order, at whichever tables are free. It stops at a forfeit.
pub struct PlannedHands {
    hands: VecDeque<PlannedHand>,
    free_tables: Vec<usize>,
}

impl PlannedHands {
    pub fn new(hands: impl IntoIterator<Item = PlannedHand>, tables: u32) -> Self {
        Self { hands: hands.into_iter().collect(), free_tables: (0..tables.max(1) as usize).collect() }
    }
}

impl Format for PlannedHands {
    fn step(&mut self, instructions: &mut Vec<Instruction>) -> bool {
        for (table, mut hand) in self.free_tables.drain(..).zip(std::iter::from_fn(|| self.hands.pop_front()))
        {
            hand.location.slot = table as u32;
            instructions.push(Instruction::Deal(table, hand));
        }
        !self.hands.is_empty()
    }

    fn end_hand(&mut self, table: usize, _: &[u32], _: &Hand) {
        self.free_tables.push(table);
    }

    fn forfeit(&mut self, _: u32, _: &Forfeit) {
        self.hands.clear();
    }
}
