use std::{path::PathBuf, process::ExitCode};

use felt_arena_runner::sandbox::{self, Stage};

/// Run a bot in a sandbox, as standard input describes it, until that closes
#[derive(clap::Args)]
pub struct Args {
    /// Start init, in a sandbox that shows this program at this path
    #[arg(long, conflicts_with = "inside")]
    enter: Option<PathBuf>,
    /// Be the sandbox's init
    #[arg(long)]
    inside: bool,
}

pub fn run(Args { enter, inside }: Args) -> anyhow::Result<ExitCode> {
    Ok(sandbox::confine(match enter {
        Some(arena_path) => Stage::Entry(arena_path),
        None if inside => Stage::Init,
        None => Stage::Outer,
    }))
}
