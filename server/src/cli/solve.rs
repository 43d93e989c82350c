//! `arena solve`, which runs the solver, shows how far it is, and keeps its checkpoint.

use std::{
    fs::{self, File},
    io::{self, BufReader, BufWriter, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Context, bail};
use felt_arena_referee::settings::GameSettings;
use felt_arena_reports::{game_line, rate_name};
use felt_arena_solver::{Convergence, FileError, Solver, Strategy};
use felt_arena_text::{InputError, counted, grouped, printable, printable_path, shell_line};
use indicatif::{ProgressBar, ProgressStyle};

use super::{command_line, flags::KEY_HELP};
use crate::settings_file::{SettingsInput, folder_of, solver_table};

const SMALL_ITERATIONS: u64 = 2_000;
const HOLDEM_ITERATIONS: u64 = 40_000;

/// Solve a two-player game, and write a strategy that `solver:FILE` plays
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arena solve --game leduc --out leduc.strategy\n  \
    arena solve --game '{preset: holdem, stack: 2000}' --iterations 10000 --out short.strategy")]
pub struct Args {
    #[arg(long, help = KEY_HELP)]
    game: Option<String>,
    /// The strategy file. If solving is stopped, the same command goes on from FILE.checkpoint
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How long to solve [default: 2,000 for a small game, and 40,000 for hold'em]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    iterations: Option<u64>,
    /// Picks the cards that are sampled in hold'em. The same seed gives the same file
    #[arg(long, default_value = "1", allow_hyphen_values = true)]
    seed: String,
    /// The time between checkpoints, each of which comes with a line on the convergence
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = humantime::parse_duration)]
    checkpoint_every: Duration,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut input = SettingsInput::new("arena solve");
    input.set_game(&args.game)?;
    let game = input.resolve_game()?;
    let refusal = |cause: String| InputError(format!("--game: {cause}"));
    if let Some((cause, remedy)) = game.mistake_in_stack(game.stack, "stack") {
        bail!(refusal(format!("{cause}; {remedy}")));
    }
    let table = solver_table(&game).map_err(refusal)?;
    let iterations =
        args.iterations.unwrap_or(if table.is_holdem() { HOLDEM_ITERATIONS } else { SMALL_ITERATIONS });
    let solver = Solver::new(table, &args.seed).map_err(|error| refusal(error.to_string()))?;
    check_out(&args.out)?;
    let checkpoint = args.out.with_added_extension("checkpoint");
    let mut solver = resume(solver, &checkpoint, iterations)?;

    tracing::info!("Solving {}", printable(&game_line(&game)));
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} iterations, {eta} left")?;
    let bar = ProgressBar::new(iterations).with_style(style).with_position(solver.iterations());
    bar.reset_eta();
    let mut saved = Instant::now();
    while solver.iterations() < iterations {
        solver.iterate();
        bar.inc(1);
        if saved.elapsed() >= args.checkpoint_every {
            replace(&checkpoint, |out| solver.write_checkpoint(out))?;
            bar.suspend(|| tracing::info!("{}", progress_line(&mut solver, &game)));
            saved = Instant::now();
        }
    }
    bar.finish_and_clear();

    let result = progress_line(&mut solver, &game);
    replace(&args.out, |out| solver.strategy().write(out))?;
    if checkpoint.exists() {
        fs::remove_file(&checkpoint)?;
    }
    let program = command_line::program();
    let bot = format!("solver:{}", args.out.display());
    let game = args.game.iter().flat_map(|game| ["--game", game]);
    let command = shell_line([&*program, "match", &bot, "builtin:tight"].into_iter().chain(game));
    writeln!(io::stdout(), "{result}\nWrote {}. To play it:\n  {command}", printable_path(&args.out))?;
    Ok(ExitCode::SUCCESS)
}

/// Refuses, before any work, a path that cannot be written or that holds anything but an earlier strategy.
fn check_out(path: &Path) -> Result<(), InputError> {
    let refusal =
        |cause: String| InputError(format!("--out: {}: {cause}; give another file", printable_path(path)));
    let is_other = |file| matches!(Strategy::table_in(BufReader::new(file)), Err(FileError::OtherKind(_)));
    if path.is_dir() || File::open(path).is_ok_and(is_other) {
        return Err(refusal("it is no strategy file, so it is not overwritten".to_owned()));
    }
    folder_of(path)
        .and_then(tempfile::tempfile_in)
        .map(drop)
        .map_err(|error| refusal(format!("it cannot be written in that folder ({error})")))
}

fn resume(solver: Solver, checkpoint: &Path, iterations: u64) -> Result<Solver, InputError> {
    let Ok(file) = File::open(checkpoint) else { return Ok(solver) };
    let refusal = |cause: String| InputError(format!("{}: {cause}", printable_path(checkpoint)));
    let solver = solver.resume(BufReader::new(file)).map_err(|error| match error {
        FileError::Damaged => refusal("it is damaged; remove it to start afresh".to_owned()),
        error => refusal(error.to_string()),
    })?;
    let done = grouped(solver.iterations());
    if solver.iterations() > iterations {
        return Err(refusal(format!("it has {done} iterations already; ask for as many, or remove it")));
    }
    tracing::info!("Going on from iteration {done}.");
    Ok(solver)
}

fn progress_line(solver: &mut Solver, game: &GameSettings) -> String {
    let per_100 = |chips: f64| 100.0 * chips / game.stakes().unit() as f64;
    let state = match solver.convergence() {
        Convergence::Exploitability(chips) => format!("a best response wins {:.4}", per_100(chips)),
        Convergence::Regret(chips) => format!("the regret is {:.0}", per_100(chips)),
    };
    format!("After {}, {state} {}.", counted(solver.iterations(), "iteration"), rate_name(game))
}

/// Writes a file whole or not at all, so that a kill leaves the earlier one.
fn replace(path: &Path, write: impl FnOnce(BufWriter<&File>) -> io::Result<()>) -> anyhow::Result<()> {
    let unfinished = path.with_added_extension("tmp");
    let written = File::create(&unfinished)
        .and_then(|file| write(BufWriter::new(&file)).and_then(|()| file.sync_all()));
    written
        .and_then(|()| fs::rename(&unfinished, path))
        .with_context(|| format!("{} cannot be written", printable_path(path)))
}
