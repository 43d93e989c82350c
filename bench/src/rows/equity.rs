//! The `Engine` service, as a Python bot sees it.

use std::{env, process::Command};

use anyhow::{Result, ensure};

use crate::{arena::Arena, median, report::Line};

pub fn from_python(_: &mut Arena) -> Result<Vec<Line>> {
    let line = |(subject, opponent)| {
        let mut python = Command::new(".venv/bin/python");
        let output = python
            .arg("bench/equity.py")
            .arg(env::current_exe()?.with_file_name("arena"))
            .arg(opponent)
            .output()?;
        ensure!(
            output.status.success(),
            "bench/equity.py failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        let seconds: Result<Vec<f64>, _> =
            String::from_utf8(output.stdout)?.lines().map(str::parse).collect();
        let subject = format!("1,000 equities of 1,000 samples, {subject}");
        Ok(Line::new(subject, median(seconds?) * 1e3, "ms").at_most(500.0))
    };
    [("any hand", "random"), ("a range", "22+, A2s+, KTs+, ATo+, KQo:0.5")].into_iter().map(line).collect()
}
