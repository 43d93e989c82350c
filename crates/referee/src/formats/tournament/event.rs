//! The settings of one event. An event is a tournament that may be repeated.

use std::time::{Duration, SystemTime};

use felt_arena_engine::{Chips, MAX_CHIPS};
use serde::{Deserialize, Serialize};

use super::{Levels, Prizes};
use crate::settings::{BotSettings, GameSettings};

/// When an event starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// The event starts this long after the one before it has ended, or after the run has begun.
    After(#[serde(with = "humantime_serde")] Duration),
    At(#[serde(with = "humantime_serde")] SystemTime),
}

/// Who plays an event, for what, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EventSettings {
    pub name: String,
    /// The indexes of the bots that enter whether or not they have a ticket, in order.
    pub bots: Vec<usize>,
    pub buy_in: Chips,
    /// The money that the house adds to the pool.
    pub added: Chips,
    pub stack: Chips,
    pub levels: Levels,
    pub prizes: Prizes,
    /// The last level at which a bot may enter.
    pub late_registration: u32,
    /// With `None` the event starts once every bot that is not late is there.
    pub start: Option<Start>,
    /// How long before the start bots are launched, and remote bots may connect.
    #[serde(with = "humantime_serde")]
    pub registration: Duration,
}

impl EventSettings {
    const DEFAULT_BUY_IN: Chips = 100;
    pub const DEFAULT_LATE_REGISTRATION: u32 = 4;
    pub const DEFAULT_REGISTRATION: Duration = Duration::from_secs(3600);

    /// Returns an event for these bots, with the defaults of `arena.yaml`.
    pub fn new(name: &str, game: &GameSettings, bots: Vec<usize>) -> Self {
        Self {
            name: name.to_owned(),
            bots,
            buy_in: Self::DEFAULT_BUY_IN,
            added: 0,
            stack: game.stack,
            levels: Levels::standard(game, Levels::DEFAULT_LENGTH),
            prizes: Prizes::ByField,
            late_registration: Self::DEFAULT_LATE_REGISTRATION,
            start: None,
            registration: Self::DEFAULT_REGISTRATION,
        }
    }

    /// Returns whether the event depends on the time of day, so that its seed alone does not decide it.
    pub fn is_live(&self, bots: &[BotSettings]) -> bool {
        self.start.is_some() || self.levels.any_timed() || bots.iter().any(BotSettings::is_late_remote)
    }

    /// Returns the prize of each paid place, with this many entrants.
    pub fn prizes(&self, entrants: usize) -> Vec<Chips> {
        self.prizes.by_place(self.pool(entrants), entrants)
    }

    /// Returns the money that comes in. A ticket pays the buy-in, so it brings as much as any entry.
    pub fn pool(&self, entrants: usize) -> Chips {
        self.buy_in * entrants as Chips + self.added
    }

    /// Returns how many players win a ticket, which is 0 unless the event is a satellite.
    pub fn tickets(&self) -> usize {
        if let Prizes::Tickets { count, .. } = self.prizes { count } else { 0 }
    }

    pub(super) fn is_valid(&self, bots: usize) -> bool {
        let is_amount = |chips: &Chips| (0..=MAX_CHIPS / 1000).contains(chips);
        let prizes_are_valid = match &self.prizes {
            Prizes::ByField => true,
            Prizes::Shares(list) | Prizes::Amounts(list) => list.iter().all(is_amount),
            Prizes::Tickets { value, .. } => is_amount(value),
        };
        prizes_are_valid
            && self.prizes.places() <= bots
            && self.bots.iter().all(|&bot| bot < bots)
            && self.levels.is_valid()
            && [self.buy_in, self.added, self.stack].iter().all(is_amount)
    }
}

impl BotSettings {
    /// Returns whether the bot may miss a tournament. A late remote bot enters only if it connects in time.
    pub fn is_late_remote(&self) -> bool {
        self.late_entry.is_some() && self.is_remote()
    }
}
