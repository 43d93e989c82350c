use std::process::ExitCode;

use super::play::Options;
use crate::{
    config::{self, Node, Settings},
    reports::json,
};

/// Play one match, with no file
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arena match 'python3 bot.py' builtin:tight --hands 100000 --seed 42\n  \
    arena match remote builtin:loose --decision-time off"
)]
pub struct Args {
    /// One for each seat: builtin:NAME (call, fold, raise, random, tight, loose), a command in quotes, or
    /// `remote` to print an address and a token and wait
    #[arg(value_name = "BOT", required = true, num_args = 1..)]
    bots: Vec<String>,
    /// A game's name, or a map as in arena.yaml: '{preset: holdem, stack: 20000}'
    #[arg(long, default_value = "holdem")]
    game: String,
    /// How long each bot may take to connect [default: 30s, and no limit for a remote bot]
    #[arg(long, value_name = "TIME")]
    startup_time: Option<String>,
    #[command(flatten)]
    options: Options,
}

pub fn run(Args { bots, game, startup_time, options }: Args) -> anyhow::Result<ExitCode> {
    const PLACE: &str = "arena match";
    let entries = bots.iter().zip(1..).map(|(bot, nth)| {
        let place = format!("bot {nth}");
        let mut entry = Node::map(&place);
        entry.set("run", Node::text(&place, bot));
        if let Some(time) = &startup_time {
            entry.set("startup_time", Node::text("--startup-time", time));
        }
        entry
    });
    let mut root = Node::map(PLACE);
    root.set("bots", Node::list(PLACE, entries.collect()));
    root.set("game", config::from_flag("--game", &game)?);
    options.apply_to(&mut root);
    let seats = Node::text(PLACE, bots.len().to_string());
    options.play(Settings::read(&root, &std::env::current_dir()?, Some(&seats))?, json::one_match)
}
