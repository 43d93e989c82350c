//! Writing and checking hand histories, against pokerkit on the same hands.

use std::{fs, process::Command};

use anyhow::Result;

use crate::{
    arena::Arena,
    median,
    report::{Line, grouped},
    timed,
};

const HANDS: u32 = 3_000;

pub fn against_pokerkit(arena: &mut Arena) -> Result<Vec<Line>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("hands.phhs");
    let run = |words: &[&str]| timed(arena.command().args(words).current_dir(&folder));
    run(&["match", "builtin:loose", "builtin:random", "--seed", "42", "--hands", &HANDS.to_string()])?;
    fs::write(&file, run(&["export"])?.0)?;
    let (printed, _) = timed(Command::new(".venv/bin/python").arg("bench/pokerkit_replay.py").arg(&file))?;
    let theirs: f64 = printed.trim().parse()?;
    let line = |words: &[&str]| {
        let ours = median((0..9).map(|_| Ok(run(words)?.1)).collect::<Result<Vec<_>>>()?);
        let [fast, slow] = [ours, theirs].map(|seconds| grouped(f64::from(HANDS) / seconds));
        let line = Line::new(words[0], theirs / ours, "× pokerkit");
        Ok(line.detail(format!("{fast} against {slow} hands/s")).at_least(50.0))
    };
    [&["verify", "hands.phhs"][..], &["export"]].into_iter().map(line).collect()
}
