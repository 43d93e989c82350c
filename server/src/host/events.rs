//! Ring sessions and tournaments at set times. Each is a run of its own, in the host's `events/` folder.

use std::{
    collections::HashSet,
    sync::Arc,
    time::{Duration, SystemTime},
};

use felt_arena_referee::{
    plan::Plan,
    settings::{BotCommand, BotSettings, GameSettings, Settings, Start},
};
use felt_arena_runner::scheduler::{BotDidNotStart, HostedPlay, RunStorage};
use felt_arena_store::{
    RunFolder, RunReader, SharedReader, WriterThread, event_dir, layout::holds_a_run, remove_empty_run,
};
use tokio_util::sync::CancellationToken;

use super::{Host, Place, Returned, field::Entrant};
use crate::settings_file::ScheduledEvent;

/// How long after its time an event starts without those who are still on the ladder.
const LATEST_START: Duration = Duration::from_secs(10);

/// An event that is to come.
pub(super) struct Due {
    start: SystemTime,
    kind: Kind,
    is_open: bool,
}

enum Kind {
    New(Box<ScheduledEvent>),
    /// One that was in play when the host stopped, by its folder's name.
    Stopped(String, Box<Settings>),
}

impl Due {
    fn new(fixture: ScheduledEvent, now: SystemTime) -> Option<Self> {
        let start = match fixture.start {
            Start::After(wait) => now + wait,
            Start::At(time) if time >= now => time,
            Start::At(time) => next_after(time, fixture.every?, now),
        };
        Some(Self { start, kind: Kind::New(Box::new(fixture)), is_open: false })
    }

    fn name(&self) -> String {
        match &self.kind {
            Kind::New(fixture) => format!(
                "{}-{}",
                fixture.name,
                humantime::format_rfc3339_seconds(self.start).to_string().replace(':', "-")
            ),
            Kind::Stopped(name, _) => name.clone(),
        }
    }

    fn game(&self) -> &GameSettings {
        match &self.kind {
            Kind::New(fixture) => &fixture.game,
            Kind::Stopped(_, settings) => &settings.game,
        }
    }

    fn admits(&self, entrant: &Entrant, bot: &BotSettings) -> bool {
        // The older protocols cannot express stacks that carry over, and a bot that does not start would stop them all.
        entrant.is_there_for(self.game())
            && entrant.started_last_time
            && !matches!(bot.run, BotCommand::Adapted(_))
            && match &self.kind {
                Kind::New(fixture) => fixture.bots.as_ref().is_none_or(|names| {
                    names.iter().any(|name| *name == bot.name || Some(name) == bot.copy_of.as_ref())
                }),
                Kind::Stopped(_, settings) => settings
                    .bots
                    .iter()
                    .any(|was| (&was.name, &was.fingerprint) == (&bot.name, &bot.fingerprint)),
            }
    }
}

/// The first time after `now` that is a whole number of periods from `first`.
fn next_after(first: SystemTime, every: Duration, now: SystemTime) -> SystemTime {
    let into_period = now.duration_since(first).unwrap_or_default().as_millis() % every.as_millis();
    now + (every - Duration::from_millis(into_period as u64))
}

impl Host {
    /// Takes a file's events. One whose times are the same keeps its next start.
    pub(super) fn book(&mut self, fixtures: Vec<ScheduledEvent>) {
        let times = |fixture: &ScheduledEvent| (fixture.name.clone(), fixture.start, fixture.every);
        let mut before = Vec::new();
        for due in self.calendar.extract_if(.., |due| matches!(due.kind, Kind::New(_))) {
            if let Kind::New(fixture) = due.kind {
                before.push((times(&fixture), due.start));
            }
        }
        for fixture in fixtures {
            let kept = before.iter().find(|(same, _)| *same == times(&fixture)).map(|&(_, start)| start);
            // One that is held once is not held again for being read again.
            if !self
                .booked
                .insert(fixture.name.clone(), fixture.start)
                .is_some_and(|start| start == fixture.start && fixture.every.is_none())
                || kept.is_some()
            {
                self.calendar.extend(
                    Due::new(fixture, SystemTime::now())
                        .map(|due| Due { start: kept.unwrap_or(due.start), ..due }),
                );
            }
        }
    }

    /// Gives the players of events that were stopped the grace to come back.
    pub(super) fn recall_events(&mut self) {
        let start = SystemTime::now() + self.terms().grace;
        for name in self.run.events() {
            match RunReader::open(&event_dir(&self.folder.dir, &name)) {
                Ok(run) if run.finished => {}
                Ok(run) => self.calendar.push(Due {
                    start,
                    kind: Kind::Stopped(name, Box::new(run.settings)),
                    is_open: false,
                }),
                Err(error) => tracing::warn!(event = name, "an event cannot go on: {error}"),
            }
        }
    }

