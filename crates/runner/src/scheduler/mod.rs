//! Plays a plan: it finds connected bots for each job, drives a referee for them, and releases them.

mod bot_pool;
mod bot_replay;
mod driver;
mod hosted;
mod job;
mod ledger;
mod leg_queue;
mod parallel;
mod pinning;
mod resending;
mod restarts;
mod running_bots;
mod sequential;

use std::{path::PathBuf, sync::Arc};

pub use bot_replay::{BotReplay, Breakpoint, FocusedHand, StandIn};
use felt_arena_referee::{plan::Plan, settings::Settings};
use felt_arena_store::{RunWriter, SharedReader, StoreHandle};
pub use hosted::{HostedExtent, HostedPlay};
pub use job::StrictPlayError;
pub use running_bots::{AfterPlay, RunningBots};

use self::{bot_pool::BotPool, running_bots::Processes};
use crate::run::RunSetup;

/// A `RunStorage` says where a run's records and its bots' output go.
#[derive(Clone)]
pub struct RunStorage {
    pub store: StoreHandle,
    /// This reads the same store, for what is replayed.
    pub reader: SharedReader,
    /// The bots' output goes into this folder.
    pub logs: PathBuf,
}

/// A `Scheduler` holds what all the jobs of one plan share.
struct Scheduler {
    settings: Arc<Settings>,
    plan: Plan,
    bots: BotPool,
    storage: RunStorage,
    parallel_jobs: usize,
}

/// Plays what the store lacks of the plan, unless `stop` comes first. No bot's process is left after it, unless the
/// plan was played to its end and the bots are to be kept.
pub(crate) async fn play_plan(
    setup: &RunSetup,
    plan: &Plan,
    storage: RunStorage,
    running: &mut RunningBots,
    after_play: AfterPlay,
    stop: impl Future<Output = anyhow::Error>,
) -> anyhow::Result<()> {
    let parallel_jobs = running.parallel_jobs;
    let Processes { launcher, mut threads, idle, ledger } = running.take().await?;
    let settings = Arc::new(setup.settings.clone());
    let launch = Arc::new(setup.launch.clone());
    let store = storage.store.clone();
    let bots = BotPool::new(launcher.clone(), settings.clone(), launch, storage.logs.clone())
        .with_idle(idle, ledger.clone());
    let scheduler = Arc::new(Scheduler { settings, plan: plan.clone(), bots, storage, parallel_jobs });

    scheduler.announce_resending();

    let played = async {
        if setup.settings.format.rules().has_independent_hands() {
            scheduler.play_in_parallel(&mut threads).await?;
        } else {
            let shared = Arc::clone(&scheduler);
            threads.spawn(async move { shared.play_in_sequence().await.map(|()| None) }).await?;
            threads.join_next().await?;
        }
        scheduler.storage.store.write(RunWriter::finish).await?;
        if after_play == AfterPlay::StopBots {
            scheduler.bots.close_idle().await;
        }
        Ok(())
    };
    let outcome = tokio::select! {
        biased;
        reason = stop => Err(reason),
        outcome = played => outcome,
    };

    if after_play == AfterPlay::KeepBots && outcome.is_ok() {
        running.keep(Processes { launcher, threads, idle: scheduler.bots.take_all_idle(), ledger });
        return Ok(());
    }
    threads.cancel_tasks().await;
    drop(scheduler);
    Arc::into_inner(launcher).expect("every task has ended").close().await;
    // The last processes' usage is known only once they have exited.
    outcome.and(ledger.save(plan, &store).await.map_err(Into::into))
}

/// Returns the most bots that are running at one time.
pub fn most_bots_at_once(settings: &Settings, parallel_jobs: usize) -> usize {
    if !settings.format.rules().has_independent_hands() {
        return settings.bots.len();
    }
    let idle = settings.bots.iter().filter(|bot| bot.remembers()).count()
        + settings.bots.len().min(bot_pool::MAX_IDLE);
    // A referee's thread takes about as many files as a bot.
    idle.saturating_add(parallel_jobs.saturating_mul(settings.game.seats + 1))
}
