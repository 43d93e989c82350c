use std::process::ExitCode;

use felt_arena_reports::json;

use super::{
    flags::{Length, Options, Table},
    play_run::play_run,
};
use crate::settings_file::{self, Node};

/// Play one match, with no file
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arena match 'python3 bot.py' builtin:tight --hands 100000 --seed 42\n  \
    arena match remote builtin:loose --decision-time off"
)]
pub struct Args {
    /// One for each seat: builtin:NAME (call, fold, raise, random, tight, loose), a command in quotes,
    /// acpc:COMMAND or mit:DIR for a bot of another arena, or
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
    const PLACE: &str = "arena match";
    let mut root =
        table.root(PLACE, bots.iter().zip(1..).map(|(bot, nth)| (format!("bot {nth}"), None, bot)))?;
    length.apply_to(&mut root);
    options.apply_to(&mut root);
    let seats = Node::text(PLACE, bots.len().to_string());
    play_run(
        settings_file::read_setup(&root, &std::env::current_dir()?, Some(&seats))?,
        &options,
        json::one_match,
    )
}
