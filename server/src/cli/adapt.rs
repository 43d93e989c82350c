use std::process::ExitCode;

use felt_arena_engine::Chips;
use felt_arena_legacy::Holdem;
use felt_arena_referee::settings::Protocol;
use felt_arena_runner::adapters::run_adapter;

/// Play a bot of another arena at the referee in ARENA_ADDRESS
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = |name: &str| Protocol::named(name).ok_or("it is acpc or mit"))]
    protocol: Protocol,
    #[arg(long)]
    seats: usize,
    #[arg(long)]
    small_blind: Chips,
    #[arg(long)]
    big_blind: Chips,
    #[arg(long)]
    stack: Chips,
    /// The most bets in a round of fixed-limit. 0 is no-limit
    #[arg(long)]
    cap: u32,
    /// How many tables to play, each with a process of its own
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    copies: u32,
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

pub fn run(
    Args { protocol, seats, small_blind, big_blind, stack, cap, copies, command }: Args,
) -> anyhow::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(run_adapter(
        protocol,
        Holdem { seats, small_blind, big_blind, stack, cap },
        copies,
        &command,
    ))
}
