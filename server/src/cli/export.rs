use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use felt_arena_referee::plan::MatchPlan;
use felt_arena_reports::export::{Format, Selection};
use felt_arena_store::RunReader;
use felt_arena_text::{InputError, did_you_mean, quoted};

use super::choice::Choice;

const BUFFER_BYTES: usize = 1 << 16;

/// Write a run's hands to standard output
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arena export > hands.phhs\n  arena export --format csv --as mine > decisions.csv"
)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Phh)]
    format: Format,
    /// Write only this bot's hands, and of them only what it could see
    #[arg(long = "as", value_name = "NAME")]
    viewer: Option<String>,
}

pub fn run(Args { choice, format, viewer }: Args) -> anyhow::Result<ExitCode> {
    let run = choice.open()?;
    let matches = choice.pick(&run)?.map_or(&run.matches[..], std::slice::from_ref);
    let viewer = viewer.map(|name| bot_named(&name, &run, matches)).transpose()?;
    if !run.finished {
        let _ = writeln!(
            io::stderr(),
            "warning: the run is not finished, so these are only the hands stored so far"
        );
    }
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock());
    Selection { run: &run, matches, viewer }.write(format, &mut out)?;
    Ok(ExitCode::SUCCESS)
}

fn bot_named(name: &str, run: &RunReader, matches: &[MatchPlan]) -> Result<usize, InputError> {
    let playing = run.settings.bots.iter().enumerate();
    let playing = playing.filter(|(bot, _)| matches.iter().any(|match_plan| match_plan.bots.contains(bot)));
    let found = playing.clone().find(|(_, bot)| bot.name.to_lowercase() == name.to_lowercase());
    found.map(|(bot, _)| bot).ok_or_else(|| {
        let remedy = did_you_mean(name, playing.map(|(_, bot)| bot.name.as_str()));
        InputError(format!("--as: no bot named {} played these hands; {remedy}", quoted(name)))
    })
}
