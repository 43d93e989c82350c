//! Measures the `Engine` service, as a Python bot calls it.

use std::{env, process::Command};

use anyhow::Result;

use crate::{arena::Arena, median, report::Line, timed};

pub fn from_python(_: &mut Arena) -> Result<Vec<Line>> {
    let line = |(subject, opponent)| {
        let mut python = Command::new(".venv/bin/python");
        python.arg("bench/equity.py").arg(env::current_exe()?.with_file_name("arena")).arg(opponent);
        let seconds: Result<Vec<f64>, _> = timed(&mut python)?.0.lines().map(str::parse).collect();
        let subject = format!("1,000 equities of 1,000 samples, {subject}");
        Ok(Line::new(subject, median(seconds?) * 1e3, "ms").at_most(500.0))
    };
    [("any hand", "random"), ("a range", "22+, A2s+, KTs+, ATo+, KQo:0.5")].into_iter().map(line).collect()
}
