//! `arena standings`, which reports a run from its store.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use felt_arena_reports::{
    Conditions, Provenance, Report,
    json::{self, ServedJson},
    rerun_command, served_standings, served_standings_csv, standings_csv, summary,
};
use felt_arena_scoring::{Scores, ServedLadder};
use felt_arena_store::{RunReader, latest_run};
use felt_arena_text::{InputError, printable_path, shell_line};

use super::{
    command_line,
    output_format::{FormatFlags, OutputFormat},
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
}

pub fn run(Args { dir, format }: Args) -> anyhow::Result<ExitCode> {
    let run = RunReader::open(&dir.map_or_else(latest_run, Ok)?)?;
    let output = if run.settings.kind.is_served() {
        of_host(&run, format.chosen())?
    } else if run.finished {
        of_finished_run(&run, format.chosen())?
    } else {
        let cause = "this run is not finished; go on with it, or follow it with `arena view`";
        return Err(InputError(format!("{}: {cause}", printable_path(&run.dir))).into());
    };
    io::stdout().write_all(&output)?;
    Ok(ExitCode::SUCCESS)
}

fn of_host(run: &RunReader, format: OutputFormat) -> anyhow::Result<Vec<u8>> {
    let standings = ServedLadder::of(run)?.standings(run);
    let conditions = Conditions::read(run)?;
    match format {
        OutputFormat::Table => Ok(served_standings(run, &standings, &conditions).into_bytes()),
        OutputFormat::Json => {
            Ok(json::pretty(&ServedJson { conditions, ..ServedJson::new(run, &standings) })?.into_bytes())
        }
        OutputFormat::Csv => served_standings_csv(&ServedJson::new(run, &standings)),
    }
}

fn of_finished_run(run: &RunReader, format: OutputFormat) -> anyhow::Result<Vec<u8>> {
    let program = command_line::program();
    let report = Report {
        run,
        scores: &Scores::of(run)?,
        program: &program,
        rerun: &rerun_command(&program, &run.dir, None),
        provenance: &Provenance::read(run, Vec::new())?,
        conditions: &Conditions::read(run)?,
    };
    match format {
        OutputFormat::Table => Ok(summary(&report).into_bytes()),
        OutputFormat::Json => {
            // Programs know this `command` as one that starts no bot. They find the other in `rerun_command`.
            let audit = shell_line([&*program, "audit", &run.dir.to_string_lossy()]);
            Ok(json::pretty(&json::whole_run(&Report { rerun: &audit, ..report }))?.into_bytes())
        }
        OutputFormat::Csv => standings_csv(&report),
    }
}
