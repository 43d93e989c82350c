//! Shares a host's time among the owners, so that a stuck or slow bot costs the others little.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    time::{Duration, Instant},
};

use felt_arena_runner::launcher::Launcher;
use itertools::Itertools;

/// The time that an owner's bots have taken counts half as much after this long.
const HALF_LIFE: Duration = Duration::from_secs(3600);
/// An owner is past its share if it has taken this many times the median, and this many seconds more.
const SHARE_FACTOR: f64 = 2.0;
const SHARE_SLACK: f64 = 1.0;
/// A match is long once it has lasted this many times the median match.
const LONG_FACTOR: u32 = 3;
/// That median is of this many of the latest matches.
const MATCHES_REMEMBERED: usize = 64;
/// No shorter match is long, whatever the median.
const LEAST_LONG_TIME: Duration = Duration::from_secs(2);
/// Until the first match has ended there is no median, and a match is long after this time.
const FIRST_LONG_TIME: Duration = Duration::from_secs(20);

/// A `FairShare` knows how long play has waited for each owner's bots, and how long a match usually takes.
pub(super) struct FairShare {
    seconds_by_owner: HashMap<String, f64>,
    /// The launcher's sum for each bot, as it was when it was last counted.
    counted: HashMap<String, Duration>,
    updated: Instant,
    match_times: VecDeque<Duration>,
}

impl FairShare {
    pub fn new() -> Self {
        Self {
            seconds_by_owner: HashMap::new(),
            counted: HashMap::new(),
            updated: Instant::now(),
            match_times: VecDeque::new(),
        }
    }

    /// Counts the time that these bots have taken. Each comes as its name and its owner.
    pub fn update<'a>(&mut self, launcher: &Launcher, bots: impl Iterator<Item = (&'a str, &'a str)>) {
        let passed = std::mem::replace(&mut self.updated, Instant::now()).elapsed();
        let decay = 0.5f64.powf(passed.div_duration_f64(HALF_LIFE));
        self.seconds_by_owner.values_mut().for_each(|seconds| *seconds *= decay);
        for (name, owner) in bots {
            let total = launcher.time_taken(name);
            let before = self.counted.insert(name.to_owned(), total).unwrap_or_default();
            *self.seconds_by_owner.entry(owner.to_owned()).or_default() +=
                total.saturating_sub(before).as_secs_f64();
        }
    }

    /// Returns those of these owners that have had more than their share.
    pub fn past_their_share<'a>(&self, owners: &HashSet<&'a str>) -> HashSet<&'a str> {
        let seconds = |owner: &str| self.seconds_by_owner.get(owner).copied().unwrap_or(0.0);
        let median =
            owners.iter().map(|owner| seconds(owner)).sorted_by(f64::total_cmp).nth(owners.len() / 2);
        let share = SHARE_FACTOR * median.unwrap_or(0.0) + SHARE_SLACK;
        owners.iter().copied().filter(|owner| seconds(owner) > share).collect()
    }

    pub fn note_match(&mut self, time: Duration) {
        self.match_times.push_front(time);
        self.match_times.truncate(MATCHES_REMEMBERED);
    }

    /// Returns the time after which a match is long.
    pub fn long_time(&self) -> Duration {
        let median = self.match_times.iter().sorted().nth(self.match_times.len() / 2);
        median.map_or(FIRST_LONG_TIME, |&median| LEAST_LONG_TIME.max(LONG_FACTOR * median))
    }
}
