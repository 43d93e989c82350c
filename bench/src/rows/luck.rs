//! What scoring saves in hands and in time, and whether its intervals can be believed.

use std::env;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{
    arena::Arena,
    median,
    report::{Line, grouped},
};

/// None of these bots is in the population on which the weights were trained.
const UNLIKE_PAIRS: [[&str; 2]; 7] = [
    ["builtin:tight", "builtin:loose"],
    ["simulator:0.6", "builtin:tight"],
    ["chart:14", "builtin:loose"],
    ["chart:14", "simulator:0.6"],
    ["chart:22", "builtin:tight"],
    ["builtin:call", "builtin:loose"],
    ["shover:26", "builtin:loose"],
];
const CLOSE_PAIRS: [[&str; 2]; 2] = [["simulator:0.6", "simulator:0.62"], ["chart:14", "chart:16"]];
pub const SIX_BOTS: [&str; 6] =
    ["builtin:tight", "builtin:loose", "chart:22", "simulator:0.7", "chart:18", "simulator:0.6"];
/// All but the caller bet sizes that are off the solver's tree.
const AGAINST_SOLVER: [&str; 8] = [
    "builtin:tight",
    "builtin:loose",
    "builtin:random",
    "builtin:call",
    "builtin:fold",
    "chart:14",
    "simulator:0.6",
    "shover:26",
];
const OTHER_GAMES: [&str; 7] =
    ["omaha", "short-deck", "stud", "draw", "badugi", "deuce-to-seven", "kkamkkami-3"];

const HANDS: u64 = 100_000;
const SEEDS: u32 = 400;
const SHORT_HANDS: u64 = 2_000;
/// A saving in short matches is measured over this many, since the variance of one is itself noisy.
const SHORT_MATCHES: u64 = 8;
const TESTS: u32 = 100;
const LONG_HANDS: u64 = 4_000_000;

