//! Decisions a second between always-call bots.

use std::env;

use anyhow::Result;
use felt_arena_engine::Preset;

use super::{LONG_MATCH, PYTHON_CALLER, TYPESCRIPT_CALLER, WITHOUT_NATIVE};
use crate::{
    arena::{Arena, Match, Workload},
    report::{Line, grouped, rate},
};

const PRESET_RUNS: usize = 3;
/// The hands of each preset's run. They are few, since some twenty games play this many.
const PRESET_HANDS: u64 = 200_000;

pub fn rust(arena: &mut Arena) -> Result<Vec<Line>> {
    Ok(vec![speed(arena, "built-in bots", Match::of(LONG_MATCH))?.at_least(15.0)])
}

pub fn python(arena: &mut Arena) -> Result<Vec<Line>> {
    let bot = format!("{WITHOUT_NATIVE} {PYTHON_CALLER}");
    Ok(vec![speed(arena, "Python SDK bots", Match { bot, ..Match::of(LONG_MATCH / 2) })?.at_least(3.0)])
}

pub fn typescript(arena: &mut Arena) -> Result<Vec<Line>> {
    let bot = TYPESCRIPT_CALLER.to_owned();
    Ok(vec![speed(arena, "TypeScript SDK bots", Match { bot, ..Match::of(LONG_MATCH / 2) })?.at_least(4.0)])
}

pub fn rust_command(arena: &mut Arena) -> Result<Vec<Line>> {
    let bot = shell_words::join([&*env::current_exe()?.to_string_lossy(), "--caller", "0"]);
    Ok(vec![speed(arena, "Rust SDK bots", Match { bot, ..Match::of(LONG_MATCH) })?.at_least(15.0)])
}

pub fn six_seats(arena: &mut Arena) -> Result<Vec<Line>> {
    let heads_up = arena.cost(Match::of(LONG_MATCH))?.decisions_per_second;
    let six = Match { seats: 6, ..Match::of(180_000) };
    let share =
        Line::new("six seats", arena.cost(six.clone())?.decisions_per_second / heads_up, "× heads-up");
    Ok(vec![speed(arena, "six seats", six)?, share.at_least(0.5)])
}

/// Measures an ACPC bot in each seat, through the adapter.
pub fn acpc(arena: &mut Arena) -> Result<Vec<Line>> {
    let run = serde_json::to_string(&(env::current_exe()?, "--acpc-caller"))?;
    let mut speed = |subject: &str, stateless: bool, hands: u64| -> Result<Line> {
        let bot = format!("{{protocol: acpc, run: {run}, stateless: {stateless}, copies: 2}}");
        let cost =
            arena.cost(Workload::File(format!("game: acpc-nolimit\nhands: {hands}\nbots: [{bot}]")))?;
        Ok(Line::speed(format!("{subject}, {} hands", grouped(hands as f64)), cost.decisions_per_second))
    };
    Ok(vec![
        speed("stateless ACPC bots", true, 20_000)?.at_least(0.3),
        speed("ACPC bots at one table", false, 4_000)?.at_least(0.3),
    ])
}

pub fn short_match(arena: &mut Arena) -> Result<Vec<Line>> {
    Ok(vec![
        Line::new("1,000 hands, command to result", arena.cost(Match::of(1_000))?.seconds * 1e3, "ms")
            .at_most(100.0),
    ])
}

/// Compares each preset that is not hold'em with hold'em, over as many hands. The games take turns, and the fastest
/// run of each counts, so that a busy moment of the machine is charged to none.
pub fn games(arena: &mut Arena) -> Result<Vec<Line>> {
    let is_other =
        |preset: &&Preset| preset.game().family().name != "holdem" || preset.description().is_mixed();
    let others = Preset::all().iter().filter(is_other).map(|preset| preset.name);
    let mut fastest: Vec<(&str, f64)> =
        ["holdem"].into_iter().chain(others).map(|game| (game, 0.0)).collect();
    for _ in 0..PRESET_RUNS {
        for (game, fastest) in &mut fastest {
            let run = arena.play(&Match { game, ..Match::of(PRESET_HANDS) }.into())?;
            *fastest = run.decisions_per_second.max(*fastest);
        }
    }
    let (_, holdem) = fastest.remove(0);
    let line = |(game, own)| Line::new(game, own / holdem, "× holdem").detail(rate(own)).at_least(0.5);
    Ok(fastest.into_iter().map(line).collect())
}

pub(super) fn speed(arena: &mut Arena, subject: &str, workload: Match) -> Result<Line> {
    let subject = format!("{subject}, {} hands", grouped(workload.hands as f64));
    Ok(Line::speed(subject, arena.cost(workload)?.decisions_per_second))
}
