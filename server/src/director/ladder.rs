//! A ladder: its legs, several at once.

use std::sync::Arc;

use futures_util::{future::try_join_all, stream};

use super::{Director, Tasks, schedule::Schedule};
use crate::{
    config::Command,
    formats::{Cut, Stint},
    plan::LegId,
    transport::Lane,
};

impl Director {
    pub(super) async fn play_ladder(
        self: &Arc<Self>,
        legs: &mut Tasks,
        lanes: &mut Vec<Lane>,
    ) -> anyhow::Result<()> {
        let mut schedule = Schedule::new(&self.settings.bots, &self.plan, |bot| self.is_catching_up(bot));
        if self.plan.missing().count() > 1 {
            self.roster.call_the_roll(schedule.first_legs(), 2 * self.jobs).await?;
        }
        let mut free = Vec::new();
        loop {
            while legs.len() < self.jobs
                && let Some(leg) = schedule.start_next()
            {
                let (director, lane) = (Arc::clone(self), free.pop().unwrap_or(lanes.len()));
                if lane == lanes.len() {
                    lanes.push(Lane::open().await?);
                }
                let played = async move { director.play_leg(leg, None).await.map(|()| Some((leg, lane))) };
                legs.spawn_on(played, &lanes[lane].handle);
            }
            let Some((leg, lane)) = legs.join_next().await.transpose()?.transpose()?.flatten() else {
                return Ok(());
            };
            schedule.finish(leg);
            free.push(lane);
        }
    }

    pub(super) async fn play_leg(self: Arc<Self>, id: LegId, cut: Option<Cut>) -> anyhow::Result<()> {
        let of = self.plan.match_of(id);
        let mut stint = Stint::new(&self.settings, of, id.leg, &self.shelf.run())?;
        stint.cut = cut;
        if let Some(share) = &self.plan.share {
            stint.range = share[&id].clone();
        }
        let tape = stint.tape(&self.shelf)?;
        let fetch = async |(player, bot)| anyhow::Ok((player, self.roster.fetch(bot, id).await?));
        // A remote bot is not troubled for a leg that cannot start.
        let (remote, launched): (Vec<_>, Vec<_>) = self
            .attendance(&stint, &tape)
            .into_iter()
            .partition(|&(_, bot)| self.settings.bots[bot].run == Command::Remote);
        let mut links = try_join_all(launched.into_iter().map(fetch)).await?;
        links.extend(try_join_all(remote.into_iter().map(fetch)).await?);
        if !links.is_empty() {
            self.referee(&stint, tape, links, stream::empty()).await?;
        }
        Ok(())
    }
}
