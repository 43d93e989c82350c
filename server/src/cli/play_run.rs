//! Plays a run from its setup and prints its report, for `run` and `match`.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use felt_arena_referee::plan::{MatchPlan, Plan};
use felt_arena_reports::{Conditions, Provenance, Report, rerun_command};
use felt_arena_runner::run::RunSetup;
use felt_arena_scoring::Scores;
use felt_arena_store::RunReader;

use super::{closed_pipe::ignore_closed_pipe, command_line, flags::Options, foreground::Foreground};

/// Plays a run, scores what was stored, and prints it.
pub fn play_run<J: serde::Serialize>(
    setup: RunSetup,
    options: &Options,
    as_json: fn(&Report) -> J,
) -> anyhow::Result<ExitCode> {
    let mut foreground = Foreground::new(&setup, options.jobs)?;
    let invocation = options.begin(setup)?;
    let settings = &invocation.setup.settings;
    let plan = invocation.plan();

    for change in &invocation.changes {
        tracing::info!("{change}, so its matches are played anew.");
    }
    let verb = if plan.is_resumed { "Going on with" } else { "Playing" };
    let planned = settings.format.rules().describe_plan(&plan);
    tracing::info!("{verb} {planned}. The seed's hash is {}", settings.seed_hash());
    let is_new = |match_plan: &&MatchPlan| plan.key(match_plan).stored_as.is_none();
    if let Some(secret) = plan.matches.iter().filter(is_new).find(|match_plan| match_plan.seed.is_some()) {
        let hash = secret.seed_hash(settings);
        tracing::info!(
            "Bots that may have been told that seed are dealt from a new one, whose hash is {hash}"
        );
    }
    invocation.setup.log_warnings();
    let run = foreground.play(&invocation, &plan)?;
    // A ladder that has grown may have other deals than the same command would plan for a new one.
    let rerun = match Plan::new(settings, &[]).matches == plan.matches {
        true => command_line::again_with(&settings.seed),
        false => rerun_command(&command_line::program(), &run.dir, None),
    };
    print_report(&run, &plan, &rerun, options.json.then_some(as_json))
}

/// Scores a finished run, and prints it. `plan` is what this command played, and `rerun` plays the run again.
pub fn print_report<J: serde::Serialize>(
    run: &RunReader,
    plan: &Plan,
    rerun: &str,
    as_json: Option<fn(&Report) -> J>,
) -> anyhow::Result<ExitCode> {
    let provenance = &Provenance::read(run, plan.kept())?;
    let conditions = &Conditions::read(run)?;
    let report = Report {
        run,
        scores: &Scores::of(run)?,
        program: &command_line::program(),
        rerun,
        provenance,
        conditions,
    };
    let text = match as_json {
        Some(as_json) => felt_arena_reports::json::pretty(&as_json(&report))?,
        None => felt_arena_reports::summary(&report),
    };
    ignore_closed_pipe(io::stdout().write_all(text.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
