//! The index holds the figures that take a pass over the hands. One thread works them out, and requests only read.

mod cache;
mod indexer;

use std::{
    path::Path,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

pub use cache::{Cache, CacheKey};
use felt_arena_referee::settings::RunKind;
use felt_arena_runner::system;
use felt_arena_store::{RunFolder, RunReader};
pub use indexer::{Indexer, MatchProgress};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::viewer::Standings;

/// How long the indexer works before it shows what it has.
const WORK_SLICE: Duration = Duration::from_millis(250);
/// While play goes on, the indexer pauses three times as long as it has worked, within these bounds.
const MIN_PAUSE: Duration = Duration::from_millis(500);
const MAX_PAUSE: Duration = Duration::from_secs(60);
const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(5);
const NICENESS: i32 = 10;

/// A `Pace` says when the figures are worked out.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// All figures are worked out before anything is shown, and never again.
    AllAtOnce,
    /// A thread follows the run, and leaves the cores to play until the run is finished.
    YieldUntilFinished,
    /// A thread follows the run, and always leaves the cores to play.
    AlwaysYield,
}

/// `Progress` counts the hands that are stored, and those of them that the indexer has read.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Progress {
    pub stored: u64,
    pub read: u64,
}

/// A `Snapshot` is a run and its figures at one moment.
pub struct Snapshot {
    pub standings: Arc<Standings>,
    pub progress: Progress,
    pub kind: RunKind,
    /// Requests take turns at the readers, so however many there are, they leave play all cores but one.
    pub readers: Mutex<(RunReader, Cache)>,
    /// The error that has kept the indexer from making a newer snapshot.
    pub error: Mutex<Option<String>>,
    /// Whether a command had the run's folder when the store was last read. A run that was stopped is not finished,
    /// and yet gets no more hands.
    was_claimed: AtomicBool,
}

impl Snapshot {
    pub fn was_claimed(&self) -> bool {
        self.was_claimed.load(Ordering::Relaxed)
    }
}

/// An `IndexHandle` gives the newest snapshot of a run. The thread that follows the run ends when it is dropped.
pub struct IndexHandle {
    snapshot: Mutex<Arc<Snapshot>>,
    /// Where no thread has the indexer, it is kept here, because its cache must outlast the readers.
    _idle_indexer: Option<Mutex<Indexer>>,
}

impl IndexHandle {
    pub fn open(dir: &Path, pace: Pace) -> anyhow::Result<Arc<Self>> {
        let is_claimed = RunFolder::is_claimed(dir);
        let mut indexer = Indexer::new(dir)?;
        if pace == Pace::AllAtOnce {
            indexer.read_for(Duration::MAX)?;
            indexer.score_if_finished()?;
            let snapshot = Mutex::new(indexer.snapshot(is_claimed)?);
            return Ok(Arc::new(Self { snapshot, _idle_indexer: Some(Mutex::new(indexer)) }));
        }
        let handle =
            Arc::new(Self { snapshot: Mutex::new(indexer.snapshot(is_claimed)?), _idle_indexer: None });
        let weak = Arc::downgrade(&handle);
        thread::Builder::new().name("indexer".into()).spawn(move || follow(indexer, &weak, pace))?;
        Ok(handle)
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.snapshot.lock())
    }

    /// Lets the indexer work for one slice, and shows what is new.
    fn update(&self, indexer: &mut Indexer) -> anyhow::Result<()> {
        // This is asked before the store is read, or the last hands of a command that ends in between would be missed.
        let is_claimed = RunFolder::is_claimed(&indexer.run.dir);
        if indexer.score_if_finished()? || indexer.read_for(WORK_SLICE)? {
            let newer = indexer.snapshot(is_claimed)?;
            // The older snapshot closes its files when it is dropped, which must happen outside the lock.
            let _older = std::mem::replace(&mut *self.snapshot.lock(), newer);
        }
        self.snapshot().was_claimed.store(is_claimed, Ordering::Relaxed);
        Ok(())
    }
}

/// Keeps the handle's snapshot up to date, for as long as there is a handle.
fn follow(mut indexer: Indexer, handle: &Weak<IndexHandle>, pace: Pace) {
    let mut has_yielded = false;
    while let Some(handle) = handle.upgrade() {
        if !has_yielded && (pace == Pace::AlwaysYield || !indexer.run.finished) {
            system::lower_thread_priority(NICENESS);
            has_yielded = true;
        }
        let start = Instant::now();
        let pause = if pace == Pace::YieldUntilFinished && indexer.is_being_scored_elsewhere() {
            MIN_PAUSE
        } else if let Err(error) = handle.update(&mut indexer) {
            *handle.snapshot().error.lock() = Some(format!("{error:#}"));
            indexer.start_over();
            PAUSE_AFTER_ERROR
        } else if indexer.may_hurry() {
            Duration::ZERO
        } else {
            (3 * start.elapsed()).clamp(MIN_PAUSE, MAX_PAUSE)
        };
        drop(handle);
        thread::sleep(pause);
    }
}
