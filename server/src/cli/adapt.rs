use std::process::ExitCode;

use crate::{
    adapters::relay,
    config::{Holdem, Protocol},
};

/// Play a bot of another arena at the referee in ARENA_ADDRESS
#[derive(clap::Args)]
pub struct Args {
    protocol: Protocol,
    #[command(flatten)]
    game: Holdem,
    /// How many tables to play, each with a process of its own
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    copies: u32,
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

pub fn run(Args { protocol, game, copies, command }: Args) -> anyhow::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(relay(protocol, game, copies, &command))
}
