//! `arena hands`, which searches a run.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use felt_arena_reports::{
    HandList,
    analysis::{Filter, Search},
    json::{self, HandListJson},
};

use super::{choice::Choice, command_line};

/// Find hands by what happened in them
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arena hands --as mine --worst\n  arena hands --as mine --position BTN --cards AKs,QQ --all-in"
)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// Only this bot's seat
    #[arg(long = "as", id = "as", value_name = "NAME")]
    bot: Option<String>,
    /// The biggest losses first
    #[arg(long, conflicts_with = "best")]
    worst: bool,
    /// The biggest wins first
    #[arg(long)]
    best: bool,
    /// It had a fault, or a repair
    #[arg(long)]
    faults: bool,
    /// It was all-in, or called a player who was
    #[arg(long)]
    all_in: bool,
    /// It came to the showdown
    #[arg(long)]
    showdown: bool,
    /// It sat in one of these positions, such as BTN or SB,BB
    #[arg(long)]
    position: Option<String>,
    /// It was dealt these cards or ranks, or one of a list: AsKd, As, QQ, AKs, AKo, or 'AA,KK'
    #[arg(long)]
    cards: Option<String>,
    /// The board had these cards or ranks
    #[arg(long, value_name = "CARDS")]
    board: Option<String>,
    /// One of its notes holds this text
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// The pot had at least these chips
    #[arg(long, value_name = "CHIPS")]
    min_pot: Option<String>,
    /// The most hands to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let Args { bot, worst, best, faults, all_in, showdown, position, cards, board, note, min_pot, .. } = args;
    let filter = Filter { bot, worst, best, faults, all_in, showdown, position, cards, board, note, min_pot };
    let run = args.choice.open()?;
    let search = Search::new(&filter, &run, |key| format!("--{}", key.replace('_', "-")))?;
    let (hands, count) = search.find_in(&run, args.choice.matches(&run)?, args.limit)?;
    let list = HandList { run: &run, hands: &hands, count, program: &command_line::program() };
    let text = if args.json { json::pretty(&HandListJson::new(&list))? } else { list.text() };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
