//! Runs a plan: finds the bots, has the referee play them, and sees them off.

mod ladder;
mod room;
mod roster;
mod schedule;

use std::{path::Path, sync::Arc};

use futures_util::future::try_join_all;
use tokio::task::JoinSet;

use self::roster::Roster;
use crate::{
    config::{Format, Settings},
    formats::{Match, Plan},
    referee::{Departure, Forfeit},
    store::{LegId, Store, StoredForfeit, fault_name},
    transport::Launcher,
};

struct Director {
    settings: Settings,
    plan: Plan,
    roster: Roster,
    store: Store,
    jobs: usize,
}

/// Plays the missing matches into the store, `jobs` legs at a time, unless `stop` comes first. Either way no bot's
/// process is left when it returns.
pub async fn direct(
    settings: &Settings,
    plan: &Plan,
    (logs, store): (&Path, Store),
    jobs: usize,
    stop: impl Future<Output = anyhow::Error>,
) -> anyhow::Result<()> {
    let launcher = Launcher::open(&settings.bots, &settings.game).await?;
    let roster = Roster::new(launcher, &settings.bots, logs);
    let director = Arc::new(Director { settings: settings.clone(), plan: plan.clone(), roster, store, jobs });
    let mut tasks = JoinSet::new();
    let outcome = tokio::select! {
        outcome = director.play_all(&mut tasks) => outcome,
        reason = stop => Err(reason),
    };
    tasks.shutdown().await;
    Arc::into_inner(director).expect("every task has ended").roster.close().await;
    outcome
}

/// The most bots that are running at one time.
pub fn most_bots_at_once(settings: &Settings, jobs: usize) -> usize {
    match settings.format {
        Format::Ladder => {
            let kept = settings.bots.iter().filter(|bot| bot.remembers()).count()
                + settings.bots.len().min(roster::MAX_IDLE);
            kept.saturating_add(jobs.saturating_mul(settings.game.seats))
        }
        _ => settings.bots.len(),
    }
}

impl Director {
    async fn play_all(self: &Arc<Self>, tasks: &mut JoinSet<anyhow::Result<LegId>>) -> anyhow::Result<()> {
        match &self.settings.format {
            Format::Ladder => self.play_ladder(tasks).await?,
            Format::Ring { buy_in } => self.play_ring(*buy_in).await?,
            Format::Tournament { repeat, events } => self.play_events(events, *repeat).await?,
        }
        self.store.finish().await?;
        self.roster.send_home().await;
        Ok(())
    }

    /// Records the forfeits, each with how its process ended. `home` takes those that belong to no hand.
    async fn see_off(&self, of: &Match, home: LegId, mut departures: Vec<Departure>) -> anyhow::Result<()> {
        let times = departures.iter_mut().map(|bot| (bot.player, std::mem::take(&mut bot.times))).collect();
        let seen_off = departures.into_iter().map(|Departure { player, link, forfeit, .. }| async move {
            let player = player as usize;
            let Some(Forfeit { code, detail, place }) = forfeit else {
                // A remote bot's only way to forget the cards is to connect again.
                self.roster.give_back(of.bots[player], link, of.legs > 1).await;
                return Ok(());
            };
            let (exit, output) = link.close().await.map(|ending| (ending.exit, ending.output)).unzip();
            let (leg, hand) = place.map_or((home, None), |place| (place.leg, Some(place.hand)));
            self.store
                .forfeit(StoredForfeit { leg, player, code: fault_name(code), detail, hand, exit, output })
                .await
        });
        try_join_all(seen_off).await?;
        Ok(self.store.end_leg(home, times).await?)
    }
}
