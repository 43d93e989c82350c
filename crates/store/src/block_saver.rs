//! Decides when the blocks of a job in play go to the store.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use felt_arena_referee::{
    formats::Job,
    plan::MatchPlan,
    record::{Block, Recorder},
};

use crate::{StoreClosed, StoreHandle};

/// The hands of slow bots are saved this often, however few they are.
const SAVE_EVERY: Duration = Duration::from_secs(1);

/// A job's [`Recorder`], and the store that its blocks go to.
pub struct BlockSaver {
    pub recorder: Recorder,
    /// With `None` the blocks are dropped, as they are when a job is only replayed.
    store: Option<StoreHandle>,
    match_plan: Arc<MatchPlan>,
    tables: u32,
    all_saved_at: Instant,
}

impl BlockSaver {
    /// Returns the saver for a job that is played at this many tables.
    pub fn new(store: Option<&StoreHandle>, job: &Job, tables: u32) -> Self {
        Self {
            recorder: Recorder::new(job.first_leg),
            store: store.cloned(),
            match_plan: Arc::new(job.match_plan.clone()),
            tables,
            all_saved_at: Instant::now(),
        }
    }

    /// Saves the full blocks, and from time to time all others. It waits while the writer is behind.
    pub async fn save_due(&mut self) -> Result<(), StoreClosed> {
        // Saving many legs at once takes longer, so it is done less often.
        if self.all_saved_at.elapsed() >= SAVE_EVERY * (1 + self.recorder.open_legs() as u32 / 64) {
            self.save_all().await
        } else if self.recorder.has_full_blocks() {
            self.save(Recorder::take_full).await
        } else {
            Ok(())
        }
    }

    pub async fn save_all(&mut self) -> Result<(), StoreClosed> {
        self.all_saved_at = Instant::now();
        self.save(Recorder::take_all).await
    }

    /// Saves all that has ended if a slow bot keeps the referee waiting. It returns only if that fails.
    pub async fn save_while_waiting(&mut self) -> StoreClosed {
        tokio::time::sleep(SAVE_EVERY).await;
        match self.save_all().await {
            Ok(()) => std::future::pending().await,
            Err(closed) => closed,
        }
    }

    async fn save(&mut self, take: fn(&mut Recorder) -> Vec<Block>) -> Result<(), StoreClosed> {
        let Some(store) = &self.store else {
            take(&mut self.recorder);
            return Ok(());
        };
        // The blocks are taken only once there is room, so none is lost if this is cancelled.
        let room = store.queue.reserve().await.map_err(|_| StoreClosed)?;
        room.send(store.blocks_message(Arc::clone(&self.match_plan), self.tables, take(&mut self.recorder)));
        Ok(())
    }
}

/// Play that is stopped keeps its finished hands, unless the writer is too far behind to take them now.
impl Drop for BlockSaver {
    fn drop(&mut self) {
        if let Some(store) = &self.store
            && let Ok(room) = store.queue.try_reserve()
        {
            room.send(store.blocks_message(
                Arc::clone(&self.match_plan),
                self.tables,
                self.recorder.take_all(),
            ));
        }
    }
}
