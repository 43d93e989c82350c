use std::process::ExitCode;

use felt_arena_reports::json;

use super::{
    flags::{Length, Options, Table, listed_bots},
    play_run::play_run,
};

/// Play one match among the bots that you name
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arena match 'python3 bot.py' builtin:tight --hands 100000 --seed 42\n  \
    arena match remote builtin:loose --decision-time off"
)]
pub struct Args {
    /// One for each seat: a name in arena.yaml, builtin:NAME (call, fold, raise, random, tight, loose, solver), a command
    /// in quotes, solver:FILE, acpc:COMMAND or mit:DIR for a bot of another arena, or
    /// `remote` to print an address and a token and wait
    #[arg(value_name = "BOT", required = true, num_args = 1..)]
    bots: Vec<String>,
    #[command(flatten)]
    table: Table,
    #[command(flatten)]
    length: Length,
    #[command(flatten)]
    options: Options,
}

pub fn run(Args { bots, table, length, options }: Args) -> anyhow::Result<ExitCode> {
    let mut input = table.input("arena match", bots.len(), listed_bots(&bots))?;
    length.apply_to(&mut input);
    options.apply_to(&mut input);
    play_run(input.resolve()?, &options, json::one_match)
}
