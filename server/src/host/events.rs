//! Registers bots for events, and starts those. Each is a run of its own, in `events/`.

use std::time::{Duration, SystemTime};
use std::{collections::HashSet, sync::Arc, thread};

use anyhow::ensure;
use felt_arena_referee::settings::{BotCommand, BotSettings, Settings};
use felt_arena_runner::scheduler::HostedExtent;
use felt_arena_store::{event_dir, layout::holds_a_run, remove_empty_run};
use felt_arena_text::quoted;
use itertools::Itertools;

use super::event_schedule::{EventSource, UpcomingEvent, name_in_file};
use super::side_runs::{RunWriting, open_run};
use super::{Host, contest_updates::record_winners, event_entrants::EventEntrants, play::PlayKind};
use crate::contest::{CalledOff, Upcoming, time_text};

/// An event waits this long after its time for the bots that are still finishing their hands on the ladder.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

impl Host {
    /// Starts the events whose time has come. Returns the bots that are registered for others, and skip the ladder.
    pub(super) fn start_due_events(&mut self) -> anyhow::Result<HashSet<String>> {
        let now = SystemTime::now();
        let mut registered = HashSet::new();
        for mut event in std::mem::take(&mut self.schedule.upcoming) {
            if event.scheduled().is_none_or(|scheduled| now >= event.start - scheduled.registration) {
                if !std::mem::replace(&mut event.is_registration_open, true) {
                    tracing::info!(event = event.name, "registration is open");
                }
                let entrants = self.entrants_of(&event);
                if let Some(bots) = self.starters(&event, &entrants.eligible, now) {
                    log_those_left_out(&event, &entrants, &bots);
                    if let Err(error) = self.start_event(&event, bots) {
                        self.contest.call_off(event.called_off(format!("{error:#}")))?;
                    }
                    self.schedule.add_next(event, now);
                    continue;
                }
                // A bot of which many instances can be launched goes on playing on the ladder.
                for bot in entrants.eligible.into_iter().filter(|bot| bot.max_instances == Some(1)) {
                    if let Some(stop_dealing) = &self.entrants.by_name[&bot.name].stop_dealing {
                        stop_dealing.cancel();
                    }
                    registered.insert(bot.name);
                }
            }
            self.schedule.upcoming.push(event);
        }
        Ok(registered)
    }

    /// Returns the events to come, the next first, as the pages show them.
    pub(super) fn announcements(&self) -> anyhow::Result<Vec<Upcoming>> {
        let terms = self.contest.terms()?;
        let teams = self.contest.teams()?.len();
        let announce = |event: &UpcomingEvent| {
            let scheduled = event.scheduled()?;
            let entrants = self.entrants_of(event).eligible.into_iter().map(|bot| bot.name).collect_vec();
            // Any team of the roster may still hand in.
            let most_bots =
                scheduled.bots.as_ref().map_or(teams + terms.house_bots.len(), Vec::len).max(entrants.len());
            let longest = scheduled.longest_time(most_bots, self.parallel_jobs);
            Some(Upcoming {
                name: event.name.clone(),
                event: scheduled.name.clone(),
                format: scheduled.format_name().to_owned(),
                start: event.start,
                registration_opens: event.start - scheduled.registration,
                repeats: scheduled.every.is_some(),
                longest_seconds: longest.map(|time| time.as_secs_f64().ceil() as u64),
                entrants,
            })
        };
        Ok(self.schedule.upcoming.iter().filter_map(announce).sorted_by_key(|event| event.start).collect())
    }

    /// Tells the host beforehand how long each event that is a ladder can take.
    pub(super) fn log_longest_times(&self) -> anyhow::Result<()> {
        for ladder in self.announcements()?.into_iter().filter(|event| event.format == "ladder") {
            let longest = ladder.longest_text();
            let name = ladder.name;
            let start = time_text(ladder.start);
            match longest {
                Some(longest) => tracing::info!(
                    event = name,
                    start,
                    "in this ladder the bots can think for {longest} at most"
                ),
                None => tracing::warn!(
                    event = name,
                    start,
                    "this ladder has no `time_budget`, so a slow bot can make it last for days"
                ),
            }
        }
        Ok(())
    }

