//! The benchmark. `scripts/bench` builds and runs it; `rows` lists what it measures.

mod acpc_caller;
mod arena;
mod baseline;
mod blind;
mod caller;
mod chart;
mod compare;
mod delay;
mod host;
mod misbehaving;
mod opponents;
mod peers;
mod report;
mod rows;
mod simple_cfr;

use std::{
    fs, iter,
    path::PathBuf,
    process::{Command, ExitCode},
    time::{Duration, Instant},
};

use clap::{Parser, builder::PossibleValuesParser};

use crate::{arena::Arena, rows::SETS};

const PEER: &str = "peer";

/// Measure Felt Arena against a bare TCP ping-pong. Exits with 1 if a target is missed.
#[derive(Parser)]
#[command(bin_name = "scripts/bench")]
struct Args {
    /// The rows to measure, or a whole set: `speed`, `pages`, `hosting`, `course`, `training`, `solver` or `scoring`
    #[arg(default_value = "speed", value_parser = PossibleValuesParser::new(row_names()))]
    rows: Vec<String>,
    /// In place of the rows, time this build beside the `arena` at this path, in about three minutes
    #[arg(long, value_name = "PATH", value_parser = program, conflicts_with_all = ["rows", "chart"])]
    against: Option<PathBuf>,
    #[command(flatten)]
    peers: peers::Peers,
    /// Also draw the speeds, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Echo the ping-pong at this port
    #[arg(long, hide = true)]
    echo: Option<u16>,
    /// Play as a bot that thinks for this many microseconds
    #[arg(long, hide = true)]
    caller: Option<u64>,
    /// Play as an ACPC bot, at this host and port
    #[arg(long, hide = true, num_args = 2)]
    acpc_caller: Vec<String>,
    /// Play as a bot of this style
    #[arg(long, hide = true)]
    opponent: Option<opponents::Opponent>,
    /// Play as a bot that never looks at its cards
    #[arg(long, hide = true)]
    blind: Option<blind::Blind>,
    /// Play the simple CFR strategy in this file
    #[arg(long, hide = true)]
    simple_cfr: Option<PathBuf>,
}

fn row_names() -> impl Iterator<Item = &'static str> {
    SETS.iter().flat_map(|(set, rows)| iter::once(*set).chain(rows.iter().map(|row| row.name)))
}

/// Reads a flag's value as the path of a program.
fn program(path: &str) -> Result<PathBuf, &'static str> {
    let found = fs::canonicalize(path).ok().filter(|path| path.is_file());
    found.ok_or("no such file; give the built program's path, in full or from the project's root")
}

fn main() -> anyhow::Result<ExitCode> {
    let args = Args::parse();
    if let Some(port) = args.echo {
        baseline::echo(port)?;
    } else if let Some(micros) = args.caller {
        caller::play(Duration::from_micros(micros));
    } else if let [host, port] = &args.acpc_caller[..] {
        acpc_caller::play(host, port.parse()?)?;
    } else if let Some(bot) = args.opponent {
        felt_arena_sdk::run(bot);
    } else if let Some(bot) = args.blind {
        felt_arena_sdk::run(bot);
    } else if let Some(file) = &args.simple_cfr {
        felt_arena_sdk::run(simple_cfr::SimpleCfr::read(file)?);
    } else if !measure(&args)? {
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

/// Prints the rows, and says whether all met their targets.
fn measure(Args { rows: chosen, against, peers, chart, .. }: &Args) -> anyhow::Result<bool> {
    anyhow::ensure!(!cfg!(debug_assertions), "a debug build measures nothing; run scripts/bench");
    let mut arena = Arena::beside_this_program()?;
    let mut lines = Vec::new();
    let before = baseline::round_trips_per_second()?;
    if let Some(other) = against {
        let compared = compare::measure(arena, Arena::new(other.clone()))?;
        lines.extend(compared.into_iter().map(|line| ("against", line)));
    } else {
        for (set, rows) in SETS {
            for row in rows.iter().filter(|row| chosen.iter().any(|name| name == set || name == row.name)) {
                eprintln!("measuring {}", row.name);
                lines.extend((row.measure)(&mut arena)?.into_iter().map(|line| (row.name, line)));
            }
        }
    }
    lines.extend(peers.measure()?.into_iter().map(|line| (PEER, line)));
    let after = baseline::round_trips_per_second()?;
    if let Some(file) = chart {
        let speeds = lines.iter().filter_map(|(row, line)| Some((*row, line.as_speed()?)));
        let bars = speeds.map(|(row, (label, rate))| chart::Bar {
            label,
            multiple: rate / before.max(after),
            is_ours: row != PEER,
        });
        fs::write(file, chart::svg(bars.collect()))?;
    }
    Ok(report::print(before, after, &lines))
}

fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples: Vec<f64> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// Returns what a command prints, and the seconds that it takes.
fn timed(command: &mut Command) -> anyhow::Result<(String, f64)> {
    let start = Instant::now();
    let output = command.output()?;
    let seconds = start.elapsed().as_secs_f64();
    let printed = String::from_utf8(output.stdout)?;
    let errors = String::from_utf8_lossy(&output.stderr);
    anyhow::ensure!(output.status.success(), "{command:?} failed: {printed}{errors}");
    Ok((printed, seconds))
}
