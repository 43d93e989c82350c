//! What a session keeps during one match.

use std::{
    cell::{Cell, RefCell},
    mem,
    sync::Arc,
};

use prost::bytes::Bytes;

use crate::{MatchStart, Turn, view::HandId, wire::Malformed};

/// A `MatchState` is a match in play. Between turns it keeps the memory of each table's hand.
pub(crate) struct MatchState<M> {
    pub start: Arc<MatchStart>,
    /// For each table, a hand and its memory. Hands count from 1, so the default is none.
    memories: RefCell<Vec<(HandId, M)>>,
    last_batch: Cell<u64>,
}

impl<M: Default> MatchState<M> {
    pub fn new(start: MatchStart) -> Self {
        Self { start: Arc::new(start), memories: RefCell::default(), last_batch: Cell::new(0) }
    }

    pub fn seed_hash(&self) -> &str {
        self.start.seed_hash()
    }

    /// Returns false for a batch that is sent again, to a bot that has reconnected. A batch with no number has 0.
    pub fn is_new_batch(&self, batch: u64) -> bool {
        self.last_batch.replace(batch) < batch || batch == 0
    }

    pub fn max_batch(&self) -> usize {
        self.start.max_batch()
    }

    pub fn blank_turn(&self, batch: &Bytes) -> Turn<M> {
        Turn::blank(batch.clone(), self.start.clone(), M::default())
    }

    /// Reads a turn, and lends it the hand's memory until [`close`](Self::close).
    pub fn open(&self, turn: &mut Turn<M>, message: &[u8]) -> Result<(), Malformed> {
        turn.read(message)?;
        turn.memory = self.recall(turn.table(), turn.decoded.hand)?;
        Ok(())
    }

    pub fn close(&self, turn: &mut Turn<M>) {
        let mut memories = self.memories.borrow_mut();
        if memories.len() <= turn.table() {
            memories.resize_with(turn.table() + 1, Default::default);
        }
        memories[turn.table()] = (turn.decoded.hand, mem::take(&mut turn.memory));
    }

    /// Takes out the memory of this hand, or makes a fresh one.
    pub fn recall(&self, table: usize, hand: HandId) -> Result<M, Malformed> {
        if table >= self.start.tables() {
            return Err(Malformed);
        }
        Ok(match self.memories.borrow_mut().get_mut(table) {
            Some((kept_for, memory)) if *kept_for == hand => mem::take(memory),
            _ => M::default(),
        })
    }
}
