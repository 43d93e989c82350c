//! Other arenas, which the user has built, on the same work: heads-up no-limit between two callers, with no log.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{baseline::on_one_core, median, report::Line, timed};

const DEALER_HANDS: u32 = 10_000;
const CALLS_A_HAND: u32 = 8;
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

fn program(path: &str) -> Result<PathBuf, String> {
    let found = fs::canonicalize(path).ok().filter(|path| path.is_file());
    found.ok_or_else(|| {
        "no such file; give the built program's path, in full or from the project's root".to_owned()
    })
}

impl Peers {
    pub fn measure(&self) -> Result<Vec<Line>> {
        let mut lines = Vec::new();
        if let Some(dealer) = &self.acpc_dealer {
            lines.push(at_its_best("the ACPC dealer", || deal(dealer))?);
        }
        if let Some(program) = &self.poker_arena {
            lines.push(at_its_best("poker-arena, in-process", || {
                compete(program, "builtin:caller", 100_000)
            })?);
            let caller = program.with_file_name("wire-caller");
            if caller.is_file() {
                let bot = format!("cmd:{}", shell_words::quote(&caller.to_string_lossy()));
                lines.push(at_its_best("poker-arena, with processes", || compete(program, &bot, 2_000))?);
            }
        }
        Ok(lines)
    }
}

/// A referee that waits for each decision is often faster on one core than on several.
fn at_its_best(subject: &str, play: impl Fn() -> Result<f64> + Sync) -> Result<Line> {
    let usual = || anyhow::Ok(median((0..3).map(|_| play()).collect::<Result<Vec<_>>>()?));
    let best = usual().and_then(|free| Ok(free.max(on_one_core(usual)?)));
    Ok(Line::speed(subject, best.with_context(|| format!("cannot measure {subject}"))?))
}

fn deal(dealer: &Path) -> Result<f64> {
    let (folder, mut command) = (tempfile::tempdir()?, Command::new(dealer));
    fs::write(folder.path().join("game"), GAME)?;
    command
        .args(["bench", "game", &DEALER_HANDS.to_string(), "42", "a", "b", "-l", "-q"])
        .current_dir(&folder);
    let start = Instant::now();
    let mut dealer = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut said = BufReader::new(dealer.stdout.take().context("no output")?).lines();
    let ports = said.next().context("it named no ports")??;
    let seat = |port| Command::new(env::current_exe()?).args(["--acpc-caller", "127.0.0.1", port]).spawn();
    let bots = ports.split_whitespace().map(seat).collect::<Result<Vec<_>, _>>()?;
    ensure!(dealer.wait()?.success(), "the match broke off");
    let seconds = start.elapsed().as_secs_f64();
    for mut bot in bots {
        bot.wait()?;
    }
    Ok(f64::from(DEALER_HANDS * CALLS_A_HAND) / seconds)
}

fn compete(program: &Path, bot: &str, decks: u32) -> Result<f64> {
    let mut command = Command::new(program);
    command.args([
        "run",
        "--game",
        "holdem-nl",
        "--bot",
        bot,
        "--bot",
        bot,
        "--seed",
        "42",
        "--output",
        "json",
    ]);
    let (printed, seconds) = timed(command.args(["--hands", &decks.to_string()]))?;
    let report: Value = serde_json::from_str(&printed)?;
    let bots = report["bots"].as_array().context("its report has no bots")?;
    ensure!(bots.iter().all(|bot| bot["faults"] == 0), "a bot had faults");
    Ok(report["hands"].as_f64().context("its report has no hands")? * f64::from(CALLS_A_HAND) / seconds)
}
