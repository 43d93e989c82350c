use std::process::ExitCode;

use felt_arena_text::{InputError, did_you_mean, quoted};

use crate::bots;

/// Play a built-in bot at the referee in ARENA_ADDRESS, as `builtin:NAME` does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ARENA_ADDRESS=127.0.0.1:7777 ARENA_TOKEN=TOKEN arena bot tight")]
pub struct Args {
    /// call, fold, raise, random, tight or loose
    name: String,
}

pub fn run(Args { name }: Args) -> anyhow::Result<ExitCode> {
    let play = bots::named(&name).ok_or_else(|| {
        let remedy = did_you_mean(&name, bots::names());
        InputError(format!("no built-in bot is named {}; {remedy}", quoted(&name)))
    })?;
    play();
    Ok(ExitCode::SUCCESS)
}
