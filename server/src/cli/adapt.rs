use std::{process::ExitCode, time::Duration};

use felt_arena_engine::Chips;
use felt_arena_legacy::{LegacyGame, Variant, mit::Twist};
use felt_arena_referee::settings::Protocol;
use felt_arena_runner::adapters::{run_adapter, run_probe};

/// Play a bot of another arena at the referee in ARENA_ADDRESS
#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = |name: &str| Protocol::named(name).ok_or("it is acpc or mit"))]
    protocol: Protocol,
    #[arg(long, default_value = "holdem")]
    #[arg(value_parser = |name: &str| Variant::named(name).ok_or("it is holdem, kuhn or leduc"))]
    variant: Variant,
    #[arg(long)]
    seats: usize,
    #[arg(long)]
    small_blind: Chips,
    #[arg(long)]
    big_blind: Chips,
    #[arg(long, default_value_t)]
    ante: Chips,
    /// The bet of the first round of fixed-limit Kuhn or Leduc
    #[arg(long, default_value_t)]
    small_bet: Chips,
    /// The bet of the second round of fixed-limit Leduc
    #[arg(long, default_value_t)]
    big_bet: Chips,
    #[arg(long)]
    stack: Chips,
    /// The most bets in a round of fixed-limit. 0 is no-limit
    #[arg(long)]
    cap: u32,
    /// How many tables to play, each with a process of its own
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    copies: u32,
    /// The year of the twist for which an MIT bot was written
    #[arg(long)]
    year: Option<u16>,
    /// Only find out that year, and exit with its last two digits
    #[arg(long)]
    probe: bool,
    /// With --probe, the time that the bot has to connect
    #[arg(long)]
    startup_ms: Option<u64>,
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args {
        protocol,
        variant,
        seats,
        small_blind,
        big_blind,
        ante,
        small_bet,
        big_bet,
        stack,
        cap,
        copies,
        year,
        probe,
        startup_ms,
        command,
    } = args;
    let game = LegacyGame { variant, seats, small_blind, big_blind, ante, small_bet, big_bet, stack, cap };
    let twist = Twist::ALL.into_iter().find(|twist| Some(twist.year()) == year);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    if probe {
        return Ok(runtime.block_on(run_probe(game, startup_ms.map(Duration::from_millis), &command)));
    }
    runtime.block_on(run_adapter(protocol, twist, game, copies, &command))
}