    /// Starts the events that are due, and returns the bots that are registered for the next, and so kept off the ladder.
    pub(super) fn hold_events(&mut self) -> HashSet<String> {
        let (now, mut registered) = (SystemTime::now(), HashSet::new());
        for mut due in std::mem::take(&mut self.calendar) {
            let opens =
                if let Kind::New(fixture) = &due.kind { due.start - fixture.registration } else { now };
            if now < opens {
                self.calendar.push(due);
                continue;
            }
            if !std::mem::replace(&mut due.is_open, true) {
                tracing::info!(event = due.name(), "registration is open");
            }
            let field = self.field_of(&due);
            let is_free = |bot: &&BotSettings| self.field.entrants[&bot.name].idle().is_some();
            let free: Vec<BotSettings> = field.iter().filter(is_free).cloned().collect();
            let all_are_back =
                matches!(&due.kind, Kind::Stopped(_, settings) if settings.bots.len() == free.len());
            // Whoever is still finishing its hands on the ladder is waited for, a little.
            let is_finishing = field.iter().any(|bot| self.field.entrants[&bot.name].is_nearly_free());
            if all_are_back || now >= due.start + if is_finishing { LATEST_START } else { Duration::ZERO } {
                let name = due.name();
                self.start_event(&due, &name, free).unwrap_or_else(|error| {
                    tracing::warn!(event = name, "an event is called off: {error:#}")
                });
                if let Kind::New(fixture) = due.kind
                    && let Some(every) = fixture.every
                {
                    self.calendar.push(Due {
                        start: next_after(due.start, every, now),
                        kind: Kind::New(fixture),
                        is_open: false,
                    });
                }
                continue;
            }
            // A bot of which many can be launched goes on playing.
            for bot in field.into_iter().filter(|bot| bot.max_instances == Some(1)) {
                self.field.entrants[&bot.name].cut.iter().for_each(|cut| cut.cancel());
                registered.insert(bot.name);
            }
            self.calendar.push(due);
        }
        registered
    }

    /// Where owners are kept apart, each has one bot in a new event: its first by name.
    fn field_of(&self, due: &Due) -> Vec<BotSettings> {
        let admitted = self
            .field
            .entrants
            .values()
            .map(|entrant| (entrant, self.field.settings_of(entrant)))
            .filter(|(entrant, bot)| due.admits(entrant, bot));
        let (mut owners, is_open_to_all) = (
            HashSet::new(),
            !self.keeps_owners_apart(due.game().seats) || matches!(due.kind, Kind::Stopped(..)),
        );
        admitted
            .filter(|(_, bot)| is_open_to_all || owners.insert(bot.owner()))
            .map(|(_, bot)| bot.clone())
            .collect()
    }

    fn start_event(&mut self, due: &Due, name: &str, field: Vec<BotSettings>) -> anyhow::Result<()> {
        let dir = event_dir(&self.folder.dir, name);
        let settings = match &due.kind {
            Kind::New(_) if field.len() < 2 => anyhow::bail!("it needs 2 entrants, and has {}", field.len()),
            Kind::New(fixture) if self.in_session.contains(&fixture.name) => {
                anyhow::bail!("the last one is still being played")
            }
            Kind::New(_) if holds_a_run(&dir) => anyhow::bail!("it has been held already"),
            Kind::New(fixture) => fixture.settings(field.clone())?,
            Kind::Stopped(_, settings) => {
                // Whoever is not back is absent, as a remote bot that has not come is.
                let as_now = |was: &BotSettings| {
                    field
                        .iter()
                        .find(|bot| bot.name == was.name)
                        .cloned()
                        .unwrap_or(BotSettings { run: BotCommand::Remote, ..was.clone() })
                };
                Settings { bots: settings.bots.iter().map(as_now).collect(), ..(**settings).clone() }
            }
        };
        let folder = RunFolder::claim(Some(&dir))?;
        let earlier = if folder.is_new { Vec::new() } else { RunReader::open(&dir)?.stored_matches()? };
        let (plan, settings) = (Plan::new(&settings, &earlier), Arc::new(settings));
        let (writer, store) = WriterThread::start(&dir, &settings, &plan)?;
        let booking = HostedPlay {
            settings: Arc::clone(&settings),
            plan,
            launch: Arc::clone(&self.launch),
            storage: RunStorage {
                store: store.clone(),
                reader: SharedReader::new(RunReader::open(&dir)?),
                logs: folder.logs(1),
            },
            stop_dealing: CancellationToken::new(),
        };

        tracing::info!(
            event = name,
            entrants = field.len(),
            seed_hash = settings.seed_hash(),
            "an event begins"
        );
        let bots: Vec<usize> =
            (0..settings.bots.len()).filter(|&bot| field.contains(&settings.bots[bot])).collect();
        let links = bots
            .iter()
            .filter_map(|&bot| Some((bot, self.field.send_off(&settings.bots[bot].name, None)?)))
            .collect();
        let (launcher, metrics, name) = (Arc::clone(&self.launcher), self.metrics.clone(), name.to_owned());
        let fixture = if let Kind::New(fixture) = &due.kind { fixture.name.clone() } else { name.clone() };
        self.in_session.insert(fixture.clone());
        let place = Place::Event(fixture);
        self.tables.spawn(async move {
            let ((outcome, links), hands) = (booking.play(&launcher, links).await, store.hands());
            drop(store);
            tokio::task::spawn_blocking(|| writer.close()).await??;
            let mut no_show = None;
            match outcome {
                Ok(()) => {
                    metrics.events.inc();
                    tracing::info!(event = name, seed = settings.seed, "an event is finished");
                }
                Err(error) => {
                    tracing::warn!(event = name, "an event is called off: {error:#}");
                    no_show = error.downcast_ref().map(|no_show: &BotDidNotStart| no_show.bot);
                    if hands == 0 && folder.is_new {
                        remove_empty_run(&folder.dir);
                    }
                }
            }
            Ok(Returned { settings, bots, links, forfeited: Vec::new(), no_show, place })
        });
        Ok(())
    }
}
