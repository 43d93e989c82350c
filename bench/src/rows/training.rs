//! Measures `felt-arena-sim` from Python, beside other libraries for training poker bots.

use std::process::Command;

use anyhow::Result;

use crate::{
    arena::Arena,
    baseline::on_one_core,
    median,
    report::{Line, grouped, rate},
    timed,
};

const RUNS: usize = 5;

/// Returns the result of one function of `training.py`.
pub fn measure(name: &str) -> Result<f64> {
    let printed =
        on_one_core(|| timed(Command::new(".venv/bin/python").args(["bench/training.py", name])))?.0;
    // A library may print too.
    Ok(printed.lines().last().unwrap_or_default().parse()?)
}

/// Returns the median of each measurement. They take turns, so that a busy moment slows them all.
fn medians<const N: usize>(names: [&str; N]) -> Result<[f64; N]> {
    let mut samples = names.map(|_| Vec::new());
    for _ in 0..RUNS {
        for (name, samples) in names.iter().zip(&mut samples) {
            samples.push(measure(name)?);
        }
    }
    Ok(samples.map(median))
}

pub fn tables(_: &mut Arena) -> Result<Vec<Line>> {
    let [ours, open_spiel, rlcard, pokers] = medians(["tables", "open_spiel", "rlcard", "pokers"])?;
    let line =
        |subject, speed: f64| Line::new(subject, speed / open_spiel, "× OpenSpiel").detail(rate(speed));
    Ok(vec![
        line("4,096 tables", ours).at_least(15.0),
        line("OpenSpiel", open_spiel),
        line("RLCard", rlcard),
        line("pokers, with no observation", pokers),
    ])
}

pub fn one_hand(_: &mut Arena) -> Result<Vec<Line>> {
    let [ours, theirs] = medians(["hand", "open_spiel_hand"])?;
    let detail = format!("{} against {} a second", grouped(ours), grouped(theirs));
    Ok(vec![Line::new("clone and apply", ours / theirs, "× OpenSpiel").detail(detail).at_least(2.0)])
}

pub fn ranges(_: &mut Arena) -> Result<Vec<Line>> {
    let [calls] = medians(["ranges"])?;
    Ok(vec![Line::new("1,081 hands against a range, on the river", calls, "a second").at_least(10_000.0)])
}

pub fn memory(_: &mut Arena) -> Result<Vec<Line>> {
    Ok(vec![Line::new("growth over 100 million steps", measure("memory")?, "MB").at_most(1.0)])
}
