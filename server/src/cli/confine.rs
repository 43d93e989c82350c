use std::process::ExitCode;

use felt_arena_runner::sandbox;

/// Run a bot in a sandbox, as standard input describes it, until that closes
#[derive(clap::Args)]
pub struct Args {
    #[arg(long)]
    inside: bool,
}

pub fn run(Args { inside }: Args) -> anyhow::Result<ExitCode> {
    Ok(sandbox::confine(inside))
}
