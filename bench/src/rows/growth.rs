//! What more hands cost in time, memory and disk.

use anyhow::Result;

use super::LONG_MATCH;
use crate::{
    arena::{Arena, Match, Workload},
    median,
    report::Line,
    timed,
};

pub fn ten_times_the_hands(arena: &mut Arena) -> Result<Vec<Line>> {
    let short = arena.cost(Match::of(LONG_MATCH))?;
    let long = arena.play(&Match::of(10 * LONG_MATCH).into())?;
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

/// Compares a large ladder with a small one whose matches are as long, and with one that has as many hands in all.
pub fn ten_times_the_bots(arena: &mut Arena) -> Result<Vec<Line>> {
    let ladder = |bots: u32, hands: u32| {
        Workload::File(format!("{{hands: {hands}, bots: [{{run: builtin:call, copies: {bots}}}]}}"))
    };
    let large = arena.play(&ladder(50, 2_000))?.decisions_per_second;
    let mut against = |subject: &str, hands: u32| {
        let small = arena.cost(ladder(5, hands))?.decisions_per_second;
        let line = Line::new(format!("a hand among 50 bots, against 5 {subject}"), small / large, "×");
        anyhow::Ok(line.detail(format!("{:.0} ns a decision, then {:.0}", 1e9 / small, 1e9 / large)))
    };
    Ok(vec![against("in matches as long", 2_000)?.at_most(1.0), against("with as many hands", 245_000)?])
}

pub fn disk(arena: &mut Arena) -> Result<Vec<Line>> {
    let bytes = arena.cost(Match::of(LONG_MATCH))?.bytes_per_hand;
    Ok(vec![Line::new("a heads-up hand on disk", bytes, "bytes").at_most(64.0)])
}

/// Compares the time to show the first hand of a short match and the last hand of a long one.
pub fn replay(arena: &mut Arena) -> Result<Vec<Line>> {
    let folder = tempfile::tempdir()?;
    let mut times = Vec::new();
    for (hands, hand) in [("1000", "1"), ("1000000", "1000000")] {
        let run = |words: &[&str]| Ok(1e3 * timed(arena.command().args(words).current_dir(&folder))?.1);
        run(&["match", "builtin:call", "builtin:call", "--hands", hands, "--out", hands])?;
        times.push(median(
            (0..41).map(|_| run(&["replay", hands, "--hand", hand])).collect::<Result<Vec<_>>>()?,
        ));
    }
    let line =
        Line::new("the last hand of a million, against the first of a thousand", times[1] / times[0], "×");
    Ok(vec![line.detail(format!("{:.1} ms, then {:.1} ms", times[0], times[1])).at_most(1.5)])
}
