use std::{
    io::{self, Write},
    process::ExitCode,
};

use felt_arena_text::counted;

use super::{closed_pipe::ignore_closed_pipe, entry, runtime};
use crate::check::{Finding, Verdict, check_over_grpc};

/// Walk a bot through the awkward cases, and say how to mend what fails. Exits with 1 if anything does
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arena check mine\n  arena check 'python3 bot.py' --game badugi")]
pub struct Args {
    /// A name in arena.yaml, a command in quotes, builtin:NAME or `remote`
    bot: String,
    /// A game's name, or a map [default: that of arena.yaml for a bot named there, else holdem]
    #[arg(long)]
    game: Option<String>,
    /// The time for one decision [default: that of arena.yaml for a bot named there, else 2s]
    #[arg(long, value_name = "TIME")]
    decision_time: Option<String>,
    /// Hands for each case. Lower it for a slow bot
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u16).range(1..=1000))]
    hands: u16,
}

pub fn run(Args { bot, game, decision_time, hands }: Args) -> anyhow::Result<ExitCode> {
    let setup = entry::first_in_settings("arena check", &bot, &entry::Overrides { game, decision_time })?;

    let mut failed = 0;
    let report = |name: &str, finding: Finding| {
        failed += u64::from(finding.verdict == Verdict::Fail);
        // If this cannot be printed, printing the verdict will say why.
        let _ = io::stdout().write_all(finding.line(name).as_bytes());
    };
    let runtime = runtime::start(1, 1, "arena check")?;
    let interruption = Box::pin(runtime.block_on(async { runtime::interruption() })?);
    check_over_grpc(&runtime, &setup, hands.into(), interruption, report)?;
    let verdict = if failed == 0 {
        "Nothing failed".to_owned()
    } else {
        format!("{} failed", counted(failed, "check"))
    };
    ignore_closed_pipe(writeln!(io::stdout(), "\n{verdict}."))?;
    Ok(ExitCode::from(u8::from(failed > 0)))
}
