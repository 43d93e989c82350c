//! Runs a plan: finds bots for each leg, has the referee play it, and keeps several going at once.

mod roster;
mod schedule;

use std::{path::Path, sync::Arc};

use futures_util::future::try_join_all;
use tokio::task::JoinSet;

use self::{roster::Roster, schedule::Schedule};
use crate::{
    config::Settings,
    formats::{Leg, Match},
    referee::{self, Terms},
    store::{LegId, Store, StoredForfeit, fault_name},
    transport::Launcher,
};

struct Director {
    settings: Settings,
    matches: Vec<Match>,
    roster: Roster,
    store: Store,
}

/// Plays every match into the store, `jobs` legs at a time, unless `stop` comes first. Either way no bot's
/// process is left when it returns.
pub async fn direct(
    settings: &Settings,
    matches: &[Match],
    (dir, store): (&Path, Store),
    jobs: usize,
    stop: impl Future<Output = anyhow::Error>,
) -> anyhow::Result<()> {
    let launcher = Launcher::open(&settings.bots, &settings.game).await?;
    let roster = Roster::new(launcher, &settings.bots, dir);
    let director =
        Arc::new(Director { settings: settings.clone(), matches: matches.to_vec(), roster, store });
    let mut legs = JoinSet::new();
    let outcome = tokio::select! {
        outcome = director.play_all(jobs, &mut legs) => outcome,
        reason = stop => Err(reason),
    };
    legs.shutdown().await;
    Arc::into_inner(director).expect("every leg has ended").roster.close().await;
    outcome
}

impl Director {
    async fn play_all(
        self: &Arc<Self>,
        jobs: usize,
        legs: &mut JoinSet<anyhow::Result<LegId>>,
    ) -> anyhow::Result<()> {
        let mut schedule = Schedule::new(&self.settings.bots, &self.matches);
        if self.matches.len() > 1 {
            self.roster.call_the_roll(schedule.first_legs(), 2 * jobs).await?;
        }
        loop {
            while legs.len() < jobs
                && let Some(leg) = schedule.start_next()
            {
                legs.spawn(Arc::clone(self).play(leg));
            }
            let Some(ended) = legs.join_next().await else { break };
            schedule.finish(ended??);
        }
        self.store.finish().await?;
        self.roster.send_home().await;
        Ok(())
    }

    async fn play(self: Arc<Self>, id: LegId) -> anyhow::Result<LegId> {
        let of = &self.matches[id.match_number as usize - 1];
        let mut links = try_join_all(of.bots.iter().map(|&bot| self.roster.fetch(bot, id))).await?;
        let terms = Terms::new(&self.settings, of.deals, links.iter());
        let mut floor = Leg::new(of, id.leg, &self.settings.game, self.settings.seed());
        let mut recorder = self.store.begin_leg(id, terms.tables).await?;
        let forfeits = referee::play(&terms, &mut floor, &mut links, &mut recorder).await?;

        // A remote bot's only way to forget the cards is to connect again.
        let will_repeat = of.legs > 1;
        let seen_off = links.into_iter().zip(forfeits).enumerate().map(|(player, (link, forfeit))| {
            let director = &self;
            async move {
                let Some(forfeit) = forfeit else {
                    director.roster.give_back(of.bots[player], link, will_repeat).await;
                    return Ok(());
                };
                let (exit, output) = link.close().await.map(|ending| (ending.exit, ending.output)).unzip();
                let (code, detail, hand) = (fault_name(forfeit.code), forfeit.detail, forfeit.hand);
                director
                    .store
                    .forfeit(StoredForfeit { leg: id, player, code, detail, hand, exit, output })
                    .await
            }
        });
        try_join_all(seen_off).await?;
        Ok(id)
    }
}
