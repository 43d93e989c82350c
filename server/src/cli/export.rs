use std::{
    io::{self, Write},
    process::ExitCode,
};

use super::choice::Choice;
use crate::reports::export_phh;

/// Write a run's hands to standard output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena export --format phh > hands.phhs")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Phh)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Poker Hand History, with every card
    Phh,
}

pub fn run(Args { choice, format: Format::Phh }: Args) -> anyhow::Result<ExitCode> {
    let run = choice.open()?;
    let matches = choice.pick(&run)?.map_or(&run.matches[..], std::slice::from_ref);
    if !run.finished {
        let _ = writeln!(
            io::stderr(),
            "warning: the run is not finished, so these are only the hands stored so far"
        );
    }
    export_phh(&run, matches, &mut io::stdout().lock())?;
    Ok(ExitCode::SUCCESS)
}
