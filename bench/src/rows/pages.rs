//! How fast the web pages are, and what their viewers cost a run.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    path::Path,
    process::Stdio,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};

use crate::{
    arena::Arena,
    host::{KillOnDrop, start_server},
    median,
    report::Line,
    timed,
};

const LONG_RUN: u64 = 10_000_000;
const LOADS: u64 = 41;
const VIEWERS: u32 = 50;
/// A live page reloads this often.
const REFRESH: Duration = Duration::from_secs(2);
const LADDER: &str = "{hands: 400000, seed: 42, bots: [builtin:tight, builtin:loose, builtin:random]}";
const PAGES: [(&str, &str); 4] = [
    ("the standings", "/"),
    ("a match", "/matches/1"),
    ("a bot", "/bots/1"),
    ("any hand", "/matches/1/hands/"),
];

/// A `View` is an `arena view` that runs until the value is dropped.
struct View {
    _process: KillOnDrop,
    address: String,
}

impl View {
    fn start(arena: &Arena, run: &Path) -> Result<Self> {
        let mut command = arena.command();
        let (_process, url) = start_server(command.arg("view").arg(run).args(["--port", "0"]))?;
        Ok(Self { _process, address: url.replace("http:", "").replace('/', "") })
    }

    fn get(&self, path: &str) -> Result<String> {
        let mut stream = TcpStream::connect(&self.address)?;
        let mut reply = String::new();
        stream.write_all(format!("GET {path} HTTP/1.0\r\nHost: localhost\r\n\r\n").as_bytes())?;
        stream.read_to_string(&mut reply)?;
        ensure!(reply.starts_with("HTTP/1.0 200"), "{path}: {reply}");
        Ok(reply)
    }

    /// Starts `arena view`, and returns it with the seconds that it took to work out all its figures.
    fn start_and_index(arena: &Arena, run: &Path) -> Result<(Self, f64)> {
        let start = Instant::now();
        let view = Self::start(arena, run)?;
        while view.get("/")?.contains("data-live") {
            thread::sleep(Duration::from_millis(100));
        }
        Ok((view, start.elapsed().as_secs_f64()))
    }
}

pub fn loading(arena: &mut Arena) -> Result<Vec<Line>> {
    let folder = tempfile::tempdir()?;
    let mut views = Vec::new();
    let mut lines = Vec::new();
    for hands in [LONG_RUN / 100, LONG_RUN] {
        let run = folder.path().join(hands.to_string());
        let mut command = arena.command();
        command.args(["match", "builtin:tight", "builtin:loose", "--seed", "42", "--hands"]);
        timed(command.arg(hands.to_string()).arg("--out").arg(&run))?;
        let first = View::start_and_index(arena, &run)?.1;
        let (view, second) = View::start_and_index(arena, &run)?;
        let subject = format!("opening {hands} hands a second time");
        lines.push(Line::new(subject, 1e3 * second, "ms").detail(format!("{first:.1} s the first time")));
        views.push((hands, view));
    }
    for (name, path) in PAGES {
        let mut times = [Vec::new(), Vec::new()];
        for nth in 1..=LOADS {
            for ((hands, view), times) in views.iter().zip(&mut times) {
                let hand =
                    if path.ends_with("hands/") { (hands * nth / LOADS).to_string() } else { String::new() };
                let start = Instant::now();
                view.get(&format!("{path}{hand}"))?;
                times.push(1e3 * start.elapsed().as_secs_f64());
            }
        }
        let [short, long] = times.map(median);
        let detail = format!("{short:.1} ms, then {long:.1} ms");
        lines.push(
            Line::new(format!("{name}, for 100 times the hands"), long / short, "×")
                .detail(detail)
                .at_most(2.0),
        );
        lines.push(Line::new(format!("{name}, at {LONG_RUN} hands"), long, "ms").at_most(200.0));
    }
    Ok(lines)
}

pub fn viewers(arena: &mut Arena) -> Result<Vec<Line>> {
    let mut times = [Vec::new(), Vec::new()];
    for is_watched in [false, true].repeat(3) {
        times[usize::from(is_watched)].push(ladder_seconds(arena, is_watched)?);
    }
    let [alone, watched] = times.map(median);
    let line = Line::new(format!("a ladder's time with {VIEWERS} viewers"), watched / alone, "×");
    Ok(vec![line.detail(format!("{alone:.1} s, then {watched:.1} s")).at_most(1.1)])
}

fn ladder_seconds(arena: &Arena, is_watched: bool) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let mut command = arena.command();
    fs::write(folder.path().join("arena.yaml"), LADDER)?;
    command.args(["run", "--out", "run"]).current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    let mut ladder = command.spawn()?;
    let is_over = AtomicBool::new(false);
    let mut view = None;
    // The store is there only once the run has begun.
    while is_watched && view.is_none() && ladder.try_wait()?.is_none() {
        thread::sleep(Duration::from_millis(100));
        view = View::start(arena, &folder.path().join("run")).ok();
    }
    ensure!(view.is_some() == is_watched, "the ladder could not be viewed");
    let watch = |view: &View, viewer: u32| {
        thread::sleep(REFRESH * viewer / VIEWERS);
        while !is_over.load(Relaxed) {
            view.get(PAGES[viewer as usize % 3].1)?;
            thread::sleep(REFRESH);
        }
        anyhow::Ok(())
    };
    thread::scope(|scope| {
        let viewers = view.iter().flat_map(|view| (0..VIEWERS).map(move |viewer| (view, viewer)));
        let viewers: Vec<_> =
            viewers.map(|(view, viewer)| scope.spawn(move || watch(view, viewer))).collect();
        let status = ladder.wait();
        let seconds = start.elapsed().as_secs_f64();
        is_over.store(true, Relaxed);
        ensure!(status?.success(), "the ladder failed");
        viewers.into_iter().try_for_each(|viewer| viewer.join().expect("a viewer does not panic"))?;
        Ok(seconds)
    })
}
