//! `arena audit`, which checks a run against its seeds.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use felt_arena_referee::plan::MatchPlan;
use felt_arena_reports::audit::audit;
use felt_arena_store::{RunReader, event_dir, latest_run};
use felt_arena_text::{counted, grouped, printable, quoted};

use super::{choice::Choice, closed_pipe::ignore_closed_pipe};

/// Deal a run's hands again from their seeds, and check every card, payoff, total and forfeit against them
#[derive(clap::Args)]
#[command(after_help = "Exits with 1 if anything differs.\n\nExample:\n  arena audit runs/served")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// A seed's hash that a bot was given, which the run must have a seed for. Repeat it for more
    #[arg(long, value_name = "HASH")]
    hash: Vec<String>,
}

pub fn run(Args { choice, hash: mut unmatched_hashes }: Args) -> anyhow::Result<ExitCode> {
    let run = RunReader::open(&choice.dir.clone().map_or_else(latest_run, Ok)?)?;
    let mut hands = 0;
    let mut matches = 0;
    let mut failures = Vec::new();
    let mut check = |run: &RunReader, chosen: &[MatchPlan], place: &str| {
        let hashes = || chosen.iter().map(|match_plan| match_plan.seed_hash(&run.settings));
        unmatched_hashes.retain(|given| !hashes().any(|hash| given.trim().eq_ignore_ascii_case(&hash)));
        let (followed, failed) = audit(run, chosen)?;
        hands += followed;
        matches += chosen.len() as u64;
        failures.extend(failed.iter().map(|failure| format!("{place}{failure}")));
        anyhow::Ok(())
    };
    check(&run, choice.matches(&run)?, "")?;
    for name in if choice.pick(&run)?.is_none() { run.events() } else { Vec::new() } {
        let event = RunReader::open(&event_dir(&run.dir, &name))?;
        check(&event, &event.matches, &format!("{name}, "))?;
    }
    failures
        .extend(unmatched_hashes.iter().map(|given| format!("no seed here has the hash {}", quoted(given))));

    let mut out = io::stdout().lock();
    ignore_closed_pipe(failures.iter().try_for_each(|failure| writeln!(out, "{}", printable(failure))))?;
    let failed = grouped(failures.len() as u64);
    let checked = format!("{} in {}", counted(hands, "hand"), counted(matches, "match"));
    ignore_closed_pipe(writeln!(out, "{checked}, {failed} failed"))?;
    Ok(ExitCode::from(u8::from(!failures.is_empty())))
}
