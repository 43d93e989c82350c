//! What people and programs are told about a run. All of it comes from the store.

mod differences;
pub mod export;
mod games;
mod hands;
pub mod json;
mod ladder;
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

pub use differences::{Differences, partings};
pub use games::games;
pub use hands::HandList;
pub use setting::{deal_heading, setting};
pub use stats::StatsReport;
pub use story::{Story, Teller, deed, tell_deal};
pub use summary::{method_line, opening_game, summary};
pub use tables::columns;
pub use tables::{percent, rate};
pub use tournament::places_json;
pub use words::{counted, game_line, rate_name, street_name};

use crate::{scoring::Scores, store::Run};

/// A finished run, ready to be told.
pub struct Report<'a> {
    pub run: &'a Run,
    pub scores: &'a Scores,
    /// How the user calls this program.
    pub program: &'a str,
    /// The command that plays the same run again.
    pub rerun: &'a str,
}
