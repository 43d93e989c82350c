//! What people and programs are told about a run. All of it comes from the store.

pub mod analysis;
pub mod audit;
pub mod export;
mod formats;
pub mod json;
pub mod phh;
mod text;

pub use text::{
    differences::{Differences, exits},
    games::games,
    hand_context::{deal_heading, setting},
    hands::HandList,
    served::served_standings,
    stats::StatsReport,
    story::{Story, describe_action, tell_deal},
    summary::summary,
    tables::{columns, percent, rate},
    trial,
    words::{game_line, method_line, rate_name, street_name},
};

use felt_arena_scoring::{BotScore, Scores};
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

impl<'a> Report<'a> {
    /// Returns the bots' scores in the order of the settings.
    fn scores_by_bot(&self) -> Vec<&'a BotScore> {
        let mut scores: Vec<&BotScore> = self.scores.standings.iter().collect();
        scores.sort_by_key(|score| score.bot);
        scores
    }
}
