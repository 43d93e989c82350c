//! Times `arena` as a whole command, with every hand stored.

use std::{
    collections::HashMap,
    env, fs, io,
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Output, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::median;

const RUNS: usize = 3;
const MEMORY_INTERVAL: Duration = Duration::from_millis(5);

/// A `Match` has the same bot in every seat, and default settings except for `flags`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Match {
    pub bot: String,
    pub seats: usize,
    pub game: &'static str,
    pub hands: u64,
    pub flags: &'static [&'static str],
}

impl Match {
    /// Returns heads-up no-limit between two built-in callers.
    pub fn of(hands: u64) -> Self {
        Self { bot: "builtin:call".to_owned(), seats: 2, game: "holdem", hands, flags: &[] }
    }
}

/// A `Workload` is something for `arena` to play.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Workload {
    Match(Match),
    /// The text of a settings file.
    File(String),
}

impl From<Match> for Workload {
    fn from(workload: Match) -> Self {
        Self::Match(workload)
    }
}

/// A `Cost` holds the time, memory and disk that a workload took.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub decisions_per_second: f64,
    /// The peak memory of the referee's own process, without the bots. It is not a number where there is no `/proc`.
    pub peak_megabytes: f64,
    /// The size of the run's whole folder, divided by its hands.
    pub bytes_per_hand: f64,
    /// In a single tournament, the number of times that all its tables played a hand.
    pub steps: Option<f64>,
}

/// An `Arena` is a built `arena` program, with the costs that have been measured for it.
pub struct Arena {
    pub program: PathBuf,
    measured: HashMap<Workload, Cost>,
}

impl Arena {
    pub fn new(program: PathBuf) -> Self {
        Self { program, measured: HashMap::new() }
    }

    pub fn beside_this_program() -> Result<Self> {
        let program = env::current_exe()?.with_file_name("arena");
        ensure!(program.is_file(), "{} is missing; run scripts/bench", program.display());
        Ok(Self::new(program))
    }

    pub fn command(&self) -> Command {
        Command::new(&self.program)
    }

    /// Returns the medians of a few runs. Rows that ask for the same workload share them.
    pub fn cost(&mut self, workload: impl Into<Workload>) -> Result<Cost> {
        let workload = workload.into();
        if let Some(&cost) = self.measured.get(&workload) {
            return Ok(cost);
        }
        let runs = (0..RUNS).map(|_| self.play(&workload)).collect::<Result<Vec<_>>>();
        let runs = runs.with_context(|| format!("cannot measure {workload:?}"))?;
        let cost = Cost {
            seconds: median(runs.iter().map(|run| run.seconds)),
            decisions_per_second: median(runs.iter().map(|run| run.decisions_per_second)),
            peak_megabytes: median(runs.iter().map(|run| run.peak_megabytes)),
            bytes_per_hand: median(runs.iter().map(|run| run.bytes_per_hand)),
            steps: runs[0].steps,
        };
        self.measured.insert(workload, cost);
        Ok(cost)
    }

    /// Runs `arena match` or `arena test`. Returns the report, and the seconds that it took.
    pub fn report(&self, subcommand: &str, bots: &[String], flags: &[&str]) -> Result<(Value, f64)> {
        let folder = tempfile::tempdir()?;
        let mut command = self.command();
        command
            .arg(subcommand)
            .args(bots)
            .args(flags)
            .args(["--json", "--out"])
            .arg(folder.path().join("run"));
        let start = Instant::now();
        let mut output = command.output()?;
        let seconds = start.elapsed().as_secs_f64();
        if subcommand == "test" {
            // It exits with 1 for any verdict but `better`.
            output.status = ExitStatus::default();
        }
        Ok((faultless_report(&output)?, seconds))
    }

    /// Measures a single run.
    pub fn play(&self, workload: &Workload) -> Result<Cost> {
        let folder = tempfile::tempdir()?;
        let out = folder.path().join("run");
        let mut command = self.command();
        match workload {
            Workload::Match(workload) => {
                command.arg("match").args(vec![&workload.bot; workload.seats]).args(workload.flags);
                command.args(["--game", workload.game, "--hands", &workload.hands.to_string()]);
            }
            Workload::File(text) => {
                let file = folder.path().join("arena.yaml");
                fs::write(&file, text)?;
                command.arg("run").arg(file);
            }
        }
        command.args(["--seed", "42", "--json"]);
        command.arg("--out").arg(&out).current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));

        let start = Instant::now();
        let referee = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (running, ended) = mpsc::channel();
        let process = referee.id();
        let memory = thread::spawn(move || peak_bytes(process, &ended));
        let output = referee.wait_with_output()?;
        let seconds = start.elapsed().as_secs_f64();
        drop(running);
        let report = faultless_report(&output)?;
        let number = |key: &str| report[key].as_f64().with_context(|| format!("the report has no {key}"));
        let peak = memory.join().expect("reading memory does not panic");
        let is_one_tournament = report["tournaments"].as_array().is_some_and(|all| all.len() == 1);
        Ok(Cost {
            seconds,
            decisions_per_second: number("decisions")? / seconds,
            peak_megabytes: peak.map_or(f64::NAN, |bytes| bytes as f64 / 1e6),
            bytes_per_hand: folder_bytes(&out)? as f64 / number("hands")?,
            steps: is_one_tournament.then(|| self.last_step(&out)).transpose()?,
        })
    }

    fn last_step(&self, run: &Path) -> Result<f64> {
        let hands = String::from_utf8(self.command().arg("export").arg(run).output()?.stdout)?;
        let round = hands.lines().rev().find_map(|line| line.strip_prefix("_round = "));
        Ok(round.context("the export has no round")?.parse()?)
    }
}

/// Reads a command's JSON report, and fails if a bot had a fault. The referee answers at once for a bot that
/// forfeits, which would look like speed.
pub fn faultless_report(output: &Output) -> Result<Value> {
    ensure!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout)?;
    let bots =
        report["bots"].as_array().or(report["standings"].as_array()).context("the report has no bots")?;
    ensure!(bots.iter().all(|bot| bot["faults"] == 0), "a bot had faults: {report}");
    Ok(report)
}

/// Returns the last high-water mark that the kernel showed before the process ended. The one that `wait` reports
/// would count the bots too.
fn peak_bytes(process: u32, ended: &mpsc::Receiver<()>) -> Option<u64> {
    let mut peak = memory(process, "VmHWM");
    while ended.recv_timeout(MEMORY_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        peak = peak.max(memory(process, "VmHWM"));
    }
    peak
}

/// Returns one figure from the process's status in `/proc`, in bytes.
pub fn memory(process: u32, field: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?;
    Some(1024 * line.trim().strip_suffix(" kB")?.parse::<u64>().ok()?)
}

fn folder_bytes(folder: &Path) -> io::Result<u64> {
    let bytes = |entry: io::Result<fs::DirEntry>| {
        let entry = entry?;
        let metadata = entry.metadata()?;
        if metadata.is_dir() { folder_bytes(&entry.path()) } else { Ok(metadata.len()) }
    };
    fs::read_dir(folder)?.map(bytes).sum()
}
