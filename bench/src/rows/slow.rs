//! Measures matches in which the bots or the network take the time, and the referee must not add to it.

use std::{
    env,
    io::{BufRead, BufReader},
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use crate::{
    arena::{Arena, Workload, faultless_report},
    delay,
    report::{Line, rate},
};

const THINKING: Duration = Duration::from_millis(1);
const ROUND_TRIP: Duration = Duration::from_millis(50);
const FAR_HANDS: u32 = 10_000;

/// Measures how busy the cores are in a ladder with more legs than there are cores.
pub fn thinking(arena: &mut Arena) -> Result<Vec<Line>> {
    let cores = thread::available_parallelism()?.get();
    let run = serde_json::to_string(&(env::current_exe()?, "--caller", THINKING.as_micros().to_string()))?;
    let ladder = format!("{{hands: 500, bots: [{{run: {run}, copies: {}}}]}}", cores + 1);
    let decisions = arena.cost(Workload::File(ladder))?.decisions_per_second;
    let busy = 100.0 * decisions * THINKING.as_secs_f64() / cores as f64;
    Ok(vec![
        Line::new("cores busy with bots that think for 1 ms", busy, "%")
            .detail(rate(decisions))
            .at_least(90.0),
    ])
}

pub fn far_away(arena: &mut Arena) -> Result<Vec<Line>> {
    let folder = tempfile::tempdir()?;
    let mut command = arena.command();
    command.args(["match", "remote", "builtin:call", "--json", "--hands", &FAR_HANDS.to_string()]);
    let start = Instant::now();
    let mut referee = command.current_dir(&folder).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let mut output =
        BufReader::new(referee.stderr.take().context("no output")?).lines().map_while(Result::ok);
    let invitation = output.find(|line| line.contains("ARENA_TOKEN")).context("no bot was invited")?;
    let mut bot = arena.command();
    for (name, value) in invitation.split_whitespace().filter_map(|word| word.split_once('=')) {
        match name {
            "ARENA_ADDRESS" => bot.env(name, delay::proxy(value.parse()?, ROUND_TRIP)?.to_string()),
            _ => bot.env(name, value),
        };
    }
    bot.args(["bot", "call"]).status()?;
    faultless_report(&referee.wait_with_output()?)?;
    let hands = f64::from(FAR_HANDS) / start.elapsed().as_secs_f64();
    Ok(vec![Line::new("a remote bot, 50 ms away", hands, "hands/s").at_least(1000.0)])
}
