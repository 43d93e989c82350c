//! What a host's loop knows and its pages show: the events to come, how past ones ended, and the bots that cannot play.

use std::{
    collections::BTreeMap,
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};

use super::{Contest, duration_text};

/// The most events that are remembered as called off. The earliest are forgotten first.
const CALLED_OFF_KEPT: usize = 200;

/// A [`BotProblem`] has this summary if its bot was launched and never said hello.
pub const DID_NOT_START: &str = "did not start";

/// An `Upcoming` is the next start of an event.
#[derive(Clone, Serialize, Deserialize)]
pub struct Upcoming {
    /// The name of its folder, which ends with its start.
    pub name: String,
    /// The name that it has in the host's file.
    pub event: String,
    pub format: String,
    #[serde(with = "humantime_serde")]
    pub start: SystemTime,
    #[serde(with = "humantime_serde")]
    pub registration_opens: SystemTime,
    pub repeats: bool,
    /// The bots that would play if it started now.
    pub entrants: Vec<String>,
    /// The longest that the bots of a ladder can think, if they have a time budget.
    pub longest_seconds: Option<u64>,
}

impl Upcoming {
    /// Returns `longest_seconds` as people read it, such as `1h 20m`.
    pub fn longest_text(&self) -> Option<String> {
        self.longest_seconds.map(Duration::from_secs).map(duration_text)
    }
}

/// A `CalledOff` is a start of an event that did not take place.
#[derive(Clone, Serialize, Deserialize)]
pub struct CalledOff {
    pub name: String,
    pub event: String,
    #[serde(with = "humantime_serde")]
    pub start: SystemTime,
    pub reason: String,
}

/// A `BotProblem` says why a bot is not playing.
#[derive(Clone, Serialize, Deserialize)]
pub struct BotProblem {
    pub name: String,
    pub owner: String,
    /// The rest of a sentence about the bot, which anyone may read.
    pub summary: String,
    /// The cause, with the bot's output, which is for its owner.
    pub detail: String,
}

impl Contest {
    pub fn upcoming(&self) -> anyhow::Result<Vec<Upcoming>> {
        self.note("upcoming")
    }

    pub fn set_upcoming(&self, upcoming: &[Upcoming]) -> anyhow::Result<()> {
        self.set_note("upcoming", &upcoming)
    }

    /// Returns the events that were called off, the latest first.
    pub fn called_off(&self) -> anyhow::Result<Vec<CalledOff>> {
        self.note("called_off")
    }

    /// Logs and records that an event is called off.
    pub fn call_off(&self, event: CalledOff) -> anyhow::Result<()> {
        tracing::warn!(event = event.name, "an event is called off: {}", event.reason);
        let mut all = self.called_off()?;
        all.insert(0, event);
        all.truncate(CALLED_OFF_KEPT);
        self.set_note("called_off", &all)
    }

    /// Returns the bots that took first place in a finished event, once it has been scored.
    pub fn winners(&self, event: &str) -> anyhow::Result<Option<Vec<String>>> {
        self.note(&format!("winners of {event}"))
    }

    pub fn set_winners(&self, event: &str, winners: &[String]) -> anyhow::Result<()> {
        self.set_note(&format!("winners of {event}"), &winners)
    }

    pub fn bot_problems(&self) -> anyhow::Result<Vec<BotProblem>> {
        self.note("bot_problems")
    }

    pub fn set_bot_problems(&self, problems: &BTreeMap<String, BotProblem>) -> anyhow::Result<()> {
        self.set_note("bot_problems", &Vec::from_iter(problems.values()))
    }
}
