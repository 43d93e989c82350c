//! Plays a plan into a run's folder. `run`, `match` and `test` all come through here.

use std::{
    io::{self, Write},
    num::NonZeroUsize,
    path::Path,
};

use tokio::{runtime::Runtime, task::JoinHandle};

use super::{progress, runtime};
use crate::{
    config::Settings,
    director,
    plan::Plan,
    store::{Folder, Run, Shelf, Writer},
};

pub struct Sitting {
    runtime: Runtime,
    jobs: usize,
    /// Between plays there is nothing to clean up, and Ctrl-C just exits.
    exit_on_interrupt: Option<JoinHandle<io::Result<()>>>,
}

impl Sitting {
    /// Refuses now what the machine could not hold.
    pub fn new(settings: &Settings, jobs: Option<NonZeroUsize>) -> anyhow::Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let jobs = jobs.map_or(cores, NonZeroUsize::get);
        if jobs > cores {
            let _ = writeln!(
                io::stderr(),
                "warning: {jobs} jobs share {cores} cores, so bots may lose on time; lower --jobs"
            );
        }
        Ok(Self {
            runtime: runtime::start(1, director::most_bots_at_once(settings, jobs), &settings.bots_place)?,
            jobs,
            exit_on_interrupt: None,
        })
    }

    /// Plays what the plan lacks, with the bots' output under `logs`, and returns the finished run.
    pub fn play(
        &mut self,
        settings: &Settings,
        plan: &Plan,
        folder: &Folder,
        logs: &Path,
    ) -> anyhow::Result<Run> {
        if let Some(task) = self.exit_on_interrupt.take() {
            task.abort();
        }
        let (writer, store) = Writer::start(&folder.dir, settings, plan)?;
        let is_shard = plan.share.is_some();
        let played = self.runtime.block_on(async {
            let (stop, shelf) = (runtime::interruption()?, Shelf::new(Run::open_as(&folder.dir, is_shard)?));
            let before = if is_shard { shelf.run().hands_in_all()? } else { 0 };
            tokio::select! {
                played = director::direct(settings, plan, (logs, store.clone(), shelf), self.jobs, stop) => played,
                never = progress::show(&store, plan) => match never {},
                never = progress::note(&store, &folder.dir, before), if is_shard => match never {},
            }
        });
        let stored = store.hands();
        drop(store);
        // If the writer failed, that is why play stopped.
        let outcome = writer.close().and(played);
        self.exit_on_interrupt = Some(self.runtime.spawn(async {
            let reason = runtime::interruption()?.await;
            let _ = writeln!(io::stderr(), "error: {reason}");
            std::process::exit(1)
        }));
        match outcome {
            Ok(()) => Ok(Run::open_as(&folder.dir, is_shard)?),
            Err(error) => Err(runtime::unfinished(
                error,
                &folder.dir,
                stored,
                folder.is_new && plan.purposes.iter().all(|purpose| purpose.kept.is_none()),
            )),
        }
    }
}
