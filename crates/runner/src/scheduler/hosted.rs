//! Plays what a host has arranged, with remote bots that are connected already.

use std::{sync::Arc, time::Duration};

use felt_arena_referee::{plan::Plan, settings::Settings};
use felt_arena_store::RunWriter;
use tokio_util::sync::CancellationToken;

use super::{RunStorage, Scheduler, bot_pool::BotPool};
use crate::{
    grpc::Link,
    launcher::{LaunchSetup, Launcher},
};

/// A leg deals no more hands after this, so that a slow bot holds nobody for long.
const MAX_LEG_TIME: Duration = Duration::from_secs(300);

/// A `HostedPlay` is one match of a host's ladder, or one of its ring games or tournaments.
pub struct HostedPlay {
    pub settings: Arc<Settings>,
    pub launch: Arc<LaunchSetup>,
    pub plan: Plan,
    pub storage: RunStorage,
    /// Once this is cancelled, a ladder's match ends with the hands on its tables.
    pub stop_dealing: CancellationToken,
}

impl HostedPlay {
    /// Plays with these `links`, each of which comes with its bot's index in the settings. A remote bot with no link is
    /// absent. Returns how play ended, and the links of the bots that remember, unless they forfeited.
    pub async fn play(
        self,
        launcher: &Arc<Launcher>,
        links: Vec<(usize, Link)>,
    ) -> (anyhow::Result<()>, Vec<(usize, Link)>) {
        let Self { settings, launch, plan, storage, stop_dealing } = self;
        let bots = BotPool::new(launcher.clone(), settings.clone(), launch, storage.logs.clone());
        let scheduler =
            Scheduler { settings, plan, bots: bots.with_connected(links), storage, parallel_jobs: 1 };
        let outcome = scheduler.play_hosted(stop_dealing).await;
        let kept = scheduler.bots.take_those_that_remember();
        scheduler.bots.close_idle().await;
        let saved = scheduler.bots.ledger.save(&scheduler.plan, &scheduler.storage.store).await;
        (outcome.and(saved.map_err(Into::into)), kept)
    }
}

impl Scheduler {
    async fn play_hosted(&self, stop_dealing: CancellationToken) -> anyhow::Result<()> {
        if !self.settings.format.rules().has_independent_hands() {
            self.play_in_sequence().await?;
            return Ok(self.storage.store.write(RunWriter::finish).await?);
        }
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
