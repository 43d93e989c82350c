use std::{
    io::{self, Write},
    process::ExitCode,
};

use super::{entry, runtime};
use crate::{
    check::{Line, Verdict, check},
    config::{self, Node},
    reports::counted,
    transport::Launcher,
};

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
    let mut changes = Node::map("arena check");
    changes.set_from_flags([("decision_time", &decision_time)]);
    if let Some(game) = game {
        changes.set("game", config::from_flag("--game", &game)?);
    }
    let settings = entry::first_in_settings("arena check", &bot, &changes)?;

    let mut failed = 0;
    let tell = |Line { name, verdict, text }| {
        failed += u64::from(verdict == Verdict::Fail);
        let mark = match verdict {
            Verdict::Ok => "ok",
            Verdict::Note => "note",
            Verdict::Skip => "skip",
            Verdict::Fail => "FAIL",
        };
        // Whether anyone reads on, the exit code is the verdict.
        let _ = writeln!(io::stdout(), "{mark:<4}  {name:<18}  {}", text.replace('\n', "\n        "));
    };
    runtime::start(1, 1, "arena check")?.block_on(async {
        let (stop, launcher) = (runtime::interruption()?, Launcher::open(1).await?);
        let outcome = tokio::select! {
            outcome = check(&launcher, &settings, hands.into(), tell) => outcome,
            reason = stop => Err(reason),
        };
        launcher.close().await;
        outcome
    })?;
    let verdict = if failed == 0 {
        "Nothing failed".to_owned()
    } else {
        format!("{} failed", counted(failed, "check"))
    };
    let _ = writeln!(io::stdout(), "\n{verdict}.");
    Ok(ExitCode::from(u8::from(failed > 0)))
}
