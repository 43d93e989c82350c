//! `arena verify`, which checks hand histories.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use felt_arena_reports::phh::{self, Rake};

use super::closed_pipe::ignore_closed_pipe;

/// Replay PHH hand histories under the house rules.
///
/// Prints a line for each hand that fails, then `N hands, M failed`. Exits with 1 if any did.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena verify hands.phhs logs/")]
pub struct Args {
    /// Files, folders to search for .phh and .phhs files, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Accept finishing stacks in which the winners are short by a rake, of up to a quarter of the pot
    #[arg(long, visible_alias = "rake")]
    allow_rake: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let rake = if args.allow_rake { Rake::Allowed } else { Rake::Refused };
    let mut tallies = phh::verify(&args.paths, rake)?;
    let mut out = io::stdout().lock();
    let mut hands = 0;
    let mut failed = 0;
    let printed = tallies.try_for_each(|tally| {
        hands += tally.hands;
        failed += tally.failures.len();
        tally.failures.iter().try_for_each(|failure| writeln!(out, "{failure}"))
    });
    ignore_closed_pipe(printed.and_then(|()| writeln!(out, "{hands} hands, {failed} failed")))?;
    Ok(ExitCode::from(u8::from(failed > 0)))
}
