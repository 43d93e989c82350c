//! Plays a format whose hands are independent, as a ladder's are: each leg is a job, and several are played at once.

use std::sync::Arc;

use felt_arena_referee::{formats::Job, plan::LegId};
use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;

use super::{Scheduler, leg_queue::LegQueue};
use crate::referee_thread::RefereeThreads;

impl Scheduler {
    /// Plays the legs that the store lacks, each on a referee thread.
    pub(super) async fn play_in_parallel(
        self: &Arc<Self>,
        threads: &mut RefereeThreads,
    ) -> anyhow::Result<()> {
        let mut queue = LegQueue::new(&self.settings.bots, &self.plan, |bot| self.must_relearn(bot));
        if self.plan.missing().count() > 1 {
            self.bots.start_each_once(queue.first_legs(), 2 * self.parallel_jobs).await?;
        }
        loop {
            while threads.busy() < self.parallel_jobs
                && let Some(leg) = queue.start_next()
            {
                let scheduler = Arc::clone(self);
                let play = async move {
                    scheduler.play_leg(&scheduler.leg_job(leg)?, None).await.map(|()| Some(leg))
                };
                threads.spawn(play).await?;
            }
            let Some(leg) = threads.join_next().await? else { return Ok(()) };
            queue.finish(leg);
        }
    }

    /// Returns the job of a leg, or of the part of it that falls to this shard.
    pub(super) fn leg_job(&self, leg: LegId) -> anyhow::Result<Job<'_>> {
        let mut job =
            Job::new(&self.settings, self.plan.match_of(leg), leg.leg, &*self.storage.reader.lock())?;
        if let Some(shard) = &self.plan.shard {
            job.range = shard[&leg].clone();
        }
        Ok(job)
    }

    /// Finds the leg's bots and plays it.
    pub(super) async fn play_leg(
        &self,
        job: &Job<'_>,
        stop_dealing: Option<&CancellationToken>,
    ) -> anyhow::Result<()> {
        let stored = self.storage.reader.stored_play(job)?;
        let links = self.bots.fetch_all(self.needed_players(job, &stored), job.first_leg, usize::MAX).await?;
        if links.is_empty() {
            return Ok(());
        }
        self.play_job(job, stored, links, stream::empty().boxed(), stop_dealing).await
    }
}
