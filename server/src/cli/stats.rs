//! `arena stats`, which shows where bots win and lose.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::bail;
use felt_arena_reports::{
    StatsReport,
    analysis::BotStats,
    json::{self, StatsJson},
};
use felt_arena_text::InputError;

use super::{
    choice::Choice,
    command_line,
    output_format::{FormatFlags, OutputFormat},
};

/// Show where a bot wins and loses, and its costliest hands
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arena stats --as mine\n  arena stats runs/mine --format csv > stats.csv"
)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// The bot's name in the run [default: every bot]
    #[arg(long = "as", visible_alias = "bot", value_name = "NAME")]
    bot: Option<String>,
    /// How many of its costliest hands to list
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(..=1000))]
    costliest: u16,
    #[command(flatten)]
    format: FormatFlags,
}

pub fn run(Args { choice, bot, costliest, format }: Args) -> anyhow::Result<ExitCode> {
    let run = choice.open()?;
    let matches = choice.matches(&run)?;
    let bots = match bot {
        Some(name) => [run.settings.find_bot("--as", &name)?].into(),
        None => (0..run.settings.bots.len()).collect(),
    };
    let stats = BotStats::of(&run, matches, &bots, costliest.into())?;
    if stats.is_empty() {
        bail!(InputError("no such hands are stored; choose another run, --match or --bot".to_owned()));
    }
    let report = StatsReport { run: &run, stats: &stats, program: &command_line::program() };
    io::stdout().write_all(&match format.chosen() {
        OutputFormat::Table => report.text().into_bytes(),
        OutputFormat::Json => json::pretty(&StatsJson::new(&report))?.into_bytes(),
        OutputFormat::Csv => report.csv()?,
    })?;
    Ok(ExitCode::SUCCESS)
}
