use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use super::choice::Choice;
use crate::{
    input::{WrongInput, did_you_mean, quoted},
    plan::Match,
    reports::export::{Format, Selection},
    store::Run,
};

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

fn bot_named(name: &str, run: &Run, matches: &[Match]) -> Result<usize, WrongInput> {
    let playing = run.settings.bots.iter().enumerate();
    let playing = playing.filter(|(bot, _)| matches.iter().any(|of| of.bots.contains(bot)));
    let found = playing.clone().find(|(_, bot)| bot.name.to_lowercase() == name.to_lowercase());
    found.map(|(bot, _)| bot).ok_or_else(|| {
        let remedy = did_you_mean(name, playing.map(|(_, bot)| bot.name.as_str()));
        WrongInput(format!("--as: no bot named {} played these hands; {remedy}", quoted(name)))
    })
}
