//! Turns a stored run of Felt Arena into text for people, JSON for programs, and exports for other tools.
//!
//! Everything here reads a run's store or its scores, and returns a value. Only the `arena` program prints.
//!
//! - [`analysis`] finds things in hands. A new question about hands goes there.
//! - `text` writes tables and stories for people, and its items are exported at the crate's root. A new report is a
//!   module there, with a struct in [`json`] for its `--json` output.
//! - `formats` has the text and the JSON that differ between a ladder, a ring game and tournaments. A new format is
//!   a module there that implements `FormatReport`, and an arm in each of the two matches in `formats/mod.rs`.
//! - [`export`] streams hands for other programs. A new export is a module there with a `write` function, and an
//!   entry in [`export::ExportFormat::ALL`].
//! - [`phh`] writes and checks Poker Hand History files.
//! - [`audit`] checks a run against its seeds.
//! - [`exploit`] reports what a best response won from a bot.
//!
//! This example opens a finished run, reports it, and exports its hands:
//!
//! ```
//! use felt_arena_reports::{Conditions, Provenance, Report, export::{ExportFormat, Selection}, json, summary};
//! use felt_arena_scoring::Scores;
//! use felt_arena_store::RunReader;
//!
//! # let folder = tempfile::tempdir()?;
//! # let dir = folder.path();
//! # std::fs::copy("../../server/tests/stored/1/ladder/run.sqlite", dir.join("run.sqlite"))?;
//! let run = RunReader::open(dir)?;
//! let provenance = &Provenance::read(&run, Vec::new())?;
//! let conditions = &Conditions::read(&run)?;
//! let scores = &Scores::of(&run)?;
//! let report = Report { run: &run, scores, program: "arena", rerun: "arena run", provenance, conditions };
//! assert!(summary(&report).contains("95% interval"));
//! assert_eq!(json::whole_run(&report).format, "ladder");
//!
//! let mut history = Vec::new();
//! let all_hands = Selection { run: &run, matches: &run.matches, viewer: None };
//! all_hands.write(ExportFormat::named("phh").unwrap(), &mut history)?;
//! assert!(history.starts_with(b"[1]\nvariant = "));
//! # anyhow::Ok(())
//! ```

pub mod analysis;
pub mod audit;
mod conditions;
pub mod exploit;
pub mod export;
mod formats;
pub mod json;
pub mod phh;
mod provenance;
mod rerun;
mod text;
mod warnings;

pub use conditions::{Conditions, CpuTime};
pub use provenance::{Provenance, WatchedBot};
pub use rerun::{rerun_command, what_a_rerun_lacks};
pub use text::{
    collusion::{collusion_text, describe_suspicion},
    differences::{Differences, describe_exits},
    games::{game_in_words, games},
    hand_context::{deal_heading, hand_context},
    hands::HandList,
    sequential,
    served::served_standings,
    standings_csv::StandingsCsv,
    stats::StatsReport,
    story::{Story, describe_action, tell_deal},
    summary::summary,
    tables::{columns, percent, rate},
    words::{game_line, method_line, rate_name, street_name},
};
pub use warnings::{Warning, WarningKind};

use felt_arena_scoring::{BotScore, Scores};
use felt_arena_store::RunReader;

/// A `Report` is a finished run with its scores, from which [`summary`] makes text and [`json::whole_run`] JSON.
pub struct Report<'a> {
    pub run: &'a RunReader,
    pub scores: &'a Scores,
    /// The name by which the user calls this program.
    pub program: &'a str,
    /// The command that plays the same run again.
    pub rerun: &'a str,
    pub provenance: &'a Provenance,
    pub conditions: &'a Conditions,
}

impl<'a> Report<'a> {
    /// Returns the bots' scores in the order of the settings.
    fn scores_by_bot(&self) -> Vec<&'a BotScore> {
        let mut scores: Vec<&BotScore> = self.scores.standings.iter().collect();
        scores.sort_by_key(|score| score.bot);
        scores
    }
}
