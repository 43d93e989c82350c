//! The parts of a run's report that depend on its format. Each format has one module, with its text and its JSON.
//!
//! This file is the one place where the crate chooses between the formats.

pub mod ladder;
pub mod ring;
pub mod sweep;
pub mod tournament;

use felt_arena_referee::{
    plan::{LegId, MatchPlan},
    record::HandRecord,
    settings::FormatSettings,
};
use felt_arena_scoring::FormatScores;
use felt_arena_store::RunReader;
use serde::Serialize;

use crate::Report;

/// A `FormatReport` reports the scores that only one format has.
pub trait FormatReport {
    /// Says what was played, for the heading: "3 matches of 1,000 hands, in duplicate, at 8 tables".
    fn overview(&self, report: &Report) -> String;

    /// Returns the tables of results, each as a paragraph of text.
    fn sections(&self, report: &Report) -> Vec<String>;

    /// Says what became of a bot that forfeited this many legs. The text follows the bot's name.
    fn describe_forfeit(&self, report: &Report, legs: u64) -> String;

    /// Names a leg. Unless a format plays in duplicate, the leg is the whole match.
    fn describe_leg(&self, leg: LegId) -> String {
        format!("match {}", leg.match_number)
    }

    fn json(&self, report: &Report) -> FormatJson;
}

/// The fields of a run's JSON that depend on its format.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum FormatJson {
    Ladder(ladder::LadderJson),
    Ring(ring::RingJson),
    Tournaments(tournament::TournamentsJson),
}

impl Report<'_> {
    /// Returns the report of the run's format.
    pub(crate) fn format(&self) -> &dyn FormatReport {
        match &self.scores.detail {
            FormatScores::Ladder(ladder) => ladder,
            FormatScores::Ring(books) => books,
            FormatScores::Tournaments(tournaments) => tournaments,
        }
    }
}

/// Returns the lines that say where in its run a hand was played, and at which stakes.
pub fn hand_heading(
    run: &RunReader,
    match_plan: &MatchPlan,
    hand: u64,
    record: &HandRecord,
) -> anyhow::Result<String> {
    match run.settings.format {
        FormatSettings::Ladder => Ok(ladder::hand_heading(run, match_plan, hand, record.redealt)),
        FormatSettings::Ring(_) => Ok(ring::hand_heading(run, hand, record.table)),
        FormatSettings::Tournament(_) => tournament::hand_heading(run, match_plan, hand, record.table),
    }
}
