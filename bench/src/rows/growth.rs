//! What more hands cost in time, memory and disk.

use anyhow::Result;

use super::LONG_MATCH;
use crate::{
    arena::{Arena, Match},
    report::Line,
};

pub fn ten_times_the_hands(arena: &mut Arena) -> Result<Vec<Line>> {
    let short = arena.cost(Match::of(LONG_MATCH / 10))?;
    let long = arena.cost(Match::of(LONG_MATCH))?;
    Ok(vec![
        Line::new("time for ten times the hands", long.seconds / short.seconds, "×")
            .detail(format!("{:.2} s, then {:.2} s", short.seconds, long.seconds))
            .at_most(11.0),
        Line::new("memory for ten times the hands", long.peak_megabytes / short.peak_megabytes, "×")
            .detail(format!("{:.1} MB, then {:.1} MB", short.peak_megabytes, long.peak_megabytes))
            .at_most(1.2),
        Line::new("the referee's peak memory", long.peak_megabytes, "MB").at_most(150.0),
    ])
}

pub fn disk(arena: &mut Arena) -> Result<Vec<Line>> {
    let bytes = arena.cost(Match::of(LONG_MATCH))?.bytes_a_hand;
    Ok(vec![Line::new("a heads-up hand on disk", bytes, "bytes").at_most(64.0)])
}
