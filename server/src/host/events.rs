//! Registers bots for ring games and tournaments, and starts those. Each is a run of its own, in `events/`.

use std::time::{Duration, SystemTime};
use std::{collections::HashSet, sync::Arc};

use anyhow::ensure;
use felt_arena_referee::plan::Plan;
use felt_arena_referee::settings::{BotCommand, BotSettings, Settings};
use felt_arena_runner::scheduler::{HostedPlay, RunStorage};
use felt_arena_store::layout::holds_a_run;
use felt_arena_store::{RunFolder, RunReader, SharedReader, WriterThread, event_dir, remove_empty_run};
use itertools::Itertools;

use super::event_schedule::{EventSource, UpcomingEvent};
use super::{Host, roster::is_same_version};

/// An event waits this long after its time for the bots that are still finishing their hands on the ladder.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

impl Host {
    /// Starts the events whose time has come. Returns the bots that are registered for others, and skip the ladder.
    pub(super) fn start_due_events(&mut self) -> HashSet<String> {
        let now = SystemTime::now();
        let mut registered = HashSet::new();
        for mut event in std::mem::take(&mut self.schedule.upcoming) {
            if event.scheduled().is_none_or(|scheduled| now >= event.start - scheduled.registration) {
                if !std::mem::replace(&mut event.is_registration_open, true) {
                    tracing::info!(event = event.name, "registration is open");
                }
                let eligible = self.eligible_bots(&event);
                if let Some(bots) = self.starters(&event, &eligible, now) {
                    if let Err(error) = self.start_event(&event, bots) {
                        tracing::warn!(event = event.name, "an event is called off: {error:#}");
                    }
                    self.schedule.add_next(event, now);
                    continue;
                }
                // A bot of which many instances can be launched goes on playing on the ladder.
                for bot in eligible.into_iter().filter(|bot| bot.max_instances == Some(1)) {
                    if let Some(stop_dealing) = &self.roster.entrants[&bot.name].stop_dealing {
                        stop_dealing.cancel();
                    }
                    registered.insert(bot.name);
                }
            }
            self.schedule.upcoming.push(event);
        }
        registered
    }

    /// Returns the bots that may play in an event. Where owners are kept apart, each has only its first bot by name.
    fn eligible_bots(&self, event: &UpcomingEvent) -> Vec<BotSettings> {
        let available_for = |game| {
            // A bot that does not start would stop them all.
            let starting = self.roster.entrants.values().filter(|entrant| !entrant.failed_to_start);
            let available = starting.filter(move |entrant| entrant.is_available_for(game));
            let bots = available.map(|entrant| self.roster.settings.bots[entrant.bot].clone());
            // The protocols of other arenas cannot express stacks that carry over.
            bots.filter(|bot| !matches!(bot.run, BotCommand::Adapted(_)))
        };
        match &event.source {
            EventSource::Scheduled(event) => {
                let is_listed = |name: &String| event.bots.as_ref().is_none_or(|names| names.contains(name));
                let listed = available_for(&event.game)
                    .filter(|bot| is_listed(&bot.name) || bot.copy_of.as_ref().is_some_and(is_listed));
                let mut owners = HashSet::new();
                let owners_may_meet = !self.roster.keeps_owners_apart(&event.game);
                listed.filter(|bot| owners_may_meet || owners.insert(bot.owner().to_owned())).collect()
            }
            EventSource::Interrupted(stored) => available_for(&stored.game)
                .filter(|bot| stored.bots.iter().any(|player| is_same_version(player, bot)))
                .collect(),
        }
    }

    /// Returns those of the eligible bots with which an event starts now, or `None` if it is still to wait.
    fn starters(
        &self,
        event: &UpcomingEvent,
        eligible: &[BotSettings],
        now: SystemTime,
    ) -> Option<Vec<BotSettings>> {
        let entrant = |bot: &BotSettings| &self.roster.entrants[&bot.name];
        let free = eligible.iter().filter(|bot| entrant(bot).idle_time().is_some()).cloned().collect_vec();
        let are_all_back =
            matches!(&event.source, EventSource::Interrupted(stored) if stored.bots.len() == free.len());
        let is_any_finishing = eligible.iter().any(|bot| entrant(bot).is_nearly_free());
        let start = if is_any_finishing { event.start + LONGEST_WAIT } else { event.start };
        (are_all_back || now >= start).then_some(free)
    }

    fn start_event(&mut self, event: &UpcomingEvent, starters: Vec<BotSettings>) -> anyhow::Result<()> {
        let name = event.name.clone();
        let name_in_file = event.scheduled().map_or(&name, |scheduled| &scheduled.name).clone();
        let dir = event_dir(&self.folder.dir, &name);
        let settings = Arc::new(match &event.source {
            EventSource::Scheduled(scheduled) => {
                ensure!(starters.len() >= 2, "it needs 2 entrants, and has {}", starters.len());
                let is_in_play = self.in_play.values().any(|play| play.event.as_ref() == Some(&name_in_file));
                ensure!(!is_in_play, "the last one is still being played");
                ensure!(!holds_a_run(&dir), "it has been held already");
                scheduled.settings(starters.clone())?
            }
            EventSource::Interrupted(stored) => {
                // A player that is not back is absent, as a remote bot that has not connected is.
                let current = |player: &BotSettings| match starters.iter().find(|bot| bot.name == player.name)
                {
                    Some(bot) => bot.clone(),
                    None => BotSettings { run: BotCommand::Remote, ..player.clone() },
                };
                Settings { bots: stored.bots.iter().map(current).collect(), ..*stored.clone() }
            }
        });
        let folder = RunFolder::claim(Some(&dir))?;
        let stored = if folder.is_new { Vec::new() } else { RunReader::open(&dir)?.stored_matches()? };
        let plan = Plan::new(&settings, &stored);
        let (writer, store) = WriterThread::start(&dir, &settings, &plan)?;
        let reader = SharedReader::new(RunReader::open(&dir)?);
        let storage = RunStorage { store: store.clone(), reader, logs: folder.logs(1) };

        let seed = settings.seed.clone();
        let seed_hash = settings.seed_hash();
        tracing::info!(event = name, entrants = starters.len(), seed_hash, "an event begins");
        let bots = settings.bots.iter().positions(|bot| starters.contains(bot)).collect();
        let launch = Arc::clone(&self.launch);
        let play = HostedPlay { settings, launch, plan, storage, stop_dealing: Default::default() };
        let metrics = self.metrics.clone();
        self.start_play(play, bots, Some(name_in_file), move |result| async move {
            let is_empty = store.hands() == 0 && folder.is_new;
            drop(store);
            tokio::task::spawn_blocking(|| writer.close()).await??;
            if let Err(error) = result {
                tracing::warn!(event = name, "an event is called off: {error:#}");
                if is_empty {
                    remove_empty_run(&folder.dir);
                }
            } else {
                metrics.events.inc();
                tracing::info!(event = name, seed, "an event is finished");
            }
            // A forfeit in an event keeps no bot off the ladder.
            Ok(Vec::new())
        });
        Ok(())
    }
}
