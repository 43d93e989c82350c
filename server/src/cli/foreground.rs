//! Plays in a terminal: with a runtime, a progress bar, and Ctrl-C.

use std::{
    io::{self, Write},
    num::NonZeroUsize,
    path::Path,
};

use felt_arena_referee::plan::Plan;
use felt_arena_runner::{
    run::{Interrupted, Invocation, PlayStopped, RunSetup},
    scheduler::{AfterPlay, RunningBots, StrictPlayError, most_bots_at_once},
};
use felt_arena_store::{RunReader, StoreHandle};
use felt_arena_text::shell_line;
use futures_util::{FutureExt, future::BoxFuture};
use tokio::{runtime::Runtime, task::JoinHandle};

use super::{command_line, progress, runtime};

/// The runtime on which a command plays its plans.
pub struct Foreground {
    bots: RunningBots,
    runtime: Runtime,
    /// The listener that `listen_for_interruption` made, which the next plan takes over.
    early_interruption: Option<BoxFuture<'static, anyhow::Error>>,
    /// Between plans the store is whole and the supervisors end the bots, so this task just exits at Ctrl-C.
    exit_on_interrupt: Option<JoinHandle<()>>,
}

/// Play stopped early.
#[derive(Debug, thiserror::Error)]
#[error("{cause:#}\nNothing was rated.{advice}")]
pub struct StoppedEarly {
    cause: anyhow::Error,
    advice: String,
}

impl StoppedEarly {
    /// Returns whether the error is that of play which the user interrupted.
    pub fn is_interruption(error: &anyhow::Error) -> bool {
        error.downcast_ref::<Self>().is_some_and(|stopped| stopped.cause.is::<Interrupted>())
    }

    /// Returns the error without its advice on how to go on, for a command that cannot.
    pub fn without_advice(error: anyhow::Error) -> anyhow::Error {
        error.downcast::<Self>().map_or_else(|other| other, |stopped| stopped.cause)
    }
}

impl Foreground {
    /// Starts the runtime, or refuses now a run that the machine could not hold.
    pub fn new(setup: &RunSetup, jobs: Option<NonZeroUsize>) -> anyhow::Result<Self> {
        let cores = runtime::cores();
        let parallel_jobs = jobs.map_or(cores, NonZeroUsize::get);
        if parallel_jobs > cores {
            tracing::warn!(
                "{parallel_jobs} jobs share {cores} cores, so bots may lose on time; lower --jobs"
            );
        }
        let runtime =
            runtime::start(1, most_bots_at_once(&setup.settings, parallel_jobs), &setup.bots_location)?;
        let bots = RunningBots::new(parallel_jobs);
        Ok(Self { bots, runtime, early_interruption: None, exit_on_interrupt: None })
    }

    /// Has a Ctrl-C that comes from now on stop the next plan, even if that has not begun yet.
    pub fn listen_for_interruption(&mut self) -> io::Result<()> {
        self.early_interruption = Some(self.interruption()?);
        Ok(())
    }

    fn interruption(&self) -> io::Result<BoxFuture<'static, anyhow::Error>> {
        let _context = self.runtime.enter();
        Ok(runtime::interruption()?.boxed())
    }

    /// Plays what the invocation's folder lacks of the plan, and returns the finished run.
    pub fn play(&mut self, invocation: &Invocation, plan: &Plan) -> anyhow::Result<RunReader> {
        self.play_stage(invocation, plan, AfterPlay::StopBots)
    }

    /// Plays a plan that a longer one may follow.
    pub fn play_stage(
        &mut self,
        invocation: &Invocation,
        plan: &Plan,
        after_play: AfterPlay,
    ) -> anyhow::Result<RunReader> {
        let dir = &invocation.folder.dir;
        let interruption = self.early_interruption.take().map_or_else(|| self.interruption(), Ok)?;
        if let Some(task) = self.exit_on_interrupt.take() {
            task.abort();
        }
        let watch = async |store: &StoreHandle| {
            tokio::select! {
                reason = interruption => reason,
                never = progress::show(store, plan) => match never {},
                error = progress::note_for_slurm(store, dir), if plan.shard.is_some() => error,
            }
        };
        let played = self.runtime.block_on(invocation.play(plan, &mut self.bots, after_play, watch))?;

        // A listener that the task made for itself would miss a Ctrl-C that came before the task ran.
        let interruption = self.interruption()?;
        self.exit_on_interrupt = Some(self.runtime.spawn(async {
            let reason = interruption.await;
            let _ = writeln!(io::stderr(), "error: {reason}");
            std::process::exit(1)
        }));
        played.map_err(|PlayStopped { cause, is_kept }| {
            let advice = if is_kept { advice(&cause, dir) } else { String::new() };
            StoppedEarly { cause, advice }.into()
        })
    }
}

/// Returns where a run that stopped early is, and what the user can do next.
fn advice(cause: &anyhow::Error, dir: &Path) -> String {
    let path = dir.to_string_lossy();
    let next = match cause.downcast_ref() {
        Some(StrictPlayError { hand: Some((leg, hand)), .. }) => {
            let replay = shell_line([&*command_line::program(), "replay", &path]);
            format!("To see the hand:\n  {replay} --match {} --hand {hand}", leg.match_number)
        }
        _ => format!("To go on:\n  {}", command_line::again_into(&path)),
    };
    format!(" What was played is in {}. {next}", shell_line([&path]))
}
