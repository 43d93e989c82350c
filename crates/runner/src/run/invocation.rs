//! One start of the program on a run.

use std::path::Path;

use felt_arena_referee::plan::{Plan, StoredMatch};
use felt_arena_store::{RunFolder, RunReader, SharedReader, StoreHandle, WriterThread, remove_empty_run};

use super::RunSetup;
use crate::scheduler::{self, RunStorage};

/// A claimed folder, what it holds already, and the setup to play into it. Nothing in it is ever overwritten.
pub struct Invocation {
    pub setup: RunSetup,
    pub folder: RunFolder,
    /// The invocation's number in its run, from 1.
    number: u32,
    pub(super) stored: Vec<StoredMatch>,
    /// Whether the last invocation was stopped before its end.
    was_stopped: bool,
}

/// Play stopped before the plan was played.
#[derive(Debug)]
pub struct PlayStopped {
    pub cause: anyhow::Error,
    /// Whether the run is still there. A new one with no hands is cleared away, so that it neither counts as the latest
    /// nor stands in the way of the next try.
    pub is_kept: bool,
}

impl Invocation {
    /// Builds the bots, and claims the folder `out`, or else a new one under `runs/`. A run that is there goes on.
    pub fn begin(mut setup: RunSetup, out: Option<&Path>) -> anyhow::Result<Self> {
        if let Some(out) = out {
            setup.hide(out);
        }
        setup.build()?;
        let folder = RunFolder::claim(out)?;
        let earlier = (!folder.is_new).then(|| RunReader::open(&folder.dir)).transpose()?;
        if let Some(earlier) = &earlier {
            setup.continue_run(&earlier.settings).map_err(|cause| folder.refuse(&cause))?;
        }
        Self::in_folder(setup, folder, earlier.as_ref())
    }

    /// Returns the invocation for bots that are built, and a folder whose `earlier` run they may go on with.
    pub fn in_folder(
        setup: RunSetup,
        folder: RunFolder,
        earlier: Option<&RunReader>,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            setup,
            folder,
            number: earlier.map_or(1, |run| run.invocation + 1),
            stored: earlier.map_or(Ok(Vec::new()), RunReader::stored_matches)?,
            was_stopped: earlier.is_some_and(|run| !run.finished),
        })
    }

    /// Returns the run's plan, in which the stored matches are marked.
    pub fn plan(&self) -> Plan {
        Plan { is_resumed: self.was_stopped, ..Plan::new(&self.setup.settings, &self.stored) }
    }

    /// Plays what the store lacks of the plan, with up to `parallel_jobs` jobs at once, and returns the finished run.
    ///
    /// `watch` runs beside play, and can follow its progress in the store. If it returns, play stops with its error.
    /// The outer error means that the store could not be opened, and the inner one that play stopped.
    pub async fn play(
        &self,
        plan: &Plan,
        parallel_jobs: usize,
        watch: impl AsyncFnOnce(&StoreHandle) -> anyhow::Error,
    ) -> anyhow::Result<Result<RunReader, PlayStopped>> {
        let dir = &self.folder.dir;
        let is_shard = plan.shard.is_some();
        let (writer, store) = WriterThread::start(dir, &self.setup.settings, plan)?;
        let played = async {
            let reader = SharedReader::new(RunReader::open_as(dir, is_shard)?);
            let storage = RunStorage { store: store.clone(), reader, logs: self.folder.logs(self.number) };
            scheduler::play_plan(&self.setup, plan, storage, parallel_jobs, watch(&store)).await
        };
        let played = played.await;
        let has_play = store.has_play();
        drop(store);

        // If the writer failed, that is why play stopped.
        let Err(cause) = writer.close().and(played) else {
            return Ok(Ok(RunReader::open_as(dir, is_shard)?));
        };
        let is_kept = has_play || !self.folder.is_new || plan.keys.iter().any(|key| key.stored_as.is_some());
        if !is_kept {
            remove_empty_run(dir);
        }
        Ok(Err(PlayStopped { cause, is_kept }))
    }
}
