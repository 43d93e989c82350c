//! The events that a host is to hold, and when.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use felt_arena_referee::settings::{FormatSettings, Settings, Start};
use felt_arena_store::{RunReader, event_dir};

use crate::contest::{CalledOff, Contest};
use crate::settings_file::ScheduledEvent;

/// If the host was not running at the start of an event that is held once, the event may start up to this much late.
const LATEST_START: Duration = Duration::from_secs(24 * 3600);
/// The name of an event's folder ends with a hyphen and its start, in this many characters.
const SUFFIX_CHARS: usize = 21;

/// An `EventSchedule` has the next start of each event.
#[derive(Default)]
pub(super) struct EventSchedule {
    pub upcoming: Vec<UpcomingEvent>,
    /// The `start` that each event had when the file was last read, by the event's name.
    starts_as_read: HashMap<String, Start>,
}

/// An `UpcomingEvent` is one start of an event.
pub(super) struct UpcomingEvent {
    /// The name of its folder, which is the event's name and the start that was planned.
    pub name: String,
    pub start: SystemTime,
    pub source: EventSource,
    pub is_registration_open: bool,
}

/// An `EventSource` says where an upcoming event gets its settings.
pub(super) enum EventSource {
    Scheduled(Box<ScheduledEvent>),
    /// The event was in play when the host stopped, and goes on with its stored settings.
    Interrupted(Box<Settings>),
}

impl UpcomingEvent {
    /// Returns the event as the file has it, unless this one was interrupted.
    pub fn scheduled(&self) -> Option<&ScheduledEvent> {
        if let EventSource::Scheduled(event) = &self.source { Some(event) } else { None }
    }

    pub fn is_ladder(&self) -> bool {
        match &self.source {
            EventSource::Scheduled(event) => event.is_ladder(),
            EventSource::Interrupted(stored) => stored.format == FormatSettings::Ladder,
        }
    }

    pub fn called_off(&self, reason: String) -> CalledOff {
        CalledOff {
            name: self.name.clone(),
            event: name_in_file(&self.name).to_owned(),
            start: self.start,
            reason,
        }
    }
}

impl EventSchedule {
    /// Takes a file's events in place of the last file's. One whose times are the same keeps its next start. `held` has
    /// the names of the folders of the host's events.
    pub fn apply_file(
        &mut self,
        events: Vec<ScheduledEvent>,
        held: &[String],
        contest: &Contest,
    ) -> anyhow::Result<()> {
        let now = SystemTime::now();
        let called_off = contest.called_off()?;
        let is_settled =
            |name: &String| held.contains(name) || called_off.iter().any(|event| event.name == *name);
        let mut previous: Vec<_> = self.upcoming.extract_if(.., |old| old.scheduled().is_some()).collect();
        for event in events {
            let is_same = |old: &ScheduledEvent| {
                old.name == event.name && old.start == event.start && old.every == event.every
            };
            let kept = previous.extract_if(.., |old| old.scheduled().is_some_and(is_same)).next();
            let last_read = self.starts_as_read.insert(event.name.clone(), event.start);
            if let Some(kept) = kept {
                self.upcoming.push(UpcomingEvent { source: EventSource::Scheduled(event.into()), ..kept });
                continue;
            }
            // An event that is held once is not held again because the file is read again, or the host restarted.
            let was_held = last_read.map_or_else(
                || held.iter().any(|name| name_in_file(name) == event.name),
                |start| start == event.start,
            );
            match (event.start, event.every) {
                (Start::After(_), None) if was_held => {}
                (Start::After(wait), _) => self.add_scheduled(event.into(), now + wait),
                (Start::At(time), None) if is_settled(&folder_name(&event, time)) => {}
                (Start::At(time), _) if time >= now => self.add_scheduled(event.into(), time),
                (Start::At(time), Some(every)) => {
                    self.add_scheduled(event.into(), next_after(time, every, now))
                }
                (Start::At(time), None) => self.add_missed(event, time, contest)?,
            }
        }
        // The stored announcements show which starts of repeated events were missed while the host was stopped.
        for missed in contest.upcoming()?.into_iter().filter(|event| event.repeats && event.start < now) {
            if !is_settled(&missed.name) && self.upcoming.iter().all(|event| event.name != missed.name) {
                let reason = "the host was not running at its start".to_owned();
                contest.call_off(CalledOff {
                    name: missed.name,
                    event: missed.event,
                    start: missed.start,
                    reason,
                })?;
            }
        }
        Ok(())
    }

    fn add_missed(
        &mut self,
        event: ScheduledEvent,
        start: SystemTime,
        contest: &Contest,
    ) -> anyhow::Result<()> {
        let name = folder_name(&event, start);
        let now = SystemTime::now();
        if start + LATEST_START < now {
            let reason = "its start was missed by more than a day; give it a new `start`".to_owned();
            return contest.call_off(CalledOff { name, event: event.name, start, reason });
        }
        tracing::warn!(event = name, "an event has missed its start, and is held late");
        // Remote bots need some time to connect again, and a ladder has none.
        let wait = if event.is_ladder() { Duration::ZERO } else { event.registration };
        self.add(name, now + wait, EventSource::Scheduled(event.into()));
        Ok(())
    }

    /// Adds the start that follows one which has come, if the event repeats.
    pub fn add_next(&mut self, past: UpcomingEvent, now: SystemTime) {
        if let EventSource::Scheduled(event) = past.source
            && let Some(every) = event.every
        {
            self.add_scheduled(event, next_after(past.start, every, now));
        }
    }

    /// Adds the host's events that are unfinished, whose players have the time `grace` to come back.
    pub fn add_interrupted(&mut self, ladder: &RunReader, grace: Duration) {
        let start = SystemTime::now() + grace;
        for name in ladder.events() {
            match RunReader::open(&event_dir(&ladder.dir, &name)) {
                Ok(run) if run.finished => {}
                Ok(run) => self.add(name, start, EventSource::Interrupted(run.settings.into())),
                Err(error) => tracing::warn!(event = name, "an event cannot go on: {error}"),
            }
        }
    }

    fn add_scheduled(&mut self, event: Box<ScheduledEvent>, start: SystemTime) {
        self.add(folder_name(&event, start), start, EventSource::Scheduled(event));
    }

    fn add(&mut self, name: String, start: SystemTime, source: EventSource) {
        self.upcoming.push(UpcomingEvent { name, start, source, is_registration_open: false });
    }
}

fn folder_name(event: &ScheduledEvent, start: SystemTime) -> String {
    format!("{}-{}", event.name, humantime::format_rfc3339_seconds(start)).replace(':', "-")
}

/// Returns the name that the event of a folder has in the file.
pub(super) fn name_in_file(folder: &str) -> &str {
    folder.get(..folder.len().saturating_sub(SUFFIX_CHARS)).unwrap_or(folder)
}

/// Returns the first time after `now` that is a whole number of periods from `first`.
fn next_after(first: SystemTime, period: Duration, now: SystemTime) -> SystemTime {
    let into_period = now.duration_since(first).unwrap_or_default().as_millis() % period.as_millis();
    now + (period - Duration::from_millis(into_period as u64))
}
