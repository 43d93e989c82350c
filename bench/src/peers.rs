//! Measures other arenas, which the user has built, on heads-up no-limit between two callers, with no log.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{baseline::on_one_core, median, program, report::Line, timed};

const DEALER_HANDS: u32 = 10_000;
const DECISIONS_PER_HAND: u32 = 8;
const GAME: &str = "GAMEDEF\nnolimit\nnumPlayers = 2\nnumRounds = 4\nstack = 10000 10000\nblind = 100 50\n\
    firstPlayer = 2 1 1 1\nnumSuits = 4\nnumRanks = 13\nnumHoleCards = 2\nnumBoardCards = 0 3 1 1\nEND GAMEDEF\n";

#[derive(clap::Args)]
pub struct Peers {
    /// Also measure the ACPC's `dealer`, at this path
    #[arg(long, value_name = "PATH", value_parser = program)]
    acpc_dealer: Option<PathBuf>,
    /// Also measure `poker-arena`, at this path; and over its protocol, if its `wire-caller` is beside it
    #[arg(long, value_name = "PATH", value_parser = program)]
    poker_arena: Option<PathBuf>,
}

impl Peers {
    pub fn measure(&self) -> Result<Vec<Line>> {
        let mut lines = Vec::new();
        if let Some(dealer) = &self.acpc_dealer {
            lines.push(best_speed("the ACPC dealer", || acpc_dealer_speed(dealer))?);
        }
        if let Some(program) = &self.poker_arena {
            lines.push(best_speed("poker-arena, in-process", || {
                poker_arena_speed(program, "builtin:caller", 100_000)
            })?);
            let caller = program.with_file_name("wire-caller");
            if caller.is_file() {
                let bot = format!("cmd:{}", shell_words::quote(&caller.to_string_lossy()));
                lines.push(best_speed("poker-arena, with processes", || {
                    poker_arena_speed(program, &bot, 2_000)
                })?);
            }
        }
        Ok(lines)
    }
}

/// Measures on one core and on all, and keeps the better. A referee that waits for each decision is often faster on
/// one.
fn best_speed(subject: &str, play: impl Fn() -> Result<f64> + Sync) -> Result<Line> {
    let median_speed = || anyhow::Ok(median((0..3).map(|_| play()).collect::<Result<Vec<_>>>()?));
    let best = median_speed().and_then(|unpinned| Ok(unpinned.max(on_one_core(median_speed)?)));
    Ok(Line::speed(subject, best.with_context(|| format!("cannot measure {subject}"))?))
}

fn acpc_dealer_speed(dealer: &Path) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(dealer);
    fs::write(folder.path().join("game"), GAME)?;
    command
        .args(["bench", "game", &DEALER_HANDS.to_string(), "42", "a", "b", "-l", "-q"])
        .current_dir(&folder);
    let start = Instant::now();
    let mut dealer = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut output = BufReader::new(dealer.stdout.take().context("no output")?).lines();
    let ports = output.next().context("it named no ports")??;
    let seat = |port| Command::new(env::current_exe()?).args(["--acpc-caller", "127.0.0.1", port]).spawn();
    let bots = ports.split_whitespace().map(seat).collect::<Result<Vec<_>, _>>()?;
    ensure!(dealer.wait()?.success(), "the dealer failed during the match");
    let seconds = start.elapsed().as_secs_f64();
    for mut bot in bots {
        bot.wait()?;
    }
    Ok(f64::from(DEALER_HANDS * DECISIONS_PER_HAND) / seconds)
}

fn poker_arena_speed(program: &Path, bot: &str, decks: u32) -> Result<f64> {
    let mut command = Command::new(program);
    command.args(["run", "--game", "holdem-nl", "--seed", "42", "--output", "json"]);
    command.args(["--bot", bot, "--bot", bot]);
    let (printed, seconds) = timed(command.args(["--hands", &decks.to_string()]))?;
    let report: Value = serde_json::from_str(&printed)?;
    let bots = report["bots"].as_array().context("its report has no bots")?;
    ensure!(bots.iter().all(|bot| bot["faults"] == 0), "a bot had faults");
    Ok(report["hands"].as_f64().context("its report has no hands")? * f64::from(DECISIONS_PER_HAND) / seconds)
}
