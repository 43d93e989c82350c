//! Tournaments. All the tables of one tournament play one hand each, in step, so the bubble is always hand for hand.

mod event;
mod levels;
mod places;
mod play;
mod prizes;
mod repetitions;
mod seating;
#[cfg(test)]
mod tests;
mod view;

use std::collections::BTreeSet;

pub use event::{EventSettings, Start};
use felt_arena_engine::Seed;
use felt_arena_proto::v1 as proto;
use felt_arena_text::counted;
pub use levels::{Level, LevelLength, Levels};
pub use prizes::Prizes;
use serde::{Deserialize, Serialize};
pub(super) use view::recorded_view;

use self::repetitions::Repetitions;
use super::{FormatRules, Job};
use crate::{
    plan::{Plan, StoredMatch},
    play::Format,
    record::{HandSource, RoomEvent},
    settings::Settings,
};

/// Every turn carries its tournament's stacks, so large fields play fewer tournaments at once.
const MAX_SEATED_AT_ONCE: usize = 1 << 15;

/// The settings that only a run of tournaments has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TournamentSettings {
    /// How often each event is played. Each time is one tournament, and one match of the run.
    pub repeat: u32,
    /// The events, in the order of play. All the repetitions of one come before the next.
    pub events: Vec<EventSettings>,
}

impl TournamentSettings {
    /// Each tournament gives few turns in a step, so more of them are needed to fill a batch.
    pub const DEFAULT_TABLES: u32 = 1024;
}

impl FormatRules for TournamentSettings {
    fn name(&self) -> &'static str {
        "tournament"
    }

    fn default_tables(&self) -> u32 {
        Self::DEFAULT_TABLES
    }

    fn most_tables(&self, settings: &Settings) -> u32 {
        self.repeat.min((MAX_SEATED_AT_ONCE / settings.bots.len().max(1)) as u32)
    }

    fn plan(&self, settings: &Settings, stored: &[StoredMatch]) -> Plan {
        Plan::for_all_bots(settings, self.repeat * self.events.len() as u32, 0, stored)
    }

    fn describe_plan(&self, plan: &Plan) -> String {
        counted(plan.missing().count() as u64, "tournament")
    }

    fn describe_to_bots(&self, start: &mut proto::MatchStart) {
        start.set_format(proto::Format::Tournament);
    }

    fn tournament(&self, match_number: u32) -> Option<TournamentRef<'_>> {
        let event_index = ((match_number - 1) / self.repeat) as usize;
        let repetition = (match_number - 1) % self.repeat;
        Some(TournamentRef { all: self, event: self.events.get(event_index)?, event_index, repetition })
    }

    fn start<'a>(&'a self, job: &Job<'a>, tables: u32, _: u64) -> Box<dyn Format + 'a> {
        Box::new(Repetitions::new(job.settings, job.match_plan.number, job.ticket_holders.clone(), tables))
    }

    fn is_valid(&self, settings: &Settings) -> bool {
        self.repeat > 0
            && !self.events.is_empty()
            && self.events.iter().all(|event| event.is_valid(settings.bots.len()))
    }
}

/// Says which of a run's tournaments a match is.
#[derive(Clone, Copy)]
pub struct TournamentRef<'a> {
    /// The settings of all the run's tournaments.
    pub all: &'a TournamentSettings,
    pub event: &'a EventSettings,
    /// The index of the event, from 0.
    pub event_index: usize,
    /// Which time the event is played, from 0.
    pub repetition: u32,
}

impl<'a> TournamentRef<'a> {
    /// Returns the tournament that a match is, if it is one.
    pub fn find(settings: &'a Settings, match_number: u32) -> Option<Self> {
        settings.format.rules().tournament(match_number)
    }

    /// Returns the tournament's own seed, which more repetitions do not change.
    pub(crate) fn seed(&self, settings: &Settings) -> Seed {
        Seed::new(format!("{}/{}/{}", settings.seed, self.event_index + 1, self.repetition + 1))
    }

    /// Returns who has won a ticket to each repetition of the event. A second ticket pays no second entry.
    pub(super) fn ticket_holders(&self, run: &dyn HandSource) -> anyhow::Result<Vec<BTreeSet<u32>>> {
        let mut holders = vec![BTreeSet::new(); self.all.repeat as usize];
        for (satellite, tournaments) in self.all.events.iter().zip(run.matches().chunks(holders.len())) {
            if !matches!(satellite.prizes, Prizes::Tickets { to, .. } if to == self.event_index) {
                continue;
            }
            for (holders, tournament) in holders.iter_mut().zip(tournaments) {
                for (_, event) in run.room_events(tournament)? {
                    if let RoomEvent::Finished { player, ticket: true, .. } = event {
                        holders.insert(player);
                    }
                }
            }
        }
        Ok(holders)
    }
}
