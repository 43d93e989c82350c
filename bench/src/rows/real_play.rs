//! Decisions a second between bots that play by their cards, so that the time includes the luck correction.

use std::process::Command;

use anyhow::Result;

use super::{WITHOUT_NATIVE, speed::speed};
use crate::{
    arena::{Arena, Match, Workload},
    report::Line,
    timed,
};

pub fn built_in(arena: &mut Arena) -> Result<Vec<Line>> {
    let cost =
        arena.cost(Workload::File("hands: 500000\nbots: [builtin:tight, builtin:loose]".to_owned()))?;
    Ok(vec![Line::speed("tight against loose", cost.decisions_per_second).at_least(14.0)])
}

pub fn python(arena: &mut Arena) -> Result<Vec<Line>> {
    let native = ".venv/bin/python bench/card_reader.py";
    let workload = |bot: String| Match { bot, ..Match::of(200_000) };
    Ok(vec![
        speed(arena, "Python card readers", workload(format!("{WITHOUT_NATIVE} {native}")))?.at_least(3.0),
        speed(arena, "Python card readers, native", workload(native.to_owned()))?.at_least(3.0),
    ])
}

/// Trains the example's network briefly, and plays it against itself.
pub fn network(arena: &mut Arena) -> Result<Vec<Line>> {
    let folder = tempfile::tempdir()?;
    let weights = folder.path().join("network.npz");
    let train = ["sdk/sim/examples/train_network.py", "--updates", "200", "--out"];
    timed(Command::new(".venv/bin/python").args(train).arg(&weights))?;
    let bot =
        shell_words::join([".venv/bin/python", "sdk/sim/examples/network.py", &weights.to_string_lossy()]);
    Ok(vec![speed(arena, "a Python network", Match { bot, ..Match::of(400_000) })?.at_least(10.0)])
}
