use std::{
    io::{self, Write},
    process::ExitCode,
};

use crate::settings_file;

/// Print the JSON Schema of arena.yaml, for an editor
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena schema > arena.schema.json\n\
    Then begin arena.yaml with:\n  # yaml-language-server: $schema=arena.schema.json")]
pub struct Args {}

pub fn run(Args {}: Args) -> anyhow::Result<ExitCode> {
    writeln!(io::stdout(), "{:#}", settings_file::schema())?;
    Ok(ExitCode::SUCCESS)
}
