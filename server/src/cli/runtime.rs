//! What a command needs from the system to seat bots, and how it stops early.

use std::{
    io::{self, Write},
    path::Path,
};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::{
    runtime::{Builder, Runtime},
    signal::unix::{SignalKind, signal},
};

use super::invocation;
use crate::{
    config::shell_line,
    director::Stopped,
    input::{WrongInput, grouped},
    reports::counted,
    store,
};

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
struct Interrupted;

/// A bot's socket, two pipes, the handle of its process, and its log.
const FILES_PER_BOT: u64 = 5;
const SPARE_FILES: u64 = 32;

/// `bots` is the most that will be running at once, and `place` is where they were asked for.
pub fn start(threads: usize, bots: usize, place: &str) -> anyhow::Result<Runtime> {
    let (files, needed) = (
        getrlimit(Resource::Nofile),
        (bots as u64).saturating_mul(FILES_PER_BOT).saturating_add(SPARE_FILES),
    );
    // The soft limit is usually far below what a process may ask for.
    if files.current.is_some_and(|soft| soft < needed)
        && setrlimit(Resource::Nofile, Rlimit { current: Some(needed), ..files }).is_err()
    {
        let (needed, limit) = (grouped(needed), grouped(files.maximum.or(files.current).unwrap_or(0)));
        let cause = format!(
            "{} at once need {needed} open files, and this machine allows {limit}",
            counted(bots as u64, "bot")
        );
        return Err(WrongInput(format!(
            "{place}: {cause}; raise the limit (`ulimit -Hn`), or seat fewer bots at once"
        ))
        .into());
    }
    Ok(Builder::new_multi_thread().worker_threads(threads).enable_all().build()?)
}

/// Raises the limit on open files towards this, as far as the machine allows.
pub fn allow_files(wanted: u64) {
    let files = getrlimit(Resource::Nofile);
    let current = files.current.map(|soft| soft.max(wanted.min(files.maximum.unwrap_or(wanted))));
    let _ = setrlimit(Resource::Nofile, Rlimit { current, ..files });
}

/// Resolves on Ctrl-C, or on a polite kill. From this call on only a second one ends the process by itself.
pub fn interruption() -> io::Result<impl Future<Output = anyhow::Error>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {} _ = terminate.recv() => {} }
        tokio::spawn(async move {
            tokio::select! { _ = interrupt.recv() => {} _ = terminate.recv() => {} }
            // The minders end the bots, and the store has lost no commit.
            let _ = writeln!(io::stderr(), "error: interrupted again, so stopping at once");
            std::process::exit(1)
        });
        Interrupted.into()
    })
}

/// Whether it is what [`unfinished`] made of Ctrl-C.
pub fn is_interruption(error: &anyhow::Error) -> bool {
    error.to_string().lines().next() == Some(&Interrupted.to_string())
}

/// Says what became of a run that stopped early. A new one with no hands is cleared away, so that it neither counts
/// as the latest nor stands in the way of the next try.
pub fn unfinished(error: anyhow::Error, dir: &Path, hands: u64, is_new: bool) -> anyhow::Error {
    if hands == 0 && is_new {
        store::remove_empty_run(dir);
        return anyhow::anyhow!("{error:#}\nNothing was rated.");
    }
    let path = dir.to_string_lossy();
    let next = match error.downcast_ref() {
        Some(Stopped { hand: Some((leg, hand)), .. }) => {
            let replay = shell_line([&*invocation::program(), "replay", &path]);
            format!("To see the hand:\n  {replay} --match {} --hand {hand}", leg.match_number)
        }
        _ => format!("To go on:\n  {}", invocation::again_into(&path)),
    };
    anyhow::anyhow!("{error:#}\nNothing was rated. What was played is in {}. {next}", shell_line([&path]))
}
