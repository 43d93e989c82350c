//! A [`RunWriter`] on a thread of its own, so that no referee waits for the disk.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
};

use felt_arena_referee::{
    plan::{MatchPlan, Plan},
    record::{Block, SavedHand},
    settings::Settings,
};
use tokio::sync::{mpsc, oneshot};

use crate::RunWriter;

/// The length of the queue bounds the memory that waits for a slow disk.
const QUEUE_LENGTH: usize = 16;

/// The writer has failed. [`WriterThread::close`] says why.
#[derive(Debug, thiserror::Error)]
#[error("the store has stopped taking hands")]
pub struct StoreClosed;

/// Something to be stored.
type Write = Box<dyn FnOnce(&mut RunWriter) -> anyhow::Result<()> + Send>;

pub(crate) enum Message {
    Write(Write),
    /// No reader sees this, or what came before it, until it is synced to disk.
    SyncedWrite(Write),
    /// The thread answers this once all before it is committed.
    Flush(oneshot::Sender<()>),
}

/// The thread that writes a run. It commits whatever is waiting in one transaction.
pub struct WriterThread(JoinHandle<anyhow::Result<()>>);

impl WriterThread {
    /// Opens a [`RunWriter`], and starts its thread. The plan is stored when this returns.
    pub fn start(dir: &Path, settings: &Settings, plan: &Plan) -> anyhow::Result<(Self, StoreHandle)> {
        let (queue, messages) = mpsc::channel(QUEUE_LENGTH);
        let writer = RunWriter::open(dir, settings, plan)?;
        let thread =
            thread::Builder::new().name("store".into()).spawn(move || write_all(writer, messages))?;
        let handle = StoreHandle {
            queue,
            hands: Arc::default(),
            closed_legs: Arc::default(),
            has_saved_hands: Arc::default(),
        };
        Ok((Self(thread), handle))
    }

    /// Waits until all is on disk. Every [`StoreHandle`] must have been dropped.
    pub fn close(self) -> anyhow::Result<()> {
        self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn write_all(mut writer: RunWriter, mut messages: mpsc::Receiver<Message>) -> anyhow::Result<()> {
    let mut waiting = Vec::new();
    while messages.blocking_recv_many(&mut waiting, QUEUE_LENGTH) > 0 {
        let mut flushes = Vec::new();
        let must_sync = waiting.iter().any(|message| matches!(message, Message::SyncedWrite(_)));
        if must_sync {
            writer.db.pragma_update(None, "synchronous", "FULL")?;
        }
        writer.in_transaction(|writer| {
            for message in waiting.drain(..) {
                match message {
                    Message::Write(write) | Message::SyncedWrite(write) => write(writer)?,
                    Message::Flush(flush) => flushes.push(flush),
                }
            }
            Ok(())
        })?;
        if must_sync {
            writer.db.pragma_update(None, "synchronous", "NORMAL")?;
        }
        for flush in flushes {
            let _ = flush.send(());
        }
    }
    writer.close()
}

/// Queues writes for a [`WriterThread`].
#[derive(Clone)]
pub struct StoreHandle {
    pub(crate) queue: mpsc::Sender<Message>,
    hands: Arc<AtomicU64>,
    closed_legs: Arc<AtomicU64>,
    has_saved_hands: Arc<AtomicBool>,
}

impl StoreHandle {
    /// Queues a write, and waits only while the queue is full.
    pub async fn write(
        &self,
        write: impl FnOnce(&mut RunWriter) -> anyhow::Result<()> + Send + 'static,
    ) -> Result<(), StoreClosed> {
        self.queue.send(Message::Write(Box::new(write))).await.map_err(|_| StoreClosed)
    }

    /// Queues a write that must outlast a power cut once it has been seen, as the publication of a seed must.
    pub async fn write_synced(
        &self,
        write: impl FnOnce(&mut RunWriter) -> anyhow::Result<()> + Send + 'static,
    ) -> Result<(), StoreClosed> {
        self.queue.send(Message::SyncedWrite(Box::new(write))).await.map_err(|_| StoreClosed)
    }

    /// Waits until readers can see all that has been queued.
    pub async fn flush(&self) -> Result<(), StoreClosed> {
        let (flush, committed) = oneshot::channel();
        self.queue.send(Message::Flush(flush)).await.map_err(|_| StoreClosed)?;
        committed.await.map_err(|_| StoreClosed)
    }

    /// Returns how many hands have been queued.
    pub fn hands(&self) -> u64 {
        self.hands.load(Relaxed)
    }

    /// Returns whether any hand has been queued, even an unfinished one.
    pub fn has_play(&self) -> bool {
        self.hands() > 0 || self.has_saved_hands.load(Relaxed)
    }

    /// Returns how many tournaments have ended.
    pub fn closed_legs(&self) -> u64 {
        self.closed_legs.load(Relaxed)
    }

    /// Counts blocks as queued, and returns the message that stores them and saves the `unstored` hands.
    pub(crate) fn blocks_message(
        &self,
        match_plan: Arc<MatchPlan>,
        tables: u32,
        blocks: Vec<Block>,
        unstored: Vec<SavedHand>,
    ) -> Message {
        self.hands.fetch_add(blocks.iter().map(|block| block.hands).sum(), Relaxed);
        self.closed_legs.fetch_add(blocks.iter().filter(|block| block.closes_leg).count() as u64, Relaxed);
        self.has_saved_hands.fetch_or(!unstored.is_empty(), Relaxed);
        Message::Write(Box::new(move |writer| {
            writer.add_blocks(&match_plan, tables, blocks)?;
            writer.save_hands(&unstored)
        }))
    }
}
