//! The benchmark. `scripts/bench` builds and runs it; `rows` lists what it measures.

mod acpc_caller;
mod arena;
mod baseline;
mod caller;
mod chart;
mod delay;
mod host;
mod peers;
mod report;
mod rogues;
mod rows;
mod sparring;

use std::{
    fs,
    path::PathBuf,
    process::{Command, ExitCode},
    time::{Duration, Instant},
};

use clap::{Parser, builder::PossibleValuesParser};

use crate::{
    arena::Arena,
    rows::{HOSTING, PAGES, SCORING, SPEED},
};

const PEER: &str = "peer";

/// Measure Felt Arena against a bare TCP ping-pong. Exits with 1 if a target is missed.
#[derive(Parser)]
#[command(bin_name = "scripts/bench")]
struct Args {
    /// The rows to measure, or a whole set: `speed`, `pages`, `hosting` or `scoring`
    #[arg(default_value = "speed", value_parser = PossibleValuesParser::new(row_names()))]
    rows: Vec<String>,
    #[command(flatten)]
    peers: peers::Peers,
    /// Also draw the speeds, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Be the far end of the ping-pong, at this port.
    #[arg(long, hide = true)]
    echo: Option<u16>,
    /// Be a bot that thinks for this many microseconds.
    #[arg(long, hide = true)]
    caller: Option<u64>,
    /// Be an ACPC bot, at this host and port.
    #[arg(long, hide = true, num_args = 2)]
    acpc_caller: Vec<String>,
    /// Be a bot of this style.
    #[arg(long, hide = true)]
    sparring: Option<sparring::Sparring>,
}

fn row_names() -> impl Iterator<Item = &'static str> {
    ["speed", "pages", "hosting", "scoring"]
        .into_iter()
        .chain(SPEED.iter().chain(PAGES).chain(HOSTING).chain(SCORING).map(|row| row.name))
}

fn main() -> anyhow::Result<ExitCode> {
    let args = Args::parse();
    if let Some(port) = args.echo {
        baseline::echo(port)?;
    } else if let Some(micros) = args.caller {
        caller::play(Duration::from_micros(micros));
    } else if let [host, port] = &args.acpc_caller[..] {
        acpc_caller::play(host, port.parse()?)?;
    } else if let Some(bot) = args.sparring {
        sparring::play(bot);
    } else if !measure(&args)? {
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

/// Prints the rows, and says whether all met their targets.
fn measure(Args { rows: chosen, peers, chart, .. }: &Args) -> anyhow::Result<bool> {
    anyhow::ensure!(!cfg!(debug_assertions), "a debug build measures nothing; run scripts/bench");
    let mut arena = Arena::beside_this_program()?;
    let mut lines = Vec::new();
    let before = baseline::round_trips_a_second()?;
    let sets = [("speed", SPEED), ("pages", PAGES), ("hosting", HOSTING), ("scoring", SCORING)]
        .into_iter()
        .flat_map(|(set, rows)| rows.iter().map(move |row| (set, row)));
    for (_, row) in sets.filter(|(set, row)| chosen.iter().any(|name| name == set || name == row.name)) {
        eprintln!("measuring {}", row.name);
        lines.extend((row.measure)(&mut arena)?.into_iter().map(|line| (row.name, line)));
    }
    lines.extend(peers.measure()?.into_iter().map(|line| (PEER, line)));
    let after = baseline::round_trips_a_second()?;
    if let Some(file) = chart {
        let speeds = lines.iter().filter_map(|(row, line)| Some((*row, line.as_speed()?)));
        let bars = speeds.map(|(row, (subject, rate))| (subject, rate / before.max(after), row != PEER));
        fs::write(file, chart::svg(bars.collect()))?;
    }
    Ok(report::print(before, after, &lines))
}

fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples: Vec<f64> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// What a command prints, and the seconds that it takes.
fn timed(command: &mut Command) -> anyhow::Result<(String, f64)> {
    let (start, output) = (Instant::now(), command.output()?);
    let seconds = start.elapsed().as_secs_f64();
    anyhow::ensure!(
        output.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((String::from_utf8(output.stdout)?, seconds))
}
