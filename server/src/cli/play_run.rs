//! The way from a run's setup to its printed report, for `run` and `match`.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use felt_arena_reports::Report;
use felt_arena_runner::run::RunSetup;
use felt_arena_scoring::Scores;
use felt_arena_store::RunReader;

use super::{command_line, flags::Options, foreground::Foreground};

/// Plays a run, scores what was stored, and prints it.
pub fn play_run<J: serde::Serialize>(
    setup: RunSetup,
    options: &Options,
    as_json: fn(&Report) -> J,
) -> anyhow::Result<ExitCode> {
    let mut foreground = Foreground::new(&setup, options.jobs)?;
    let invocation = options.begin(setup)?;
    let RunSetup { settings, warnings, .. } = &invocation.setup;
    let plan = invocation.plan();

    let verb = if plan.is_resumed { "Going on with" } else { "Playing" };
    let planned = settings.format.rules().describe_plan(&plan);
    tracing::info!("{verb} {planned}. The seed's hash is {}", settings.seed_hash());
    for warning in warnings {
        tracing::warn!("{warning}");
    }
    let run = foreground.play(&invocation, &plan)?;
    print_report(&run, &command_line::again_with(&settings.seed), options.json.then_some(as_json))
}

/// Scores a finished run, and prints it. `rerun` is the command that plays the run again.
pub fn print_report<J: serde::Serialize>(
    run: &RunReader,
    rerun: &str,
    as_json: Option<fn(&Report) -> J>,
) -> anyhow::Result<ExitCode> {
    let report = Report { run, scores: &Scores::of(run)?, program: &command_line::program(), rerun };
    let text = match as_json {
        Some(as_json) => felt_arena_reports::json::pretty(&as_json(&report))?,
        None => felt_arena_reports::summary(&report),
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
