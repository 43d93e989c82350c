//! Puts one leg's hands back in order, and hands them to the writer in blocks.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use super::{Fault, LegId, Played, Store, WINDOW, writer::Write};

/// Slow bots' hands are saved this often, however few.
const SAVE_EVERY: Duration = Duration::from_secs(1);

/// The writer has failed, and says why when it is closed.
#[derive(Debug, thiserror::Error)]
#[error("the store has stopped taking hands")]
pub struct StoreGone;

/// Hands that follow each other, from the index `first` on.
#[derive(Default)]
pub(super) struct Block {
    pub first: u64,
    pub hands: u64,
    pub records: Vec<u8>,
    /// Faults that belong to no hand, with the player of each.
    pub strays: Vec<(u32, Fault)>,
}

pub struct Recorder {
    store: Store,
    leg: LegId,
    /// The hands after those in `block`. Tables finish out of order, so it has gaps.
    early: VecDeque<Option<Vec<u8>>>,
    block: Block,
    full: Vec<Block>,
    saved_at: Instant,
    record: Vec<u8>,
    section: Vec<u8>,
}

impl Recorder {
    pub(super) fn new(store: Store, leg: LegId) -> Self {
        let (early, block, full) = Default::default();
        Self {
            store,
            leg,
            early,
            block,
            full,
            saved_at: Instant::now(),
            record: Vec::new(),
            section: Vec::new(),
        }
    }

    /// Takes the leg's hand with this index.
    pub fn hand(&mut self, index: u64, played: &Played) {
        let ahead = (index - self.block.first - self.block.hands) as usize;
        if self.early.len() <= ahead {
            self.early.resize(ahead + 1, None);
        }
        self.record.clear();
        played.write(&mut self.record, &mut self.section);
        self.early[ahead] = Some(self.record.clone());

        while let Some(record) = self.early.pop_front_if(|record| record.is_some()).flatten() {
            self.block.records.extend(record);
            self.block.hands += 1;
            if (self.block.first + self.block.hands).is_multiple_of(WINDOW) {
                self.cut();
            }
        }
    }

    pub fn stray(&mut self, player: u32, fault: Fault) {
        self.block.strays.push((player, fault));
    }

    /// Waits while the writer is behind. No clock runs meanwhile.
    pub async fn send_what_is_due(&mut self) -> Result<(), StoreGone> {
        if self.saved_at.elapsed() >= SAVE_EVERY {
            self.cut();
        }
        for block in std::mem::take(&mut self.full) {
            self.store.write(Write::Block(self.leg, block)).await?;
        }
        Ok(())
    }

    pub async fn send_all(&mut self) -> Result<(), StoreGone> {
        self.cut();
        self.send_what_is_due().await
    }

    fn cut(&mut self) {
        if self.block.hands > 0 || !self.block.strays.is_empty() {
            let records = Vec::with_capacity(self.block.records.len());
            let next = Block { first: self.block.first + self.block.hands, records, ..Block::default() };
            self.full.push(std::mem::replace(&mut self.block, next));
            self.saved_at = Instant::now();
        }
    }
}
