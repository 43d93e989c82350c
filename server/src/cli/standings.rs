use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use super::invocation;
use crate::{
    config::shell_line,
    input::{WrongInput, printable},
    reports::{self, Report},
    scoring::{Scores, Served},
    store::{Run, latest_run},
};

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
    let run = Run::open(&dir.map_or_else(latest_run, Ok)?)?;
    let text = if run.settings.host.is_some() {
        let standings = Served::of(&run)?.standings(&run);
        if json {
            format!("{:#}\n", reports::served::json(&run, &standings))
        } else {
            reports::served::table(&run, &standings)
        }
    } else if run.finished {
        let program = invocation::program();
        let rerun = shell_line([&*program, "audit", &run.dir.to_string_lossy()]);
        let report = Report { run: &run, scores: &Scores::of(&run)?, program: &program, rerun: &rerun };
        if json { format!("{:#}\n", reports::json::whole_run(&report)) } else { reports::summary(&report) }
    } else {
        let dir = printable(&run.dir.to_string_lossy());
        return Err(WrongInput(format!(
            "{dir}: this run is not finished; go on with it, or follow it with `arena view`"
        ))
        .into());
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
