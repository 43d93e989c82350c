//! Sets the cores on which the threads of a referee and its bots may run.

use std::collections::BTreeSet;

use parking_lot::Mutex;
use rustix::{
    process::Pid,
    thread::{CpuSet, gettid, sched_getaffinity, sched_getcpu, sched_setaffinity},
};

use crate::system;

/// Bots with more threads than this between them take too long to unpin.
const MAX_THREADS: usize = 512;

/// These cores each have a referee of this process pinned to them.
static TAKEN_CORES: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

/// `PinnedThreads` may run on one core alone, until this is dropped.
pub(super) struct PinnedThreads {
    referee: Pid,
    processes: Vec<u32>,
    core: usize,
    all_cores: CpuSet,
}

impl PinnedThreads {
    /// Pins the calling thread, and all that runs below these processes. Returns `None` if there is no core to spare,
    /// or if a bot has chosen cores of its own.
    pub fn with_caller(processes: Vec<u32>) -> Option<Self> {
        let all_cores = sched_getaffinity(None).ok().filter(|cores| cores.count() > 1)?;
        let threads = threads_below(&processes);
        if threads.len() > MAX_THREADS || !threads.iter().all(|&thread| runs_on(thread, &all_cores)) {
            return None;
        }
        let pinned = Self { referee: gettid(), processes, core: take_core(&all_cores)?, all_cores };
        for thread in threads.into_iter().chain([pinned.referee]) {
            // A thread that has ended meanwhile needs no core.
            let _ = sched_setaffinity(Some(thread), &pinned.one_core());
        }
        Some(pinned)
    }

    fn one_core(&self) -> CpuSet {
        let mut cores = CpuSet::new();
        cores.set(self.core);
        cores
    }

    /// Unpins those of the bots' threads that are pinned now, and returns how many they were.
    fn unpin_bots(&self) -> usize {
        let one_core = self.one_core();
        let pinned = threads_below(&self.processes).into_iter().filter(|&thread| runs_on(thread, &one_core));
        pinned.filter(|&thread| sched_setaffinity(Some(thread), &self.all_cores).is_ok()).count()
    }
}

impl Drop for PinnedThreads {
    fn drop(&mut self) {
        /// A bot that keeps pinning its own threads to this core must not hold up the referee.
        const MAX_PASSES: usize = 16;
        let _ = sched_setaffinity(Some(self.referee), &self.all_cores);
        // A thread that is started during one pass inherits the one core, and is found by the next.
        for _ in 0..MAX_PASSES {
            if self.unpin_bots() == 0 {
                break;
            }
        }
        TAKEN_CORES.lock().remove(&self.core);
    }
}

/// Takes a core that no other referee has. The caller's own is tried first, since the kernel found it free.
fn take_core(allowed: &CpuSet) -> Option<usize> {
    let mut taken = TAKEN_CORES.lock();
    let mut cores = [sched_getcpu()].into_iter().chain(0..CpuSet::MAX_CPU);
    cores.find(|&core| core < CpuSet::MAX_CPU && allowed.is_set(core) && taken.insert(core))
}

fn threads_below(processes: &[u32]) -> Vec<Pid> {
    processes.iter().flat_map(|&process| system::thread_ids_below(process)).collect()
}

fn runs_on(thread: Pid, cores: &CpuSet) -> bool {
    sched_getaffinity(Some(thread)).is_ok_and(|own| own == *cores)
}
