//! What scoring saves in hands and in time, and whether its intervals can be believed.

use std::env;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{
    arena::Arena,
    median,
    report::{Line, grouped},
};

const UNLIKE_PAIRS: [[&str; 2]; 4] = [
    ["builtin:tight", "builtin:loose"],
    ["simulator:0.6", "builtin:tight"],
    ["chart:14", "builtin:loose"],
    ["chart:14", "simulator:0.6"],
];
const CLOSE_PAIRS: [[&str; 2]; 2] = [["simulator:0.6", "simulator:0.62"], ["chart:14", "chart:16"]];
const SIX_BOTS: [&str; 6] =
    ["builtin:tight", "builtin:loose", "chart:22", "simulator:0.7", "chart:18", "simulator:0.6"];
const OFTEN_ALL_IN: [&str; 2] = ["shover:26", "builtin:loose"];

const HANDS: u64 = 100_000;
const SEEDS: u32 = 400;
const SHORT_HANDS: u64 = 2_000;
const TESTS: u32 = 100;
const LONG_HANDS: u64 = 2_000_000;

fn commands(bots: &[&str]) -> Result<Vec<String>> {
    let program = env::current_exe()?;
    let command = |&bot: &&str| match bot.starts_with("builtin:") {
        true => bot.to_owned(),
        false => shell_words::join([&*program.to_string_lossy(), "--opponent", bot]),
    };
    Ok(bots.iter().map(command).collect())
}

/// A `Played` holds a match's report, and the seconds that it took.
struct Played {
    report: Value,
    seconds: f64,
}

impl Played {
    fn new(arena: &Arena, bots: &[&str], game: &str, hands: u64, seed: &str, flags: &[&str]) -> Result<Self> {
        let hands = hands.to_string();
        let (report, seconds) = arena.report(
            "match",
            &commands(bots)?,
            &[&["--game", game, "--hands", &hands, "--seed", seed], flags].concat(),
        )?;
        Ok(Self { report, seconds })
    }

    /// Returns each bot's rate and the half-width of its interval. `key` names the interval.
    fn rates(&self, key: &str) -> Result<Vec<(f64, f64)>> {
        let rate = |bot: &Value| {
            let [low, high]: [f64; 2] = serde_json::from_value(bot[key].clone())?;
            Ok(((low + high) / 2.0, (high - low) / 2.0))
        };
        self.report["bots"].as_array().context("the report has no bots")?.iter().map(rate).collect()
    }

    /// Returns a figure that is proportional to the hands needed for a given interval.
    fn variance(&self, key: &str) -> Result<f64> {
        Ok(self.rates(key)?.iter().map(|(_, margin)| margin * margin).sum())
    }
}

pub fn no_limit(arena: &mut Arena) -> Result<Vec<Line>> {
    heads_up(arena, "holdem")
}

pub fn limit(arena: &mut Arena) -> Result<Vec<Line>> {
    heads_up(arena, "holdem-limit")
}

fn heads_up(arena: &Arena, game: &str) -> Result<Vec<Line>> {
    let unlike = UNLIKE_PAIRS.iter().map(|bots| Ok(saving(arena, bots, game, HANDS)?.at_least(4.0)));
    unlike
        .chain(CLOSE_PAIRS.iter().map(|bots| Ok(saving(arena, bots, game, HANDS)?.at_least(10.0))))
        .collect()
}

pub fn other_tables(arena: &mut Arena) -> Result<Vec<Line>> {
    Ok(vec![
        saving(arena, &OFTEN_ALL_IN, "holdem", HANDS)?,
        saving(arena, &SIX_BOTS, "holdem", 60_000)?,
        saving(arena, &SIX_BOTS, "holdem-limit", 60_000)?,
    ])
}

/// Returns how many times fewer hands give the same interval as counting chips without duplicate.
fn saving(arena: &Arena, bots: &[&str], game: &str, hands: u64) -> Result<Line> {
    let single = Played::new(arena, bots, game, hands, "42", &["--no-duplicate"])?;
    let duplicate = Played::new(arena, bots, game, hands, "42", &[])?;
    let plain = single.variance("raw_ci95")?;
    let detail = format!(
        "duplicate {:.2}, all-in {:.2}, all-in and cards {:.2}",
        plain / duplicate.variance("raw_ci95")?,
        plain / single.variance("all_in_ci95")?,
        plain / single.variance("ci95")?
    );
    let subject =
        format!("{game}, {}", if bots.len() == 2 { name(bots) } else { format!("{} seats", bots.len()) });
    Ok(Line::new(subject, plain / duplicate.variance("ci95")?, "× fewer hands").detail(detail))
}

