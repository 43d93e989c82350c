//! `arena standings`, which reports a run from its store.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{bail, ensure};
use felt_arena_reports::{
    Conditions, Provenance, Report,
    json::{self, ServedJson},
    rerun_command, served_standings, summary,
};
use felt_arena_scoring::{Scores, ServedLadder};
use felt_arena_store::{RunReader, latest_run};
use felt_arena_text::{InputError, printable_path, shell_line};

use super::{
    command_line,
    output_format::{FormatFlags, OutputFormat},
};
use crate::{
    contest::{Contest, RosterFile, standings_csv},
    viewer::host_dir_of_event,
};

/// Print the standings of a host's ladder as they are now, or of a finished run
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arena standings runs/served\n  arena standings --format csv > standings.csv"
)]
pub struct Args {
    /// A run's folder [default: the latest under runs/]
    dir: Option<PathBuf>,
    #[command(flatten)]
    format: FormatFlags,
    /// Add the columns of this roster to the CSV. A host's folder and its events know their own
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The heading of the teams' names in that roster [default: team, group, bot or name]
    #[arg(long, value_name = "HEADING", requires = "roster")]
    column: Option<String>,
}

pub fn run(Args { dir, format, roster, column }: Args) -> anyhow::Result<ExitCode> {
    let run = RunReader::open(&dir.map_or_else(latest_run, Ok)?)?;
    let is_served = run.settings.kind.is_served();
    let unfinished = "this run is not finished; go on with it, or follow it with `arena view`";
    ensure!(is_served || run.finished, InputError(format!("{}: {unfinished}", printable_path(&run.dir))));
    let output = match (format.chosen(), roster) {
        (OutputFormat::Csv, Some(roster)) => {
            standings_csv(&run, Some(&RosterFile::read(&roster, column.as_deref())?.teams()))?
        }
        (OutputFormat::Csv, None) => {
            let host_dir = if is_served { Some(run.dir.clone()) } else { host_dir_of_event(&run)? };
            let contest = host_dir.map(|dir| Contest::find(&dir)).transpose()?.flatten();
            standings_csv(&run, contest.map(|contest| contest.teams()).transpose()?.as_deref())?
        }
        (_, Some(_)) => {
            bail!(InputError("--roster: only the CSV has a roster's columns; add --format csv".to_owned()))
        }
        (chosen, None) if is_served => of_host(&run, matches!(chosen, OutputFormat::Json))?.into(),
        (chosen, None) => of_finished_run(&run, matches!(chosen, OutputFormat::Json))?.into(),
    };
    io::stdout().write_all(&output)?;
    Ok(ExitCode::SUCCESS)
}

fn of_host(run: &RunReader, as_json: bool) -> anyhow::Result<String> {
    let standings = ServedLadder::of(run)?.standings(run);
    let conditions = Conditions::read(run)?;
    if as_json {
        return Ok(json::pretty(&ServedJson { conditions, ..ServedJson::new(run, &standings) })?);
    }
    Ok(served_standings(run, &standings, &conditions))
}

fn of_finished_run(run: &RunReader, as_json: bool) -> anyhow::Result<String> {
    let program = command_line::program();
    let report = Report {
        run,
        scores: &Scores::of(run)?,
        program: &program,
        rerun: &rerun_command(&program, &run.dir, None),
        provenance: &Provenance::read(run, Vec::new())?,
        conditions: &Conditions::read(run)?,
    };
    if !as_json {
        return Ok(summary(&report));
    }
    // Scripts rely on this `command` starting no bot, so it is the audit. `rerun_command` plays the run again.
    let audit = shell_line([&*program, "audit", &run.dir.to_string_lossy()]);
    Ok(json::pretty(&json::whole_run(&Report { rerun: &audit, ..report }))?)
}
