//! Plays a format in which one referee has the whole field, as in ring games and tournaments.

use std::time::{Duration, SystemTime};

use felt_arena_referee::{
    formats::Job,
    plan::{LegId, TournamentRef},
    settings::{EventSettings, Start},
};
use felt_arena_text::quoted;
use futures_util::{StreamExt, stream::FuturesUnordered};
use tokio::time::{Instant, sleep_until, timeout_at};

use super::Scheduler;
use crate::grpc::Link;

/// Remote bots get this long to reconnect to an event that has begun.
const RECONNECT_TIME: Duration = Duration::from_secs(60);

impl Scheduler {
    /// Plays the jobs one after another.
    pub(super) async fn play_in_sequence(&self) -> anyhow::Result<()> {
        if self.plan.missing().next().is_none() {
            return Ok(());
        }
        self.start_bots_of_later_events().await?;
        for (match_plan, leg) in Job::starts_in(&self.settings, &self.plan.matches) {
            if self.plan.has(match_plan.leg(leg)) {
                // The tickets to an event are read from the store.
                self.storage.store.flush().await?;
                let job = Job::new(&self.settings, match_plan, leg, &*self.storage.reader.lock())?;
                self.wait_and_play(&job).await?;
            }
        }
        Ok(())
    }

    /// Starts every launched bot once if any event begins later, so that a broken bot stops the run now.
    async fn start_bots_of_later_events(&self) -> anyhow::Result<()> {
        let Some(TournamentRef { all, event: first, .. }) = TournamentRef::find(&self.settings, 1) else {
            return Ok(());
        };
        if all.events.len() == 1 && first.start.is_none() {
            return Ok(());
        }
        let first_leg = |bot: usize| {
            let event = all.events.iter().position(|event| event.bots.contains(&bot))?;
            Some((bot, LegId { match_number: event as u32 * all.repeat + 1, leg: 1 }))
        };
        let launched = (0..self.settings.bots.len()).filter(|&bot| !self.settings.bots[bot].is_remote());
        let first_legs = launched.filter_map(first_leg).filter(|&(_, leg)| self.plan.has(leg));
        self.bots.start_each_once(first_legs.collect(), 2 * self.parallel_jobs).await
    }

    /// Waits for the job's start and for its bots, and plays it.
    async fn wait_and_play(&self, job: &Job<'_>) -> anyhow::Result<()> {
        let stored = self.storage.reader.stored_play(job)?;
        let has_begun = stored.tables.is_some();
        let event =
            TournamentRef::find(&self.settings, job.match_plan.number).map(|tournament| tournament.event);
        // Play does not wait for a remote bot that is late, nor for any once a start is set.
        let is_optional = |&(_, bot): &(u32, usize)| {
            let bot = &self.settings.bots[bot];
            bot.is_late_remote() || (bot.is_remote() && event.is_some_and(|event| event.start.is_some()))
        };
        let (optional, required): (Vec<_>, Vec<_>) =
            self.needed_players(job, &stored).into_iter().partition(is_optional);
        if optional.is_empty() && required.is_empty() {
            return Ok(());
        }
        let mut late_links: FuturesUnordered<_> = optional
            .into_iter()
            .map(|(player, bot)| self.wait_for_remote(player, bot, job.first_leg))
            .collect();

        let (wait, registration) = match event {
            Some(_) if has_begun => (RECONNECT_TIME, RECONNECT_TIME),
            Some(event) => (announce_start(event), event.registration),
            None => (Duration::ZERO, Duration::ZERO),
        };
        let start = Instant::now() + wait;
        sleep_until(start.checked_sub(registration).unwrap_or_else(Instant::now)).await;
        let mut links = self.bots.fetch_all(required, job.first_leg, 4 * self.parallel_jobs).await?;
        while let Ok(Some(link)) = timeout_at(start, late_links.next()).await {
            links.push(link);
        }
        // An event that is resumed waits only until all are back.
        if !has_begun {
            sleep_until(start).await;
        }
        self.play_job(job, stored, links, late_links.boxed(), None).await
    }

    /// Waits for a remote bot. Its bad hello must not stop everyone's event, so it may try again.
    async fn wait_for_remote(&self, player: u32, bot: usize, leg: LegId) -> (u32, Link) {
        loop {
            match self.bots.fetch(bot, leg).await {
                Ok(link) => return (player, link),
                Err(error) => tracing::warn!("{error:#}"),
            }
        }
    }
}

/// Returns how long it is until the event starts, and says so if that is not now.
fn announce_start(event: &EventSettings) -> Duration {
    let wait = match event.start {
        None => Duration::ZERO,
        Some(Start::After(wait)) => wait,
        Some(Start::At(time)) => time.duration_since(SystemTime::now()).unwrap_or_default(),
    };
    if !wait.is_zero() {
        let rounded = |wait: Duration| {
            humantime::format_duration(Duration::from_secs(wait.as_secs_f64().round() as u64))
        };
        let opens = rounded(wait.saturating_sub(event.registration));
        tracing::info!("{} starts in {}. Registration opens in {opens}.", quoted(&event.name), rounded(wait));
    }
    wait
}
