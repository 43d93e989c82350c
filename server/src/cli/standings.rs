//! `arena standings`, which reports a run from its store.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use felt_arena_reports::{
    Report,
    json::{self, ServedJson},
    served_standings, summary,
};
use felt_arena_scoring::{Scores, ServedLadder};
use felt_arena_store::{RunReader, latest_run};
use felt_arena_text::{InputError, printable_path, shell_line};

use super::command_line;

/// Print the standings of a host's ladder as they are now, or of a finished run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena standings runs/served")]
pub struct Args {
    /// A run's folder [default: the latest under runs/]
    dir: Option<PathBuf>,
    /// Print them as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { dir, json }: Args) -> anyhow::Result<ExitCode> {
    let run = RunReader::open(&dir.map_or_else(latest_run, Ok)?)?;
    let text = if run.settings.kind.is_served() {
        let standings = ServedLadder::of(&run)?.standings(&run);
        if json {
            json::pretty(&ServedJson::new(&run, &standings))?
        } else {
            served_standings(&run, &standings)
        }
    } else if run.finished {
        let program = command_line::program();
        let rerun = shell_line([&*program, "audit", &run.dir.to_string_lossy()]);
        let report = Report { run: &run, scores: &Scores::of(&run)?, program: &program, rerun: &rerun };
        if json { json::pretty(&json::whole_run(&report))? } else { summary(&report) }
    } else {
        let cause = "this run is not finished; go on with it, or follow it with `arena view`";
        return Err(InputError(format!("{}: {cause}", printable_path(&run.dir))).into());
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
