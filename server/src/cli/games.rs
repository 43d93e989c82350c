//! `arena games`, which lists the games.

use std::{
    io::{self, Write},
    process::ExitCode,
};

/// List the games, each with its rules in a line
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena games")]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    io::stdout().write_all(felt_arena_reports::games().as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
