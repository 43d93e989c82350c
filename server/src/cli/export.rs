//! `arena export`, which writes hands for other programs.

use std::{
    io::{self, BufWriter},
    process::ExitCode,
};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use felt_arena_referee::plan::MatchPlan;
use felt_arena_reports::export::{ExportFormat, RowKind, Selection, Table};
use felt_arena_store::RunReader;
use felt_arena_text::{InputError, did_you_mean, quoted};

use super::choice::{Choice, warn_if_unfinished};

const BUFFER_BYTES: usize = 1 << 16;

/// Write a run's hands to standard output
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arena export > hands.phhs\n  arena export --format csv --rows hands > hands.csv\n  \
                  arena export --format csv --as mine --columns hand,hole,pot,action > decisions.csv"
)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    #[arg(long, value_parser = format_parser(), ignore_case = true, default_value = "phh")]
    format: ExportFormat,
    /// Write only this bot's hands, and of them only what it could see
    #[arg(long = "as", value_name = "NAME")]
    viewer: Option<String>,
    /// What a row of csv or jsonl stands for [default: decisions]
    #[arg(long, value_parser = rows_parser(), ignore_case = true)]
    rows: Option<RowKind>,
    /// Write only these columns of csv or jsonl, in this order, as in match,hand,deal [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Option<Vec<String>>,
    /// Leave these columns out, as in history,note
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    without: Option<Vec<String>>,
}

impl Args {
    /// Returns the table that the flags ask for, if any of them is about rows or columns.
    fn table(&self) -> Result<Option<Table>, InputError> {
        if self.rows.is_none() && self.columns.is_none() && self.without.is_none() {
            return Ok(None);
        }
        let mut table = Table::new(self.rows.unwrap_or_default());
        if let Some(columns) = &self.columns {
            table = table.with_columns(columns)?;
        }
        table.without_columns(self.without.as_deref().unwrap_or_default()).map(Some)
    }
}

fn rows_parser() -> impl TypedValueParser<Value = RowKind> {
    let names = RowKind::ALL.map(|kind| PossibleValue::new(kind.name()).help(kind.description()));
    PossibleValuesParser::new(names).try_map(|name| {
        RowKind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(&name)).ok_or("unknown rows")
    })
}

fn format_parser() -> impl TypedValueParser<Value = ExportFormat> {
    let names =
        ExportFormat::ALL.iter().map(|format| PossibleValue::new(format.name).help(format.description));
    PossibleValuesParser::new(names).try_map(|name| ExportFormat::named(&name).ok_or("unknown format"))
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let table = args.table()?;
    let Args { choice, format, viewer, .. } = args;
    let run = choice.open()?;
    let matches = choice.pick(&run)?.map_or(&run.matches[..], std::slice::from_ref);
    let viewer = viewer.map(|name| find_viewer(&name, &run, matches)).transpose()?;
    warn_if_unfinished(&run);
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
    let selection = Selection { run: &run, matches, viewer };
    match table {
        Some(table) => selection.write_table(format, &table, &mut out)?,
        None => selection.write(format, &mut out)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns the bot that `--as` names, which must have played in one of the matches.
fn find_viewer(name: &str, run: &RunReader, matches: &[MatchPlan]) -> Result<usize, InputError> {
    let has_played = |bot: &usize| matches.iter().any(|match_plan| match_plan.bots.contains(bot));
    run.settings.find_bot("--as", name).ok().filter(has_played).ok_or_else(|| {
        let bots = &run.settings.bots;
        let remedy = did_you_mean(name, (0..bots.len()).filter(has_played).map(|bot| &*bots[bot].name));
        InputError(format!("--as: no bot named {} played these hands; {remedy}", quoted(name)))
    })
}
