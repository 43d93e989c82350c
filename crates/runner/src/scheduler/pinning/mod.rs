//! Keeps a referee and its bots on one core while they only take turns.
//!
//! At a single table one process runs at a time, and waking another core for each message takes longer than a quick
//! bot's whole answer. A bot that thinks must have every core, so a watchdog unpins all as soon as an answer is slow.

mod policy;
#[cfg_attr(not(target_os = "linux"), path = "no_threads.rs")]
mod threads;

use std::{
    env,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use self::{
    policy::{Decision, Policy},
    threads::PinnedThreads,
};

/// With more tables than this a batch is worth a second core.
const MAX_TABLES: u32 = 16;
/// The watchdog unpins the threads once it finds the same exchange open twice. Most pauses of a garbage collector
/// are shorter than this.
const WATCHDOG_INTERVAL: Duration = Duration::from_millis(2);

/// `Pinning` follows the exchanges of one job, on its referee's thread.
pub(super) struct Pinning {
    policy: Policy,
    /// This is `None` while nothing is pinned, as far as the policy has been told.
    pinned: Option<Arc<Pinned>>,
    exchange_began: Option<Instant>,
}

/// `Pinned` is what the referee's thread shares with the watchdog.
#[derive(Default)]
struct Pinned {
    /// Whoever takes the threads out unpins them.
    threads: Mutex<Option<PinnedThreads>>,
    /// This counts each start and end of an exchange, so it is odd while the referee waits for a bot.
    phase: AtomicU64,
}

impl Pinning {
    /// Returns `None` if a job at this many tables is never pinned.
    pub fn for_job(tables: u32) -> Option<Self> {
        let is_turned_off = env::var_os("ARENA_NO_PINNING").is_some_and(|value| !value.is_empty());
        let is_wanted = tables <= MAX_TABLES && !is_turned_off;
        is_wanted.then(|| Self { policy: Policy::default(), pinned: None, exchange_began: None })
    }

    /// Notes that the referee begins to wait for its bots, unless it is waiting already.
    pub fn begin_exchange(&mut self) {
        if self.exchange_began.is_none() {
            self.exchange_began = Some(Instant::now());
            self.next_phase();
        }
    }

    /// Notes that the bots have answered. `processes` gives the id of each, or `None` if one may not be pinned.
    pub fn end_exchange(&mut self, processes: impl FnOnce() -> Option<Vec<u32>>) {
        let Some(began) = self.exchange_began.take() else { return };
        self.next_phase();
        let is_pinned = self.pinned.as_ref().is_some_and(|pinned| pinned.threads.lock().is_some());
        match self.policy.after_exchange(began.elapsed(), is_pinned) {
            Decision::Pin => self.pinned = processes().and_then(pin),
            Decision::Unpin => self.unpin(),
            Decision::Stay => {}
        }
    }

    /// Gives every thread its cores back. A process that a pinned thread started would inherit the one core.
    pub fn unpin(&mut self) {
        if let Some(pinned) = self.pinned.take() {
            *pinned.threads.lock() = None;
        }
    }

    fn next_phase(&self) {
        if let Some(pinned) = &self.pinned {
            pinned.phase.fetch_add(1, Relaxed);
        }
    }
}

impl Drop for Pinning {
    fn drop(&mut self) {
        self.unpin();
    }
}

/// Pins the calling thread and the processes, and starts their watchdog.
fn pin(processes: Vec<u32>) -> Option<Arc<Pinned>> {
    let pinned = Arc::new(Pinned::default());
    // The watchdog is started first, so that it does not inherit the one core. It then waits for this lock.
    let mut threads = pinned.threads.lock();
    let watched = Arc::clone(&pinned);
    thread::Builder::new().name("watchdog".to_owned()).spawn(move || unpin_when_slow(&watched)).ok()?;
    *threads = PinnedThreads::with_caller(processes);
    drop(threads);
    Some(pinned)
}

fn unpin_when_slow(pinned: &Pinned) {
    let mut last_phase = 0;
    while pinned.threads.lock().is_some() {
        thread::sleep(WATCHDOG_INTERVAL);
        let phase = pinned.phase.load(Relaxed);
        if phase == last_phase && phase % 2 == 1 {
            *pinned.threads.lock() = None;
        }
        last_phase = phase;
    }
}
