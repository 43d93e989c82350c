//! Plays what a host has arranged, with remote bots that are connected already.

use std::{sync::Arc, time::Duration};

use felt_arena_referee::{
    plan::{LegId, Plan},
    settings::Settings,
};
use felt_arena_store::RunWriter;
use futures_util::{StreamExt, future::join_all, stream};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::{RunStorage, Scheduler, bot_pool::BotPool, leg_queue::LegQueue};
use crate::{
    grpc::Link,
    launcher::{LaunchSetup, Launcher},
};

/// A leg deals no more hands after this, so that a slow bot holds nobody for long.
const MAX_LEG_TIME: Duration = Duration::from_secs(300);

/// A `HostedPlay` is one match that a host has arranged, or one of its events.
pub struct HostedPlay {
    pub settings: Arc<Settings>,
    pub launch: Arc<LaunchSetup>,
    pub plan: Plan,
    pub storage: RunStorage,
    pub extent: HostedExtent,
}

/// A `HostedExtent` says how much of its plan a [`HostedPlay`] plays.
pub enum HostedExtent {
    /// It plays the plan's one match. Once `stop_dealing` is cancelled, that ends with the hands on its tables.
    Match { stop_dealing: CancellationToken },
    /// It plays the whole run, and of a ladder so many legs at once.
    Event { parallel_jobs: usize },
}

impl HostedPlay {
    /// Plays with these `links`, each of which comes with its bot's index in the settings. A remote bot with no link is
    /// absent. Returns how play ended, and the links of the bots that remember, unless they forfeited.
    pub async fn play(
        self,
        launcher: &Arc<Launcher>,
        links: Vec<(usize, Link)>,
    ) -> (anyhow::Result<()>, Vec<(usize, Link)>) {
        let Self { settings, launch, plan, storage, extent } = self;
        let bots = BotPool::new(launcher.clone(), settings.clone(), launch, storage.logs.clone());
        let bots = bots.with_connected(links);
        let scheduler = Arc::new(Scheduler { settings, plan, bots, storage, parallel_jobs: 1 });
        let outcome = match extent {
            HostedExtent::Match { stop_dealing } => scheduler.play_hosted_match(stop_dealing).await,
            HostedExtent::Event { parallel_jobs } => scheduler.play_event(parallel_jobs).await,
        };
        let kept = scheduler.bots.take_those_that_remember();
        scheduler.bots.close_idle().await;
        let saved = scheduler.bots.ledger.save(&scheduler.plan, &scheduler.storage.store).await;
        (outcome.and(saved.map_err(Into::into)), kept)
    }
}

impl Scheduler {
    async fn play_event(self: &Arc<Self>, parallel_jobs: usize) -> anyhow::Result<()> {
        if self.settings.format.rules().has_independent_hands() {
            self.play_every_leg(parallel_jobs).await?;
        } else {
            self.play_in_sequence().await?;
        }
        // This makes the event's seed public.
        Ok(self.storage.store.write_synced(RunWriter::finish).await?)
    }

    async fn play_every_leg(self: &Arc<Self>, parallel_jobs: usize) -> anyhow::Result<()> {
        let mut queue = LegQueue::new(&self.settings.bots, &self.plan, |_| false);
        let mut legs = JoinSet::new();
        loop {
            while legs.len() < parallel_jobs
                && let Some(leg) = queue.start_next()
            {
                let scheduler = Arc::clone(self);
                legs.spawn(async move { scheduler.play_leg_of_event(leg).await.map(|()| leg) });
            }
            let Some(played) = legs.join_next().await else { return Ok(()) };
            queue.finish(played??);
        }
    }

    /// Plays a leg in which a bot that does not start forfeits. One such bot must not stop everyone's final.
    async fn play_leg_of_event(&self, leg: LegId) -> anyhow::Result<()> {
        let job = self.leg_job(leg)?;
        let stored = self.storage.reader.stored_play(&job)?;
        let fetches = self.needed_players(&job, &stored).into_iter().map(|(player, bot)| async move {
            let failed = |error: anyhow::Error| {
                let cause = format!("{error:#}").lines().next().unwrap_or_default().to_owned();
                self.bots.launcher.failed_link(cause)
            };
            (player, self.bots.fetch(bot, leg).await.unwrap_or_else(failed))
        });
        let links = join_all(fetches).await;
        if links.is_empty() {
            return Ok(());
        }
        self.play_job(&job, stored, links, stream::empty().boxed(), None).await
    }

    async fn play_hosted_match(&self, stop_dealing: CancellationToken) -> anyhow::Result<()> {
        let match_plan = &self.plan.matches[0];
        let mut deals = match_plan.deals;
        for leg in 1..=match_plan.legs {
            let mut job = self.leg_job(match_plan.leg(leg))?;
            // A later leg has the deals that the one before it had, and a forfeit does not shorten it.
            job.range = 0..deals;
            job.ends_at_forfeit = leg == 1;

            let stop_this_leg = stop_dealing.child_token();
            let stop_when_overdue = async {
                tokio::time::sleep(MAX_LEG_TIME).await;
                stop_this_leg.cancel();
                std::future::pending().await
            };
            tokio::select! {
                played = self.play_leg(&job, Some(&stop_this_leg)) => played?,
                never = stop_when_overdue => never,
            }
            // The store has the hands of every invocation, and a restarted host may have played only the last of them.
            self.storage.store.flush().await?;
            deals = self.storage.reader.stored_play(&job)?.hands().map(|(_, hands)| hands).sum();
        }
        Ok(())
    }
}
