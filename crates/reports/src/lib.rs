//! What people and programs are told about a run. All of it comes from the store.

pub mod analysis;
pub mod audit;
mod differences;
pub mod export;
mod games;
mod hands;
pub mod json;
mod ladder;
pub mod phh;
mod ring;
pub mod served;
mod setting;
mod stats;
mod story;
mod summary;
mod tables;
mod tournament;
pub mod trial;
mod words;

pub use differences::{Differences, exits};
pub use games::games;
pub use hands::HandList;
pub use setting::{deal_heading, setting};
pub use stats::StatsReport;
pub use story::{HandNarrator, Story, describe_action, tell_deal};
pub use summary::{method_line, opening_game, summary};
pub use tables::columns;
pub use tables::{percent, rate};
pub use tournament::places_json;
pub use words::{game_line, rate_name, street_name};

use felt_arena_scoring::Scores;
use felt_arena_store::RunReader;

/// A finished run, ready to be told.
pub struct Report<'a> {
    pub run: &'a RunReader,
    pub scores: &'a Scores,
    /// How the user calls this program.
    pub program: &'a str,
    /// The command that plays the same run again.
    pub rerun: &'a str,
}
