//! Shares the machine's cores among the referees that are playing.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use crate::system;

const FIRST_LOOK: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);

pub(crate) struct Cores {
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
pub struct Activity(pub(crate) u32);

impl Activity {
    /// Resolves once it is found to have no use for a core, as while it waits for a network or a GPU.
    pub async fn until_asleep(self) {
        let mut pause = FIRST_LOOK;
        loop {
            tokio::time::sleep(pause).await;
            if system::is_asleep(self.0) {
                return;
            }
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }
}
