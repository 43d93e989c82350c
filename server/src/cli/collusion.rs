//! `arena collusion`, which looks for bots that help each other.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use felt_arena_reports::{
    collusion_text,
    json::{self, CollusionJson},
};
use felt_arena_scoring::Collusion;
use felt_arena_store::{RunReader, latest_run};

use super::command_line;
use crate::limits::COLLUSION_HANDS;

/// Show whose play moves chips to whom, and flag the pairs in which one bot helps the other
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena collusion runs/served")]
pub struct Args {
    /// A run's folder [default: the latest under runs/]
    dir: Option<PathBuf>,
    /// Look at the latest matches, until they have had this many hands
    #[arg(long, value_name = "N", default_value_t = COLLUSION_HANDS)]
    hands: u64,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { dir, hands, json }: Args) -> anyhow::Result<ExitCode> {
    let run = RunReader::open(&dir.map_or_else(latest_run, Ok)?)?;
    let report = CollusionJson::new(&run.settings, &Collusion::of(&run, hands)?);
    let text =
        if json { json::pretty(&report)? } else { collusion_text(&command_line::program(), &run, &report) };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
