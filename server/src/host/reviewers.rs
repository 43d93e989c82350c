//! The threads that review hand-ins, and remove the builds that nobody needs. They do not count against `--jobs`.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::Duration,
};

use felt_arena_referee::settings::{SandboxSettings, Settings};
use parking_lot::{Condvar, Mutex};

use super::review::Review;
use crate::contest::{Contest, HandIn};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
const POLLS_PER_CLEAN_UP: u64 = 50;
/// With two threads, one long build does not delay the other teams.
const LEAST_THREADS: usize = 2;
const JOBS_PER_THREAD: usize = 4;

/// `ReviewTerms` are what the host's file says of how a hand-in is built and tried.
#[derive(Clone)]
pub(super) struct ReviewTerms {
    /// The settings of the ladder, without its bots.
    pub ladder: Settings,
    pub sandbox: SandboxSettings,
    pub fetches_dependencies: bool,
}

/// `Rebuilds` are the accepted hand-ins whose builds are missing, as they are in a backup.
struct Rebuilds {
    waiting: Vec<HandIn>,
    /// The number of those that wait, and of those that a thread is building.
    unfinished: usize,
}

/// `Reviewers` hold what the threads share with each other and with the main loop.
pub(super) struct Reviewers {
    pub contest: Arc<Contest>,
    pub terms: Mutex<ReviewTerms>,
    /// The folders of the bots that are entered or in play. No build is removed until the main loop has set this.
    pub folders_in_use: Mutex<Option<HashSet<PathBuf>>>,
    rebuilds: Mutex<Rebuilds>,
    locked_folders: Mutex<HashSet<PathBuf>>,
    unlocked: Condvar,
}

impl Reviewers {
    /// Starts the threads, which end with the process.
    pub fn start(
        contest: &Arc<Contest>,
        terms: ReviewTerms,
        parallel_jobs: usize,
    ) -> anyhow::Result<Arc<Self>> {
        contest.requeue_hand_ins()?;
        let mut unbuilt = contest.current_hand_ins()?;
        unbuilt.retain(|hand_in| contest.recipe_of(&hand_in.snapshot).is_none());
        let reviewers = Arc::new(Self {
            contest: Arc::clone(contest),
            terms: Mutex::new(terms),
            folders_in_use: Mutex::default(),
            rebuilds: Mutex::new(Rebuilds { unfinished: unbuilt.len(), waiting: unbuilt }),
            locked_folders: Mutex::default(),
            unlocked: Condvar::new(),
        });
        for _ in 0..LEAST_THREADS.max(parallel_jobs / JOBS_PER_THREAD) {
            let reviewers = Arc::clone(&reviewers);
            thread::Builder::new().name("reviewer".into()).spawn(move || reviewers.work())?;
        }
        Ok(reviewers)
    }

    pub fn is_rebuilding(&self) -> bool {
        self.rebuilds.lock().unfinished > 0
    }

    /// Does something in a folder that no other thread works in meanwhile. Teams may hand in the very same files.
    pub fn with_folder<T>(&self, folder: &Path, work: impl FnOnce() -> T) -> T {
        let mut locked = self.locked_folders.lock();
        self.unlocked.wait_while(&mut locked, |locked| !locked.insert(folder.to_owned()));
        drop(locked);
        let outcome = work();
        self.locked_folders.lock().remove(folder);
        self.unlocked.notify_all();
        outcome
    }

    fn work(&self) {
        for poll in 1u64.. {
            let outcome = match self.review_next() {
                Ok(true) => continue,
                Ok(false) if poll.is_multiple_of(POLLS_PER_CLEAN_UP) => self.remove_unused_builds(),
                other => other.map(drop),
            };
            if let Err(error) = outcome {
                tracing::error!("hand-ins cannot be reviewed: {error:#}");
                thread::sleep(POLL_INTERVAL * POLLS_PER_CLEAN_UP as u32);
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    /// Returns whether there was anything to do.
    fn review_next(&self) -> anyhow::Result<bool> {
        let unbuilt = self.rebuilds.lock().waiting.pop();
        if let Some(hand_in) = unbuilt {
            Review::new(self, hand_in).rebuild();
            self.rebuilds.lock().unfinished -= 1;
            return Ok(true);
        }
        let Some(hand_in) = self.contest.begin_review()? else { return Ok(false) };
        Review::new(self, hand_in).run().map(|()| true)
    }

    fn remove_unused_builds(&self) -> anyhow::Result<()> {
        let entries = fs::read_dir(self.contest.builds_dir()).into_iter().flatten().flatten();
        let is_in_use =
            |folder: &Path| self.folders_in_use.lock().as_ref().is_none_or(|in_use| in_use.contains(folder));
        for entry in entries.filter(|entry| entry.path().is_dir() && !is_in_use(&entry.path())) {
            let snapshot = entry.file_name().to_string_lossy().into_owned();
            if self.is_needed(&snapshot)? {
                continue;
            }
            // The same files may be handed in again at any moment, so the question is asked again under the lock.
            self.with_folder(&entry.path(), || {
                if !self.is_needed(&snapshot)? {
                    let _ = self.contest.remove_build(&snapshot);
                }
                anyhow::Ok(())
            })?;
        }
        Ok(())
    }

    fn is_needed(&self, snapshot: &str) -> anyhow::Result<bool> {
        // A hand-in that is accepted between the two queries is in the second.
        let unfinished = self.contest.hand_ins()?.into_iter().filter(|hand_in| !hand_in.state.has_ended());
        Ok(unfinished.chain(self.contest.current_hand_ins()?).any(|hand_in| hand_in.snapshot == snapshot))
    }
}
