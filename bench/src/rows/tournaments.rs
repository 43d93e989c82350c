//! Many small tournaments, and one large one.

use anyhow::{Context, Result};

use super::LONG_MATCH;
use crate::{
    arena::{Arena, Match, Workload},
    report::{Line, grouped, rate},
};

const REPEAT: u32 = 1000;
const FIELD: u32 = 1000;

pub fn six_player_tournaments(count: u32) -> Workload {
    let bots = "[{run: builtin:call, copies: 6}]";
    Workload::File(format!("{{format: tournament, game: {{seats: 6}}, repeat: {count}, bots: {bots}}}"))
}

pub fn repeated(arena: &mut Arena) -> Result<Vec<Line>> {
    let own = arena.cost(six_player_tournaments(REPEAT))?.decisions_per_second;
    let six_seats = arena.cost(Match { seats: 6, ..Match::of(180_000) })?.decisions_per_second;
    let heads_up = arena.cost(Match::of(LONG_MATCH))?.decisions_per_second;
    Ok(vec![
        Line::speed(format!("{} six-player tournaments", grouped(REPEAT.into())), own),
        Line::new("against a ladder of six seats", own / six_seats, "×")
            .detail(rate(six_seats))
            .at_least(0.5),
        Line::new("against a heads-up ladder", own / heads_up, "×").detail(rate(heads_up)),
    ])
}

pub fn large_field(arena: &mut Arena) -> Result<Vec<Line>> {
    let small = arena.cost(field(FIELD / 10))?;
    let large = arena.cost(field(FIELD))?;
    let [before, after] = [small, large].map(|cost| cost.steps.map(|steps| cost.seconds * 1e3 / steps));
    let (before, after) = before.zip(after).context("the report is not of a single tournament")?;
    Ok(vec![
        Line::new(format!("{} bots, to a winner", grouped(FIELD.into())), large.seconds, "s").at_most(120.0),
        Line::new("the referee's peak memory", large.peak_megabytes, "MB").at_most(500.0),
        // Workload that grew with the square of the field would show as 100.
        Line::new("a round of hands at ten times the field", after / before, "×")
            .detail(format!("{before:.1} ms, then {after:.1} ms"))
            .at_most(15.0),
    ])
}

/// Four kinds of built-in bot in equal numbers, with default settings.
fn field(bots: u32) -> Workload {
    let entries = ["tight", "loose", "random", "call"]
        .map(|bot| format!("- {{run: builtin:{bot}, copies: {}}}\n", bots / 4));
    Workload::File(format!("format: tournament\nbots:\n{}", entries.concat()))
}
