use std::{ffi::OsString, path::PathBuf, process::ExitCode};

use felt_arena_runner::launcher::supervisor;

/// Run a bot, and kill all that it started once standard input closes
#[derive(clap::Args)]
pub struct Args {
    scratch: PathBuf,
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

pub fn run(Args { scratch, command }: Args) -> anyhow::Result<ExitCode> {
    Ok(supervisor::supervise(&scratch, &command[0], &command[1..]))
}