pub fn coverage(arena: &mut Arena) -> Result<Vec<Line>> {
    coverage_of(arena, &UNLIKE_PAIRS[0])
}

pub fn coverage_all_in(arena: &mut Arena) -> Result<Vec<Line>> {
    coverage_of(arena, &OFTEN_ALL_IN)
}

/// Checks the intervals of many short matches against one very long match on other cards.
fn coverage_of(arena: &Arena, bots: &[&str]) -> Result<Vec<Line>> {
    let long = Played::new(arena, bots, "holdem", LONG_HANDS, "long", &[])?;
    let (truth, _) = long.rates("ci95")?[0];
    let (raw, raw_margin) = long.rates("raw_ci95")?[0];
    let short = |seed: u32| {
        Ok(Played::new(arena, bots, "holdem", SHORT_HANDS, &seed.to_string(), &[])?.rates("ci95")?[0])
    };
    let short = (1..=SEEDS).map(short).collect::<Result<Vec<_>>>()?;
    let count = f64::from(SEEDS);

    let covered = short.iter().filter(|(rate, margin)| (rate - truth).abs() <= *margin).count();
    let mean = short.iter().map(|(rate, _)| rate).sum::<f64>() / count;
    let margin = short.iter().map(|(_, margin)| margin * margin).sum::<f64>().sqrt() / count;
    let errors = 1.96 * (mean - raw).abs() / margin.hypot(raw_margin);
    Ok(vec![
        Line::new(format!("{}, 95% intervals that cover", name(bots)), 100.0 * covered as f64 / count, "%")
            .detail(format!("{covered} of {SEEDS} matches of {} hands", grouped(SHORT_HANDS as f64)))
            .within(93.0, 97.0),
        Line::new(
            format!("their mean against {} raw hands", grouped(LONG_HANDS as f64)),
            errors,
            "standard errors",
        )
        .detail(format!("{mean:.2} ±{margin:.2} against {raw:.2} ±{raw_margin:.2}"))
        .at_most(3.0),
    ])
}

/// Counts how often `arena test` tells equal bots apart. Stacks are short, because it then decides soonest and is
/// likeliest to be wrong.
pub fn false_verdicts(arena: &mut Arena) -> Result<Vec<Line>> {
    let bots = commands(&["simulator:0.6", "twin:0.6"])?;
    let mut wrong = 0;
    for seed in 1..=TESTS {
        let flags =
            ["--game", "{stack: 1000}", "--margin", "0", "--max-hands", "4000", "--seed", &seed.to_string()];
        let (report, _) = arena.report("test", &bots, &flags)?;
        wrong += u32::from(report["verdict"].as_str().context("the report has no verdict")? != "undecided");
    }
    let line =
        Line::new("equal bots called better or worse", 100.0 * f64::from(wrong) / f64::from(TESTS), "%");
    Ok(vec![line.detail(format!("{wrong} of {TESTS} tests of 4,000 hands")).at_most(5.0)])
}

/// Compares the time to a given interval, which is proportional to the time for some hands times their variance.
pub fn time_to_an_interval(arena: &mut Arena) -> Result<Vec<Line>> {
    let measure = |flags| -> Result<(f64, f64)> {
        let runs = (0..3).map(|_| Played::new(arena, &UNLIKE_PAIRS[0], "holdem", HANDS, "42", flags));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        Ok((median(runs.iter().map(|run| run.seconds)), runs[0].rates("ci95")?[0].1))
    };
    let (with, margin) = measure(&[])?;
    let (without, raw_margin) = measure(&["--no-luck-correction"])?;
    let detail = format!("±{margin:.2} in {with:.2} s, and without ±{raw_margin:.2} in {without:.2} s");
    let sooner = without * raw_margin * raw_margin / (with * margin * margin);
    Ok(vec![
        Line::new(format!("{}, time to an interval", name(&UNLIKE_PAIRS[0])), sooner, "× sooner")
            .detail(detail)
            .at_least(1.0),
    ])
}

fn name(bots: &[&str]) -> String {
    bots.join(" v ").replace("builtin:", "")
}
