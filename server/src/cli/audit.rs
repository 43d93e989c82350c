use std::{
    io::{self, Write},
    process::ExitCode,
};

use super::choice::Choice;
use crate::{
    audit::audit,
    input::{grouped, printable},
    reports::counted,
};

/// Deal a run's hands again from their seeds, and check every card, payoff and total against the record
#[derive(clap::Args)]
#[command(after_help = "Exits with 1 if anything differs.\n\nExample:\n  arena audit runs/served")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
}

pub fn run(Args { choice }: Args) -> anyhow::Result<ExitCode> {
    let run = choice.open()?;
    let matches = choice.matches(&run)?;
    let mut out = io::stdout().lock();
    let (hands, failures) = audit(&run, matches)?;
    // Whether anyone reads on, the exit code is the verdict.
    for failure in &failures {
        let _ = writeln!(out, "{}", printable(failure));
    }
    let (hands, matches) = (counted(hands, "hand"), counted(matches.len() as u64, "match"));
    let _ = writeln!(out, "{hands} in {matches}, {} failed", grouped(failures.len() as u64));
    Ok(ExitCode::from(u8::from(!failures.is_empty())))
}
