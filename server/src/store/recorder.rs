//! Puts hands back in order, and passes them to the writer in blocks.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use super::{Bulletin, Cue, Fault, Played, Store, WINDOW, writer::Write};
use crate::plan::{LegId, Match};

/// Slow bots' hands are saved this often, however few.
const SAVE_EVERY: Duration = Duration::from_secs(1);

/// The writer has failed, and says why when it is closed.
#[derive(Debug, thiserror::Error)]
#[error("the store has stopped taking hands")]
pub struct StoreGone;

/// Hands of one leg that follow each other, from the index `first` on, and what happened around them.
#[derive(Default)]
pub(super) struct Block {
    pub first: u64,
    pub hands: u64,
    pub records: Vec<u8>,
    /// Faults that belong to no hand, with the player of each.
    pub strays: Vec<(u32, Fault)>,
    /// Each with the number of the hand that followed it.
    pub bulletins: Vec<(u64, Bulletin)>,
    /// Each with its step.
    pub cues: Vec<(u64, Cue)>,
}

#[derive(Default)]
struct Sequence {
    block: Block,
    /// The hands after those in `block`. Tables finish out of order, so it has gaps.
    early: VecDeque<Option<Vec<u8>>>,
}

impl Sequence {
    fn cut(&mut self) -> Option<Block> {
        let block = &mut self.block;
        (block.hands > 0 || !block.strays.is_empty() || !block.bulletins.is_empty() || !block.cues.is_empty())
            .then(|| {
                let next = Block { first: block.first + block.hands, ..Block::default() };
                std::mem::replace(block, next)
            })
    }
}

/// For what one referee plays: one leg, or many tournaments.
pub struct Recorder {
    /// `None` keeps nothing.
    store: Option<Store>,
    /// All its matches have the players and legs of this one.
    of: Arc<Match>,
    /// The leg that is charged with faults that belong to no hand.
    home: LegId,
    tables: u32,
    legs: BTreeMap<LegId, Sequence>,
    full: Vec<(LegId, Block)>,
    saved_at: Instant,
    record: Vec<u8>,
    section: Vec<u8>,
}

impl Recorder {
    pub fn new(store: Option<&Store>, of: &Match, home: LegId, tables: u32) -> Self {
        let (legs, full, record, section) = Default::default();
        let (store, of) = (store.cloned(), Arc::new(of.clone()));
        Self { store, of, home, tables, legs, full, saved_at: Instant::now(), record, section }
    }

    /// The leg has this many hands stored already.
    pub fn go_on_from(&mut self, leg: LegId, hands: u64) {
        self.legs.entry(leg).or_default().block.first = hands;
    }

    /// Takes a leg's hand with this index.
    pub fn hand(&mut self, leg: LegId, index: u64, played: &Played) {
        let sequence = self.legs.entry(leg).or_default();
        let ahead = (index - sequence.block.first - sequence.block.hands) as usize;
        if sequence.early.len() <= ahead {
            sequence.early.resize(ahead + 1, None);
        }
        self.record.clear();
        played.write(&mut self.record, &mut self.section);
        sequence.early[ahead] = Some(self.record.clone());

        while let Some(record) = sequence.early.pop_front_if(|record| record.is_some()).flatten() {
            sequence.block.records.extend(record);
            sequence.block.hands += 1;
            if (sequence.block.first + sequence.block.hands).is_multiple_of(WINDOW) {
                self.full.extend(sequence.cut().map(|block| (leg, block)));
            }
        }
    }

    pub fn stray(&mut self, player: u32, fault: Fault) {
        self.legs.entry(self.home).or_default().block.strays.push((player, fault));
    }

    pub fn post(&mut self, leg: LegId, before_hand: u64, bulletin: Bulletin) {
        self.legs.entry(leg).or_default().block.bulletins.push((before_hand, bulletin));
    }

    pub fn cue(&mut self, step: u64, cue: Cue) {
        self.legs.entry(self.home).or_default().block.cues.push((step, cue));
    }

    /// The leg has had all its hands.
    pub fn close(&mut self, leg: LegId) {
        self.full
            .extend(self.legs.remove(&leg).and_then(|mut sequence| sequence.cut()).map(|block| (leg, block)));
        self.store.iter().for_each(Store::count_closed);
    }

    /// Waits while the writer is behind. No clock runs meanwhile.
    pub async fn send_what_is_due(&mut self) -> Result<(), StoreGone> {
        // Saving many legs at once takes longer, so it is done less often.
        if self.saved_at.elapsed() >= SAVE_EVERY * (1 + self.legs.len() as u32 / 64) {
            self.cut_all();
        }
        if self.full.is_empty() {
            return Ok(());
        }
        let Some(store) = self.store.clone() else {
            self.full.clear();
            return Ok(());
        };
        // The blocks are taken only once there is room, so none is lost if this is cancelled.
        store.write(|| self.blocks()).await
    }

    /// For while a slow bot thinks: saves what has ended, and then waits for ever.
    pub async fn save_meanwhile(&mut self) -> StoreGone {
        tokio::time::sleep(SAVE_EVERY).await;
        match self.send_all().await {
            Ok(()) => std::future::pending().await,
            Err(gone) => gone,
        }
    }

    fn blocks(&mut self) -> Write {
        Write::Blocks {
            blocks: std::mem::take(&mut self.full),
            of: Arc::clone(&self.of),
            tables: self.tables,
        }
    }

    pub async fn send_all(&mut self) -> Result<(), StoreGone> {
        self.cut_all();
        self.send_what_is_due().await
    }

    fn cut_all(&mut self) {
        self.full.extend(self.legs.iter_mut().filter_map(|(&leg, sequence)| Some((leg, sequence.cut()?))));
        self.saved_at = Instant::now();
    }
}

/// Play that is stopped keeps its finished hands, unless the writer is too far behind to take them now.
impl Drop for Recorder {
    fn drop(&mut self) {
        self.cut_all();
        if let Some(store) = self.store.take().filter(|_| !self.full.is_empty()) {
            store.try_write(|| self.blocks());
        }
    }
}
