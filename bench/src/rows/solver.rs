//! Measures the solver, how strong `builtin:solver` is, and `arena exploit`.

use std::{env, fs, time::Instant};

use anyhow::{Context, Result};
use clap::ValueEnum;
use felt_arena_engine::{Preset, Setup};
use felt_arena_solver::{Convergence, Solver, Table};
use serde_json::Value;

use super::training;
use crate::{
    arena::{Arena, Match, memory},
    blind::Blind,
    median,
    report::Line,
    simple_cfr::SimpleCfr,
    timed,
};

const SOLVER: &str = "builtin:solver";

/// Returns the report of `arena exploit`, and the seconds that it took.
fn exploit(arena: &Arena, bot: &str, game: &str, hands: u32) -> Result<(Value, f64)> {
    let folder = tempfile::tempdir()?;
    let mut command = arena.command();
    command.args([
        "exploit",
        bot,
        "--game",
        game,
        "--hands",
        &hands.to_string(),
        "--seed",
        "42",
        "--json",
        "--out",
    ]);
    let (printed, seconds) = timed(command.arg(folder.path().join("run")))?;
    Ok((serde_json::from_str(&printed)?, seconds))
}

/// Returns a win rate and the margin of its interval.
fn rate(score: &Value) -> Result<(f64, f64)> {
    let (rate, high) =
        score["bb_per_100"].as_f64().zip(score["ci95"][1].as_f64()).context("there is no rate")?;
    Ok((rate, high - rate))
}

pub fn small_games(arena: &mut Arena) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for (game, uniform) in [("kuhn", 11.0 / 24.0), ("leduc", 2.373_611_111_111)] {
        let antes = |bot| anyhow::Ok(rate(&exploit(arena, bot, game, 2)?.0)?.0 / 100.0);
        let found = antes(".venv/bin/python bench/uniform.py")?;
        let error = Line::new(
            format!("the error in exploiting uniform {game}"),
            (found - uniform).abs() * 1e9,
            "× 1e-9",
        );
        lines.push(error.detail(format!("{found:.12} antes a hand")).at_most(1.0));
        lines.push(
            Line::new(format!("exploiting {SOLVER} in {game}"), antes(SOLVER)? * 1e3, "antes/1,000")
                .at_most(1.0),
        );
    }

    let start = Instant::now();
    let leduc = Preset::named("leduc").context("it is a preset")?;
    let (game, setup) = leduc.description().deal(0, Setup::new(&leduc.stakes, [leduc.stack; 2]));
    let mut solver = Solver::new(Table::new("leduc", game, setup)?, "1")?;
    while matches!(solver.convergence(), Convergence::Exploitability(antes) if antes >= 0.001) {
        (0..25).for_each(|_| solver.iterate());
    }
    let (ours, theirs) = (start.elapsed().as_secs_f64(), training::measure("open_spiel_cfr")?);
    let line = Line::new("solving leduc to 0.001 antes", theirs / ours, "× OpenSpiel's CFR+");
    lines.push(line.detail(format!("{ours:.3} s against {theirs:.1} s")).at_least(10.0));
    Ok(lines)
}

pub fn published_figures(arena: &mut Arena) -> Result<Vec<Line>> {
    let line = |(bot, published): (&str, f64)| {
        let (rate, margin) = rate(&exploit(arena, bot, "acpc-nolimit", 10_000)?.0)?;
        let line = Line::new(format!("exploiting {bot} in acpc-nolimit"), rate, "bb/100");
        Ok(line
            .detail(format!("±{margin:.1}"))
            .within((published - margin).round(), (published + margin).round()))
    };
    [("builtin:fold", 75.0), ("builtin:call", 4900.0)].into_iter().map(line).collect()
}

pub fn opponents(arena: &mut Arena) -> Result<Vec<Line>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("simple-cfr.json");
    SimpleCfr::train_into(&file)?;
    let program = env::current_exe()?;
    let own = |flag, value: &str| shell_words::join([&*program.to_string_lossy(), flag, value]);
    let builtins = ["call", "fold", "raise", "random", "tight", "loose"]
        .map(|name| (name.to_owned(), format!("builtin:{name}")));
    let blind = Blind::value_variants().iter().filter_map(Blind::to_possible_value);
    let blind =
        blind.map(|style| (format!("a card-blind {}", style.get_name()), own("--blind", style.get_name())));
    let cfr = ("a simple CFR bot".to_owned(), own("--simple-cfr", &file.to_string_lossy()));
    let line = |(name, bot): (String, String)| {
        let (report, _) =
            arena.report("match", &[SOLVER.to_owned(), bot], &["--hands", "100000", "--seed", "42"])?;
        let (rate, margin) = rate(&report["bots"][0])?;
        let line = Line::new(format!("the interval's low end against {name}"), rate - margin, "bb/100");
        Ok(line.detail(format!("{rate:.1} ±{margin:.1}")).at_least(0.0))
    };
    builtins.into_iter().chain(blind).chain([cfr]).map(line).collect()
}

pub fn exploitability(arena: &mut Arena) -> Result<Vec<Line>> {
    let (rate, margin) = rate(&exploit(arena, SOLVER, "holdem", 30_000)?.0)?;
    Ok(vec![
        Line::new(format!("exploiting {SOLVER} in holdem"), rate, "bb/100")
            .detail(format!("±{margin:.1}"))
            .at_most(150.0),
    ])
}

pub fn costs(arena: &mut Arena) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for game in ["holdem", "acpc-nolimit"] {
        let two_hands = |bot: &str| {
            let bots = [bot.to_owned(), "builtin:call".to_owned()];
            let seconds =
                (0..5).map(|_| Ok(arena.report("match", &bots, &["--game", game, "--hands", "2"])?.1));
            anyhow::Ok(median(seconds.collect::<Result<Vec<_>>>()?))
        };
        lines
            .push(Line::new(format!("a match of two hands of {game}"), two_hands(SOLVER)?, "s").at_most(0.3));
    }
    // The largest strategy is read in this process, which has little else in it.
    let before = memory(std::process::id(), "VmRSS").context("no memory is reported")?;
    let strategy =
        felt_arena_solver::Strategy::read(&fs::read("crates/solver/strategies/acpc-nolimit.strategy")?[..])?;
    let after = memory(std::process::id(), "VmRSS").context("no memory is reported")?;
    drop(strategy);
    lines.push(
        Line::new("the largest strategy in memory", after.saturating_sub(before) as f64 / 1e6, "MB")
            .at_most(200.0),
    );

    let cost =
        arena.cost(Match { bot: SOLVER.to_owned(), flags: &["--no-duplicate"], ..Match::of(50_000) })?;
    lines.push(Line::new("playing itself", cost.decisions_per_second, "decisions/s").at_least(20_000.0));
    Ok(lines)
}

pub fn exploiting_the_starter(arena: &mut Arena) -> Result<Vec<Line>> {
    let (report, seconds) = exploit(arena, ".venv/bin/python server/kit/python/bot.py", "holdem", 10_000)?;
    let (rate, margin) = rate(&report)?;
    let line = Line::new("exploiting the Python starter for 10,000 hands", seconds, "s");
    Ok(vec![line.detail(format!("{rate:.0} ±{margin:.0} bb/100")).at_most(300.0)])
}
