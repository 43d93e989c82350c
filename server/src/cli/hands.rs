use std::{
    io::{self, Write},
    process::ExitCode,
};

use super::{choice::Choice, invocation};
use crate::{
    reports::HandList,
    scoring::{Filter, Search},
};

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
    let list = HandList { run: &run, hands: &hands, count, program: &invocation::program() };
    let text = if json { format!("{:#}\n", list.json()) } else { list.table() };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
