//! Decisions a second between always-call bots.

use std::env;

use anyhow::{Context, Result};
use felt_arena_engine::{Family, Preset};

use super::LONG_MATCH;
use crate::{
    arena::{Arena, Match, Workload},
    report::{Line, grouped, rate},
};

/// The hands of each draw game. They are few, since eight games play this many.
const DRAW_HANDS: u64 = 60_000;

pub fn rust(arena: &mut Arena) -> Result<Vec<Line>> {
    Ok(vec![speed(arena, "built-in bots", Match::of(LONG_MATCH))?.at_least(15.0)])
}

pub fn python(arena: &mut Arena) -> Result<Vec<Line>> {
    let bot = ".venv/bin/python sdk/python/examples/always_call.py".to_owned();
    Ok(vec![speed(arena, "Python SDK bots", Match { bot, ..Match::of(LONG_MATCH / 2) })?.at_least(3.0)])
}

pub fn typescript(arena: &mut Arena) -> Result<Vec<Line>> {
    let bot = "node sdk/typescript/examples/always-call.js".to_owned();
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

pub fn one_table(arena: &mut Arena) -> Result<Vec<Line>> {
    Ok(vec![
        speed(arena, "one table", Match { flags: &["--tables", "1"], ..Match::of(20_000) })?.at_least(0.6),
    ])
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

/// Compares each draw family's first preset with hold'em over as many hands.
pub fn draw_games(arena: &mut Arena) -> Result<Vec<Line>> {
    let holdem = arena.cost(Match::of(DRAW_HANDS))?.decisions_per_second;
    let mut lines = Vec::new();
    for family in Family::all().iter().filter(|family| family.has_draws()) {
        let preset = Preset::all().iter().find(|preset| preset.game().family() == family);
        let game = preset.with_context(|| format!("no preset plays {}", family.name))?.name;
        let own = arena.cost(Match { game, ..Match::of(DRAW_HANDS) })?.decisions_per_second;
        lines.push(Line::new(game, own / holdem, "× holdem").detail(rate(own)).at_least(0.5));
    }
    Ok(lines)
}

fn speed(arena: &mut Arena, subject: &str, workload: Match) -> Result<Line> {
    let subject = format!("{subject}, {} hands", grouped(workload.hands as f64));
    Ok(Line::speed(subject, arena.cost(workload)?.decisions_per_second))
}
