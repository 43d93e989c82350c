//! Shares the machine's cores among the referees that are playing.

use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

const FIRST_LOOK: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);
/// A bot with more threads than this is taken to be busy.
const MAX_THREADS: usize = 1024;

pub(super) struct Cores {
    jobs: usize,
    referees: AtomicUsize,
}

impl Cores {
    pub fn new(jobs: usize) -> Arc<Self> {
        Arc::new(Self { jobs, referees: 0.into() })
    }

    pub fn share(self: &Arc<Self>) -> CoreShare {
        self.referees.fetch_add(1, Relaxed);
        CoreShare(Arc::clone(self))
    }
}

/// One referee's part. It grows as the others end.
pub struct CoreShare(Arc<Cores>);

impl CoreShare {
    pub fn cores(&self) -> usize {
        (self.0.jobs / self.0.referees.load(Relaxed)).max(1)
    }
}

impl Drop for CoreShare {
    fn drop(&mut self) {
        self.0.referees.fetch_sub(1, Relaxed);
    }
}

/// A process and all below it.
#[derive(Clone, Copy)]
pub struct Activity(pub(super) u32);

impl Activity {
    /// Resolves once it is found to have no use for a core, as while it waits for a network or a GPU.
    pub async fn until_asleep(self) {
        let mut pause = FIRST_LOOK;
        loop {
            tokio::time::sleep(pause).await;
            if self.is_asleep() {
                return;
            }
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    /// Where the system does not tell, every bot seems asleep, and none is held back for long.
    fn is_asleep(self) -> bool {
        let (mut processes, mut threads) = (vec![self.0.to_string()], 0);
        while let Some(process) = processes.pop() {
            for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
                let read = |file| fs::read(thread.path().join(file)).unwrap_or_default();
                threads += 1;
                // The state follows the name, which may hold anything.
                let stat = read("stat");
                let state = stat.rsplit(|&byte| byte == b')').next().unwrap_or_default();
                if state.starts_with(b" R") || threads > MAX_THREADS {
                    return false;
                }
                processes
                    .extend(String::from_utf8_lossy(&read("children")).split_whitespace().map(str::to_owned));
            }
        }
        true
    }
}
