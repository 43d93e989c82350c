//! Decisions a second between always-call bots at one table, where each decision is a round trip.

use anyhow::Result;

use super::{PYTHON_CALLER, TYPESCRIPT_CALLER, WITHOUT_NATIVE, speed::speed};
use crate::{
    arena::{Arena, Match, Workload},
    report::Line,
};

fn one_leg(bot: &str, hands: u64) -> Match {
    Match { bot: bot.to_owned(), flags: &["--tables", "1", "--no-duplicate"], ..Match::of(hands) }
}

pub fn built_in(arena: &mut Arena) -> Result<Vec<Line>> {
    let two_legs = Match { flags: &["--tables", "1"], ..Match::of(20_000) };
    Ok(vec![
        speed(arena, "one table", one_leg("builtin:call", 20_000))?.at_least(0.5),
        speed(arena, "one table, two legs", two_legs)?.at_least(0.6),
    ])
}

pub fn ring(arena: &mut Arena) -> Result<Vec<Line>> {
    let file =
        "format: ring\ngame: {preset: holdem, seats: 6}\nhands: 6000\nbots: [{run: builtin:call, copies: 6}]";
    let cost = arena.cost(Workload::File(file.to_owned()))?;
    Ok(vec![Line::speed("a six-seat ring game", cost.decisions_per_second).at_least(0.5)])
}

pub fn python(arena: &mut Arena) -> Result<Vec<Line>> {
    let without_native = format!("{WITHOUT_NATIVE} {PYTHON_CALLER}");
    Ok(vec![
        speed(arena, "one table, Python", one_leg(&without_native, 10_000))?.at_least(0.15),
        speed(arena, "one table, Python, native", one_leg(PYTHON_CALLER, 20_000))?.at_least(0.4),
    ])
}

pub fn typescript(arena: &mut Arena) -> Result<Vec<Line>> {
    Ok(vec![speed(arena, "one table, TypeScript", one_leg(TYPESCRIPT_CALLER, 10_000))?.at_least(0.15)])
}
