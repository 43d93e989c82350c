use std::{
    io::{self, Write},
    process::ExitCode,
};

use felt_arena_reports::{
    HandList,
    analysis::{Filter, Search},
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
    #[command(flatten)]
    filter: Filter,
    /// The most hands to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Args { choice, filter, limit, json }: Args) -> anyhow::Result<ExitCode> {
    let run = choice.open()?;
    let (hands, count) = Search::new(&filter, &run)?.over(&run, choice.matches(&run)?, limit)?;
    let list = HandList { run: &run, hands: &hands, count, program: &command_line::program() };
    let text = if json { format!("{:#}\n", list.json()) } else { list.table() };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
