//! Decides when the blocks of a job in play go to the store, and when its unfinished hands do.

use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use felt_arena_referee::{
    formats::Job,
    plan::MatchPlan,
    play::Referee,
    record::{Block, Recorder, SavedHand},
};
use tokio::sync::mpsc::error::TrySendError;

use crate::{StoreClosed, StoreHandle, handle::Message};

/// A job's [`Recorder`], and the store that its blocks go to.
pub struct BlockSaver {
    pub recorder: Recorder,
    /// Whether the hands that cannot be stored yet are saved too.
    pub saves_unfinished_hands: bool,
    /// With `None` the blocks are dropped, as they are when a job is only replayed.
    store: Option<StoreHandle>,
    match_plan: Arc<MatchPlan>,
    tables: u32,
    all_saved_at: Instant,
    /// The number of steps that the referee had taken then.
    all_saved_after: u64,
}

impl BlockSaver {
    /// The hands of slow bots are saved this often, however few they are.
    pub const SAVE_EVERY: Duration = Duration::from_secs(1);

    /// Returns the saver for a job that is played at this many tables.
    pub fn new(store: Option<&StoreHandle>, job: &Job, tables: u32) -> Self {
        Self {
            recorder: Recorder::new(job.first_leg),
            saves_unfinished_hands: true,
            store: store.cloned(),
            match_plan: Arc::new(job.match_plan.clone()),
            tables,
            all_saved_at: Instant::now(),
            all_saved_after: 0,
        }
    }

    /// Saves the full blocks, and from time to time all else. It waits while the writer is behind.
    pub async fn save_due(&mut self, referee: &mut Referee<'_>) -> Result<(), StoreClosed> {
        // Saving many legs at once takes longer, so it is done less often.
        let interval = Self::SAVE_EVERY * (1 + self.recorder.open_legs() as u32 / 64);
        if self.recorder.has_new_restart() || self.all_saved_at.elapsed() >= interval {
            self.save_all(referee).await
        } else if self.recorder.has_full_blocks() {
            self.save(|saver| Saving { blocks: saver.recorder.take_full(), unstored: Vec::new() }).await
        } else {
            Ok(())
        }
    }

    /// Saves all that has ended, and the unfinished hands where they are worth it.
    pub async fn save_all(&mut self, referee: &mut Referee<'_>) -> Result<(), StoreClosed> {
        // The hands of fast bots end between two saves, so little is lost with them and nothing is spent on them.
        // A restart must be stored with the answers that came before it, since its bot is not asked for them again.
        let is_worth_it = referee.has_hand_from(self.all_saved_after) || self.recorder.has_new_restart();
        self.save(move |saver| saver.take_all(referee, is_worth_it)).await
    }

    /// Saves all that a slow bot has answered so far, unless the writer is behind. It never waits, since the bot's
    /// clock is running.
    pub fn save_while_waiting(&mut self, referee: &Referee) -> Result<(), StoreClosed> {
        let Some(store) = self.store.clone() else { return Ok(()) };
        match store.queue.try_reserve() {
            Ok(room) => {
                let saving = self.take_all(referee, true);
                room.send(self.message(&store, saving));
                Ok(())
            }
            Err(TrySendError::Full(())) => Ok(()),
            Err(TrySendError::Closed(())) => Err(StoreClosed),
        }
    }

    /// Saves all that has been answered, when play is stopped. It can be called where nothing may be awaited.
    pub fn save_at_stop(&mut self, referee: &Referee) {
        let Some(store) = self.store.clone() else { return };
        let saving = self.take_all(referee, true);
        if let Err(TrySendError::Full(message)) = store.queue.try_send(self.message(&store, saving)) {
            // The writer does not close while this thread holds its handle.
            thread::spawn(move || drop(store.queue.blocking_send(message)));
        }
    }

    fn take_all(&mut self, referee: &Referee, with_unfinished_hands: bool) -> Saving {
        self.all_saved_at = Instant::now();
        self.all_saved_after = referee.steps();
        let mut saving = Saving { blocks: self.recorder.take_all(), unstored: Vec::new() };
        if with_unfinished_hands && self.saves_unfinished_hands {
            saving.unstored = referee.hands_in_play();
            saving.unstored.extend(self.recorder.waiting_hands());
        }
        saving
    }

    fn message(&self, store: &StoreHandle, Saving { blocks, unstored }: Saving) -> Message {
        store.blocks_message(Arc::clone(&self.match_plan), self.tables, blocks, unstored)
    }

    async fn save(&mut self, take: impl FnOnce(&mut Self) -> Saving) -> Result<(), StoreClosed> {
        let Some(store) = self.store.clone() else {
            take(self);
            return Ok(());
        };
        // The blocks are taken only once there is room, so none is lost if this is cancelled.
        let room = store.queue.reserve().await.map_err(|_| StoreClosed)?;
        let saving = take(self);
        room.send(self.message(&store, saving));
        Ok(())
    }
}

/// What goes to the store in one transaction.
struct Saving {
    blocks: Vec<Block>,
    unstored: Vec<SavedHand>,
}
