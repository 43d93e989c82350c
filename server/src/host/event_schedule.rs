//! The ring games and tournaments that a host is to hold, and when.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use felt_arena_referee::settings::{Settings, Start};
use felt_arena_store::{RunReader, event_dir};

use crate::settings_file::ScheduledEvent;

/// An `EventSchedule` has the next start of each event.
#[derive(Default)]
pub(super) struct EventSchedule {
    pub upcoming: Vec<UpcomingEvent>,
    /// The `start` that each event had when the file was last read, by the event's name.
    starts_as_read: HashMap<String, Start>,
}

/// An `UpcomingEvent` is one start of an event.
pub(super) struct UpcomingEvent {
    /// The name of its folder, which is the event's name and this start.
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
}

impl EventSchedule {
    /// Takes a file's events in place of the last file's. One whose times are the same keeps its next start.
    pub fn apply_file(&mut self, events: Vec<ScheduledEvent>) {
        let now = SystemTime::now();
        let previous: Vec<_> = self.upcoming.extract_if(.., |old| old.scheduled().is_some()).collect();
        for event in events {
            let is_same = |old: &ScheduledEvent| {
                old.name == event.name && old.start == event.start && old.every == event.every
            };
            let kept_start =
                previous.iter().find(|old| old.scheduled().is_some_and(is_same)).map(|old| old.start);
            let was_read = self.starts_as_read.insert(event.name.clone(), event.start) == Some(event.start);
            let start = match (event.start, event.every) {
                // An event that is held once is not held again because the file is read again.
                (_, None) if was_read && kept_start.is_none() => continue,
                (Start::After(wait), _) => now + wait,
                (Start::At(time), _) if time >= now => time,
                (Start::At(time), Some(every)) => next_after(time, every, now),
                (Start::At(_), None) => continue,
            };
            self.add_scheduled(event.into(), kept_start.unwrap_or(start));
        }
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
        let name = format!("{}-{}", event.name, humantime::format_rfc3339_seconds(start)).replace(':', "-");
        self.add(name, start, EventSource::Scheduled(event));
    }

    fn add(&mut self, name: String, start: SystemTime, source: EventSource) {
        self.upcoming.push(UpcomingEvent { name, start, source, is_registration_open: false });
    }
}

/// Returns the first time after `now` that is a whole number of periods from `first`.
fn next_after(first: SystemTime, period: Duration, now: SystemTime) -> SystemTime {
    let into_period = now.duration_since(first).unwrap_or_default().as_millis() % period.as_millis();
    now + (period - Duration::from_millis(into_period as u64))
}
