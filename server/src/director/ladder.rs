//! A ladder: its legs, several at once.

use std::sync::Arc;

use futures_util::{future::try_join_all, stream};
use tokio::task::JoinSet;

use super::{Director, schedule::Schedule};
use crate::{
    formats::Leg,
    referee::{self, Terms},
    store::{LegId, Recorder},
};

impl Director {
    pub(super) async fn play_ladder(
        self: &Arc<Self>,
        legs: &mut JoinSet<anyhow::Result<LegId>>,
    ) -> anyhow::Result<()> {
        let mut schedule = Schedule::new(&self.settings.bots, &self.plan);
        if self.plan.missing().count() > 1 {
            self.roster.call_the_roll(schedule.first_legs(), 2 * self.jobs).await?;
        }
        loop {
            while legs.len() < self.jobs
                && let Some(leg) = schedule.start_next()
            {
                legs.spawn(Arc::clone(self).play_leg(leg));
            }
            let Some(ended) = legs.join_next().await else { return Ok(()) };
            schedule.finish(ended??);
        }
    }

    async fn play_leg(self: Arc<Self>, id: LegId) -> anyhow::Result<LegId> {
        let of = &self.plan.matches[id.match_number as usize - 1];
        let links = try_join_all(of.bots.iter().map(|&bot| self.roster.fetch(bot, id))).await?;
        let terms = Terms::new(&self.settings, of, self.settings.tables, links.iter());
        let mut floor = Leg::new(of, id.leg, &self.settings.game, self.settings.seed(), terms.tables);
        let recorder = Recorder::new(&self.store, id, terms.tables);
        let departures = referee::play(&terms, &mut floor, stream::iter((0..).zip(links)), recorder).await?;
        self.see_off(of, id, departures).await?;
        Ok(id)
    }
}
