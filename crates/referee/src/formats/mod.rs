//! The formats, which say who sits where, with what.
//!
//! A format is one module with two parts. Its [`FormatRules`] answer the questions that come before play, and its
//! [`Format`] tells the referee what to deal, step by step. It is listed once, in
//! [`FormatSettings`](crate::settings::FormatSettings).

mod job;
pub(crate) mod ladder;
mod planned;
mod replaying;
pub(crate) mod ring;
mod seat_order;
#[cfg(test)]
mod testing;
pub(crate) mod tournament;

use felt_arena_proto::v1 as proto;
pub use job::{Job, deal_again};
pub use ladder::Leg;
pub use planned::PlannedHands;
pub use replaying::{AfterReplay, ReplayingFormat, Resent, ScriptHook};

use crate::{
    plan::{Plan, StoredMatch, TournamentRef},
    play::Format,
    settings::Settings,
};

/// All that planning, scheduling and sharding need to know about a format.
pub trait FormatRules: Sync {
    /// Returns the format's name, as the `format` key has it.
    fn name(&self) -> &'static str;

    /// Returns whether every hand begins with fresh stacks and seats, whatever happened before it. Such hands can be
    /// played in any order, as separate legs and on separate machines. Otherwise one referee has the whole field.
    fn has_independent_hands(&self) -> bool {
        false
    }

    fn default_tables(&self) -> u32 {
        Settings::DEFAULT_TABLES
    }

    /// Returns the most hands that a bot can have in play at once, whatever it allows.
    fn most_tables(&self, settings: &Settings) -> u32;

    /// Returns the run's matches. What the `stored` matches hold is not played again.
    fn plan(&self, settings: &Settings, stored: &[StoredMatch]) -> Plan;

    /// Returns what is left to play of a plan, in words that follow "Playing".
    fn describe_plan(&self, plan: &Plan) -> String;

    /// Fills in what bots are told about the format at the start of a match.
    fn describe_to_bots(&self, start: &mut proto::MatchStart);

    /// Returns the tournament that a match is, if the format has tournaments.
    fn tournament(&self, _match_number: u32) -> Option<TournamentRef<'_>> {
        None
    }

    /// Begins to play a job at this many tables. Only a format with independent hands is asked to skip any.
    fn start<'a>(&'a self, job: &Job<'a>, tables: u32, skipped_hands: u64) -> Box<dyn Format + 'a>;

    /// Returns whether the format's own settings can be played. Those in a store may come from anywhere.
    fn is_valid(&self, settings: &Settings) -> bool;
}