pub fn commands(bots: &[&str]) -> Result<Vec<String>> {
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

/// A `Saving` says how many times fewer hands give the same interval as counting chips without duplicate.
struct Saving {
    by_duplicate: f64,
    in_all: f64,
}

impl Saving {
    fn new(arena: &Arena, bots: &[&str], game: &str, hands: u64) -> Result<Self> {
        let mut variances = [0.0; 3];
        for seed in (1..=if hands == SHORT_HANDS { SHORT_MATCHES } else { 1 }).map(|seed| seed.to_string()) {
            let plain =
                Played::new(arena, bots, game, hands, &seed, &["--no-duplicate", "--no-luck-correction"])?;
            let scored = Played::new(arena, bots, game, hands, &seed, &[])?;
            variances[0] += plain.variance("raw_ci95")?;
            variances[1] += scored.variance("raw_ci95")?;
            variances[2] += scored.variance("ci95")?;
        }
        Ok(Self { by_duplicate: variances[0] / variances[1], in_all: variances[0] / variances[2] })
    }

    fn line(arena: &Arena, bots: &[&str], game: &str, hands: u64) -> Result<(f64, Line)> {
        let Self { by_duplicate, in_all } = Self::new(arena, bots, game, hands)?;
        let players = if bots.len() == 2 { name(bots) } else { format!("{} seats", bots.len()) };
        let line =
            Line::new(format!("{game}, {players}, {} hands", grouped(hands as f64)), in_all, "× fewer hands");
        Ok((in_all, line.detail(format!("duplicate alone {by_duplicate:.2}"))))
    }
}

pub fn against_solver(arena: &mut Arena) -> Result<Vec<Line>> {
    let line =
        |bot| Ok(Saving::line(arena, &[bot, "builtin:solver"], "holdem", SHORT_HANDS)?.1.at_least(10.0));
    AGAINST_SOLVER.into_iter().map(line).collect()
}

pub fn short_matches(arena: &mut Arena) -> Result<Vec<Line>> {
    let line = |bots: &[&str]| Saving::line(arena, bots, "holdem", SHORT_HANDS);
    let unlike = UNLIKE_PAIRS.iter().map(|bots| line(bots)).collect::<Result<Vec<_>>>()?;
    let middle = Line::new("their median", median(unlike.iter().map(|(saving, _)| *saving)), "× fewer hands");
    let mut lines: Vec<_> = unlike.into_iter().map(|(_, line)| line.at_least(3.0)).collect();
    lines.push(middle.at_least(5.0));
    lines.push(line(&SIX_BOTS)?.1.at_least(3.0));
    for bots in &CLOSE_PAIRS {
        lines.push(line(bots)?.1);
    }
    Ok(lines)
}

pub fn long_matches(arena: &mut Arena) -> Result<Vec<Line>> {
    let tables = UNLIKE_PAIRS.iter().chain(&CLOSE_PAIRS).map(|bots| &bots[..]).chain([&SIX_BOTS[..]]);
    tables.map(|bots| Ok(Saving::line(arena, bots, "holdem", HANDS)?.1)).collect()
}

pub fn limit(arena: &mut Arena) -> Result<Vec<Line>> {
    let line = |hands| Ok(Saving::line(arena, &UNLIKE_PAIRS[0], "holdem-limit", hands)?.1);
    [SHORT_HANDS, HANDS].into_iter().map(line).collect()
}

pub fn other_games(arena: &mut Arena) -> Result<Vec<Line>> {
    let line = |game| {
        let Saving { by_duplicate, in_all } = Saving::new(arena, &UNLIKE_PAIRS[0], game, SHORT_HANDS)?;
        let line = Line::new(
            format!("{game}, {}", name(&UNLIKE_PAIRS[0])),
            in_all / by_duplicate,
            "× duplicate alone",
        );
        Ok(line.detail(format!("{in_all:.2} times fewer hands")).at_least(2.0))
    };
    OTHER_GAMES.into_iter().map(line).collect()
}

pub fn coverage(arena: &mut Arena) -> Result<Vec<Line>> {
    coverage_of(arena, &UNLIKE_PAIRS[0], "holdem", LONG_HANDS)
}

pub fn coverage_all_in(arena: &mut Arena) -> Result<Vec<Line>> {
    coverage_of(arena, &["shover:26", "builtin:loose"], "holdem", LONG_HANDS)
}

pub fn coverage_close(arena: &mut Arena) -> Result<Vec<Line>> {
    coverage_of(arena, &CLOSE_PAIRS[1], "holdem", LONG_HANDS)
}

pub fn coverage_aivat(arena: &mut Arena) -> Result<Vec<Line>> {
    coverage_of(arena, &["chart:14", "builtin:solver"], "holdem", LONG_HANDS / 4)
}

pub fn coverage_stud(arena: &mut Arena) -> Result<Vec<Line>> {
    coverage_of(arena, &UNLIKE_PAIRS[0], "stud", LONG_HANDS / 8)
}

/// Checks the intervals of many short matches against their mean, and that against the chips of a very long match on
/// other cards.
fn coverage_of(arena: &Arena, bots: &[&str], game: &str, long_hands: u64) -> Result<Vec<Line>> {
    let long = Played::new(arena, bots, game, long_hands, "long", &["--no-luck-correction"])?;
    let (raw, raw_margin) = long.rates("raw_ci95")?[0];
    let short = |seed: u32| {
        Ok(Played::new(arena, bots, game, SHORT_HANDS, &seed.to_string(), &[])?.rates("ci95")?[0])
    };
    let short = (1..=SEEDS).map(short).collect::<Result<Vec<_>>>()?;
    let count = f64::from(SEEDS);

    let mean = short.iter().map(|(rate, _)| rate).sum::<f64>() / count;
    let covered = short.iter().filter(|(rate, margin)| (rate - mean).abs() <= *margin).count();
    let margin = short.iter().map(|(_, margin)| margin * margin).sum::<f64>().sqrt() / count;
    let errors = 1.96 * (mean - raw).abs() / margin.hypot(raw_margin);
    Ok(vec![
        Line::new(
            format!("{game}, {}, 95% intervals that cover", name(bots)),
            100.0 * covered as f64 / count,
            "%",
        )
        .detail(format!("{covered} of {SEEDS} matches of {} hands", grouped(SHORT_HANDS as f64)))
        .within(93.0, 97.0),
        Line::new(
            format!("their mean against {} raw hands", grouped(long_hands as f64)),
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
        let runs = (0..5).map(|_| Played::new(arena, &UNLIKE_PAIRS[0], "holdem", HANDS, "42", flags));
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
        Line::new("the time that scoring adds", 100.0 * (with / without - 1.0), "%").at_most(33.3),
    ])
}

fn name(bots: &[&str]) -> String {
    bots.join(" v ").replace("builtin:", "")
}
