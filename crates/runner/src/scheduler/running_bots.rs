//! What outlasts one plan, so that a stateless bot is started only once for all the stages of a test.

use std::sync::Arc;

use super::ledger::Ledger;
use crate::{grpc::Link, launcher::Launcher, referee_thread::RefereeThreads};

/// `AfterPlay` says what becomes of the bots that could play on when a plan is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AfterPlay {
    StopBots,
    /// The next plan must have the same settings, and begin with the same matches.
    KeepBots,
}

/// `RunningBots` hold the bots that one plan has left for the next.
pub struct RunningBots {
    pub(super) parallel_jobs: usize,
    kept: Option<Processes>,
}

/// `Processes` are the idle bots, with all that their connections need.
pub(super) struct Processes {
    /// Each link comes with its bot's index in the settings. The links are dropped before the threads that serve them.
    pub idle: Vec<(usize, Link)>,
    pub launcher: Arc<Launcher>,
    pub threads: RefereeThreads,
    pub ledger: Ledger,
}

impl RunningBots {
    /// Begins with no bots. Up to `parallel_jobs` jobs will be played at once.
    pub fn new(parallel_jobs: usize) -> Self {
        Self { parallel_jobs, kept: None }
    }

    pub(super) async fn take(&mut self) -> anyhow::Result<Processes> {
        if let Some(kept) = self.kept.take() {
            return Ok(kept);
        }
        Ok(Processes {
            idle: Vec::new(),
            launcher: Arc::new(Launcher::open(self.parallel_jobs).await?),
            threads: RefereeThreads::default(),
            ledger: Ledger::default(),
        })
    }

    pub(super) fn keep(&mut self, processes: Processes) {
        self.kept = Some(processes);
    }
}
