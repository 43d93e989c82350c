use std::{path::Path, process::ExitCode};

use felt_arena_bots::{Builtin, SolverBot};
use felt_arena_text::{InputError, did_you_mean, quoted};

use crate::settings_file::read_strategy;

/// Play a built-in bot at the referee in ARENA_ADDRESS, as `builtin:NAME` does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ARENA_ADDRESS=127.0.0.1:7777 ARENA_TOKEN=TOKEN arena bot tight")]
pub struct Args {
    /// call, fold, raise, random, tight, loose or solver, or solver:FILE for a strategy from `arena solve`
    name: String,
}

pub fn run(Args { name }: Args) -> anyhow::Result<ExitCode> {
    if let Some(file) = name.strip_prefix("solver:") {
        felt_arena_sdk::run(SolverBot::new(read_strategy(Path::new(file))?));
        return Ok(ExitCode::SUCCESS);
    }
    let bot = Builtin::named(&name).ok_or_else(|| {
        let remedy = did_you_mean(&name, Builtin::names());
        InputError(format!("no built-in bot is named {}; {remedy}", quoted(&name)))
    })?;
    bot.play();
    Ok(ExitCode::SUCCESS)
}