    /// Returns those of the eligible bots with which an event starts now, or `None` if it is still to wait.
    fn starters(
        &self,
        event: &UpcomingEvent,
        eligible: &[BotSettings],
        now: SystemTime,
    ) -> Option<Vec<BotSettings>> {
        let entrant = |bot: &BotSettings| &self.entrants.by_name[&bot.name];
        let free = eligible.iter().filter(|bot| entrant(bot).idle_time().is_some()).cloned().collect_vec();
        let are_all_back =
            matches!(&event.source, EventSource::Interrupted(stored) if stored.bots.len() == free.len());
        if event.is_ladder() {
            // A hand-in that came in time plays, however long the queue is, and a busy bot is waited for.
            let is_due = self.reviewed_until > event.start && free.len() == eligible.len();
            return (are_all_back || is_due).then_some(free);
        }
        let is_any_finishing = eligible.iter().any(|bot| entrant(bot).is_nearly_free());
        let start = if is_any_finishing { event.start + LONGEST_WAIT } else { event.start };
        (are_all_back || now >= start).then_some(free)
    }

    /// Returns the settings with which an interrupted event goes on.
    fn resumed_settings(
        &self,
        event: &UpcomingEvent,
        stored: &Settings,
        starters: &[BotSettings],
    ) -> anyhow::Result<Settings> {
        let current = |player: &BotSettings| match starters.iter().find(|bot| bot.name == player.name) {
            Some(bot) => Ok(bot.clone()),
            // A snapshot stays as it is, whatever its team has handed in since.
            None if self.contest.is_handed_in(player) && player.dir.is_dir() => Ok(player.clone()),
            None => {
                let name = quoted(&player.name);
                ensure!(
                    !event.is_ladder(),
                    "{name} is no longer as it was; put it back, and start the host again"
                );
                // A player that is not back is absent, as a remote bot that has not connected is.
                Ok(BotSettings { run: BotCommand::Remote, ..player.clone() })
            }
        };
        Ok(Settings { bots: stored.bots.iter().map(current).try_collect()?, ..stored.clone() })
    }

    fn start_event(&mut self, event: &UpcomingEvent, starters: Vec<BotSettings>) -> anyhow::Result<()> {
        let name = event.name.clone();
        let kind = PlayKind::Event { name: name_in_file(&name).to_owned(), is_ladder: event.is_ladder() };
        let dir = event_dir(&self.folder.dir, &name);
        let settings = match &event.source {
            EventSource::Scheduled(scheduled) => {
                ensure!(starters.len() >= 2, "it needs 2 entrants, and has {}", starters.len());
                ensure!(
                    self.in_play.values().all(|play| play.kind != kind),
                    "the last one is still being played"
                );
                ensure!(!holds_a_run(&dir), "it has been held already");
                scheduled.settings(starters.clone())?
            }
            EventSource::Interrupted(stored) => self.resumed_settings(event, stored, &starters)?,
        };
        let seed = settings.seed.clone();
        let seed_hash = settings.seed_hash();
        let bots = settings.bots.iter().positions(|bot| starters.contains(bot)).collect();
        let extent = HostedExtent::Event { parallel_jobs: self.parallel_jobs };
        let (RunWriting { folder, writer }, play) =
            open_run(&dir, settings, Arc::clone(&self.launch), extent)?;
        tracing::info!(event = name, entrants = starters.len(), seed_hash, "an event begins");

        let store = play.storage.store.clone();
        let metrics = self.metrics.clone();
        let contest = Arc::clone(&self.contest);
        let called_off = event.called_off(String::new());
        self.start_play(play, bots, kind, move |result| async move {
            let is_empty = store.hands() == 0 && folder.is_new;
            drop(store);
            tokio::task::spawn_blocking(|| writer.close()).await??;
            if let Err(error) = result {
                contest.call_off(CalledOff { reason: format!("{error:#}"), ..called_off })?;
                if is_empty {
                    remove_empty_run(&folder.dir);
                }
            } else {
                metrics.events.inc();
                tracing::info!(event = name, seed, "an event is finished");
                thread::spawn(move || record_winners(&contest, &[name]));
            }
            // A forfeit in an event keeps no bot off the ladder.
            Ok(Vec::new())
        });
        Ok(())
    }
}

fn log_those_left_out(event: &UpcomingEvent, entrants: &EventEntrants, starters: &[BotSettings]) {
    let busy = entrants.eligible.iter().filter(|bot| !starters.contains(bot));
    let busy = busy.map(|bot| (&bot.name, "it is still in another match"));
    for (bot, reason) in entrants.left_out.iter().map(|(name, reason)| (name, *reason)).chain(busy) {
        tracing::warn!(event = event.name, bot, "a bot is left out of an event: {reason}");
    }
}
