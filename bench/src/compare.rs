//! Times this build beside another on the same work. The two take turns, so that a busy moment slows both.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::{
    arena::{Arena, Match, Workload},
    report::Line,
    rows::six_player_tournaments,
    timed,
};

/// The fastest of this many runs counts, because other work on the machine can only slow a run down.
const RUNS: usize = 5;
const MAX_TIME_RATIO: f64 = 1.05;
const CORRECTED_MATCH: &str = "{hands: 200000, bots: [builtin:tight, builtin:loose]}";
const RING_GAME: &str =
    "{format: ring, game: {seats: 6}, hands: 3000, bots: [{run: builtin:loose, copies: 6}]}";
const EXPORTED_MATCH: &str = "match builtin:loose builtin:random --seed 42 --hands 60000";

/// A `Job` does some work with a build, and returns the seconds that it took. Each takes a second or two.
type Job = fn(&Build) -> Result<f64>;

const JOBS: &[(&str, Job)] = &[
    ("built-in bots", |build| build.play(Match::of(500_000))),
    ("Rust SDK bots", |build| build.play(Match { bot: build.rust_bot.clone(), ..Match::of(400_000) })),
    ("Python SDK bots", |build| build.play(Match { bot: build.python_bot.clone(), ..Match::of(150_000) })),
    ("TypeScript SDK bots", |build| build.play(Match { bot: build.node_bot.clone(), ..Match::of(120_000) })),
    ("one table", |build| build.play(Match { flags: &["--tables", "1"], ..Match::of(10_000) })),
    ("six seats", |build| build.play(Match { seats: 6, ..Match::of(90_000) })),
    ("a ring game", |build| build.play(Workload::File(RING_GAME.to_owned()))),
    ("tournaments", |build| build.play(six_player_tournaments(400))),
    ("a match with luck correction", |build| build.play(Workload::File(CORRECTED_MATCH.to_owned()))),
    ("export", |build| Ok(build.run("export")?.1)),
    ("verify", |build| Ok(build.run("verify hands.phhs")?.1)),
];

/// A `Build` is one `arena` program, with the commands of an always-call bot in each of its SDKs.
struct Build {
    arena: Arena,
    rust_bot: String,
    python_bot: String,
    node_bot: String,
    /// The folder with the run to export and the hands to verify.
    folder: TempDir,
}

impl Build {
    /// Uses the SDKs of the checkout in which `arena` was built, and this checkout's for any that are not built
    /// there.
    fn new(arena: Arena) -> Result<Self> {
        let find = |built: &str| -> Result<PathBuf> {
            let own = arena.program.ancestors().map(|folder| folder.join(built)).find(|path| path.exists());
            own.map_or_else(|| fs::canonicalize(built), Ok).with_context(|| format!("{built} is missing"))
        };
        let rust = Some(arena.program.with_file_name("felt-arena-bench")).filter(|path| path.is_file());
        let rust = rust.unwrap_or(env::current_exe()?);
        let python = find("sdk/python/src")?;
        let node = find("sdk/typescript/dist")?.with_file_name("examples/always-call.js");
        eprintln!("{:?} plays with the SDKs of {rust:?}, {python:?} and {node:?}", arena.program);

        let folder = tempfile::tempdir()?;
        let quoted = |path: &Path| shell_words::quote(&path.to_string_lossy()).into_owned();
        // A checkout may be read-only, and Python would then compile its SDK at every start.
        let python_env =
            format!("PYTHONPATH={} PYTHONPYCACHEPREFIX={}", quoted(&python), quoted(folder.path()));
        let build = Self {
            rust_bot: format!("{} --caller 0", quoted(&rust)),
            python_bot: format!("env {python_env} .venv/bin/python sdk/python/examples/always_call.py"),
            node_bot: format!("node {}", quoted(&node)),
            arena,
            folder,
        };
        build.run(EXPORTED_MATCH)?;
        fs::write(build.folder.path().join("hands.phhs"), build.run("export")?.0)?;
        Ok(build)
    }

    fn play(&self, workload: impl Into<Workload>) -> Result<f64> {
        Ok(self.arena.play(&workload.into())?.seconds)
    }

    fn run(&self, arguments: &str) -> Result<(String, f64)> {
        timed(self.arena.command().args(arguments.split(' ')).current_dir(&self.folder))
    }
}

/// Returns a line for each job, with this build's time as a multiple of the other's.
pub fn measure(this: Arena, other: Arena) -> Result<Vec<Line>> {
    let builds = [Build::new(this)?, Build::new(other)?];
    let mut fastest = [[f64::INFINITY; 2]; JOBS.len()];
    for run in 1..=RUNS {
        eprintln!("comparing, run {run} of {RUNS}");
        for ((subject, job), fastest) in JOBS.iter().zip(&mut fastest) {
            for side in [run % 2, 1 - run % 2] {
                let seconds = job(&builds[side]).with_context(|| format!("cannot measure {subject}"))?;
                fastest[side] = fastest[side].min(seconds);
            }
        }
    }
    let lines = JOBS.iter().zip(fastest).map(|((subject, _), [this, other])| {
        let line = Line::new(*subject, this / other, "× the other's time");
        line.detail(format!("{this:.2} s against {other:.2} s")).at_most(MAX_TIME_RATIO)
    });
    Ok(lines.collect())
}
