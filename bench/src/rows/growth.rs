//! What more hands cost in time, memory and disk.

use std::time::Instant;

use anyhow::{Result, ensure};

use super::LONG_MATCH;
use crate::{
    arena::{Arena, Match},
    median,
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

/// The first hand of a short match against the last of a long one.
pub fn replay(arena: &mut Arena) -> Result<Vec<Line>> {
    let (folder, mut times) = (tempfile::tempdir()?, Vec::new());
    for (hands, hand) in [("1000", "1"), ("1000000", "1000000")] {
        let run = |words: &[&str]| {
            let (start, output) =
                (Instant::now(), arena.command().args(words).current_dir(&folder).output()?);
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Ok(1e3 * start.elapsed().as_secs_f64())
        };
        run(&["match", "builtin:call", "builtin:call", "--hands", hands, "--out", hands])?;
        times.push(median(
            (0..41).map(|_| run(&["replay", hands, "--hand", hand])).collect::<Result<Vec<_>>>()?,
        ));
    }
    let line =
        Line::new("the last hand of a million, against the first of a thousand", times[1] / times[0], "×");
    Ok(vec![line.detail(format!("{:.1} ms, then {:.1} ms", times[0], times[1])).at_most(1.5)])
}
