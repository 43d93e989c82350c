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

/// One bot in every seat, with default settings but for `flags`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Match {
    pub bot: String,
    pub seats: usize,
    pub game: &'static str,
    pub hands: u64,
    pub flags: &'static [&'static str],
}

impl Match {
    /// Heads-up no-limit between two built-in callers.
    pub fn of(hands: u64) -> Self {
        Self { bot: "builtin:call".to_owned(), seats: 2, game: "holdem", hands, flags: &[] }
    }
}

/// What `arena` is to play.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    Match(Match),
    /// The text of a settings file.
    File(String),
}

impl From<Match> for Work {
    fn from(terms: Match) -> Self {
        Self::Match(terms)
    }
}

/// What some work cost.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub decisions_a_second: f64,
    /// The referee's own process, without the bots.
    pub peak_megabytes: f64,
    /// The whole folder of the run.
    pub bytes_a_hand: f64,
    /// In a single tournament, how often all its tables played a hand.
    pub rounds: Option<f64>,
}

pub struct Arena {
    program: PathBuf,
    measured: HashMap<Work, Cost>,
}

impl Arena {
    pub fn beside_this_program() -> Result<Self> {
        let program = env::current_exe()?.with_file_name("arena");
        ensure!(program.is_file(), "{} is missing; run scripts/bench", program.display());
        Ok(Self { program, measured: HashMap::new() })
    }

    pub fn command(&self) -> Command {
        Command::new(&self.program)
    }

    /// The medians of a few runs. Rows that ask for the same match share them.
    pub fn cost(&mut self, terms: impl Into<Work>) -> Result<Cost> {
        let terms = terms.into();
        if let Some(&cost) = self.measured.get(&terms) {
            return Ok(cost);
        }
        let runs = (0..RUNS).map(|_| self.play(&terms)).collect::<Result<Vec<_>>>();
        let runs = runs.with_context(|| format!("cannot measure {terms:?}"))?;
        let cost = Cost {
            seconds: median(runs.iter().map(|run| run.seconds)),
            decisions_a_second: median(runs.iter().map(|run| run.decisions_a_second)),
            peak_megabytes: median(runs.iter().map(|run| run.peak_megabytes)),
            bytes_a_hand: median(runs.iter().map(|run| run.bytes_a_hand)),
            rounds: runs[0].rounds,
        };
        self.measured.insert(terms, cost);
        Ok(cost)
    }

    /// What `arena test` says. It exits with 1 for any verdict but `better`.
    pub fn verdict(&self, bots: &[String], flags: &[&str]) -> Result<String> {
        let (folder, mut command) = (tempfile::tempdir()?, Command::new(&self.program));
        command.arg("test").args(bots).args(flags).args(["--json", "--out"]).arg(folder.path().join("run"));
        let output = Output { status: ExitStatus::default(), ..command.output()? };
        Ok(faultless_report(&output)?["verdict"].as_str().context("the report has no verdict")?.to_owned())
    }

    /// Plays one match, for its report and the seconds that it took.
    pub fn report(&self, bots: &[String], flags: &[&str]) -> Result<(Value, f64)> {
        let (folder, mut command) = (tempfile::tempdir()?, Command::new(&self.program));
        command.arg("match").args(bots).args(flags).args(["--json", "--out"]).arg(folder.path().join("run"));
        let start = Instant::now();
        let output = command.output()?;
        let seconds = start.elapsed().as_secs_f64();
        Ok((faultless_report(&output)?, seconds))
    }

    /// A single run, for work that takes long.
    pub fn play(&self, terms: &Work) -> Result<Cost> {
        let folder = tempfile::tempdir()?;
        let out = folder.path().join("run");
        let mut command = Command::new(&self.program);
        match terms {
            Work::Match(terms) => {
                command.arg("match").args(vec![&terms.bot; terms.seats]).args(terms.flags);
                command.args(["--game", terms.game, "--hands", &terms.hands.to_string()]);
            }
            Work::File(text) => {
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
        let peak = memory.join().expect("reading memory does not panic").context("/proc tells no memory")?;
        let is_one_tournament = report["tournaments"].as_array().is_some_and(|all| all.len() == 1);
        Ok(Cost {
            seconds,
            decisions_a_second: number("decisions")? / seconds,
            peak_megabytes: peak as f64 / 1e6,
            bytes_a_hand: folder_bytes(&out)? as f64 / number("hands")?,
            rounds: is_one_tournament.then(|| self.last_round(&out)).transpose()?,
        })
    }

    fn last_round(&self, run: &Path) -> Result<f64> {
        let hands = String::from_utf8(Command::new(&self.program).arg("export").arg(run).output()?.stdout)?;
        let round = hands.lines().rev().find_map(|line| line.strip_prefix("_round = "));
        Ok(round.context("the export has no round")?.parse()?)
    }
}

/// A bot that forfeits is answered for at once, which would pass for speed.
pub fn faultless_report(output: &Output) -> Result<Value> {
    ensure!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout)?;
    let bots =
        report["bots"].as_array().or(report["standings"].as_array()).context("the report has no bots")?;
    ensure!(bots.iter().all(|bot| bot["faults"] == 0), "a bot had faults: {report}");
    Ok(report)
}

/// The kernel's high-water mark, as last seen. The one that `wait` reports would count the bots too.
fn peak_bytes(process: u32, ended: &mpsc::Receiver<()>) -> Option<u64> {
    let mut peak = memory(process, "VmHWM");
    while ended.recv_timeout(MEMORY_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        peak = peak.max(memory(process, "VmHWM"));
    }
    peak
}

/// A line of the process's status, in bytes.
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
