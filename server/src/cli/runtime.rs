//! What a command needs from the system to seat bots, and how it stops early.

use std::{
    io::{self, Write},
    num::NonZeroUsize,
};

use felt_arena_runner::run::Interrupted;
use felt_arena_text::{InputError, counted, grouped};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::{
    runtime::{Builder, Runtime},
    signal::unix::{SignalKind, signal},
};

/// A bot takes a socket, two pipes, the handle of its process, and its log.
const FILES_PER_BOT: u64 = 5;
const SPARE_FILES: u64 = 32;

/// Starts a runtime, with enough open files for the most `bots` that will run at once. `place` is where they were
/// asked for.
pub fn start(threads: usize, bots: usize, place: &str) -> anyhow::Result<Runtime> {
    let files = getrlimit(Resource::Nofile);
    let needed = (bots as u64).saturating_mul(FILES_PER_BOT).saturating_add(SPARE_FILES);
    // The soft limit is usually far below what a process may ask for.
    if files.current.is_some_and(|soft| soft < needed)
        && setrlimit(Resource::Nofile, Rlimit { current: Some(needed), ..files }).is_err()
    {
        let needed = grouped(needed);
        let limit = grouped(files.maximum.or(files.current).unwrap_or(0));
        let cause = format!(
            "{} at once need {needed} open files, and this machine allows {limit}",
            counted(bots as u64, "bot")
        );
        return Err(InputError(format!(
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

/// Resolves on Ctrl-C or SIGTERM. From this call on, the first such signal does not end the process, but a second does.
pub fn interruption() -> io::Result<impl Future<Output = anyhow::Error>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {} _ = terminate.recv() => {} }
        tokio::spawn(async move {
            tokio::select! { _ = interrupt.recv() => {} _ = terminate.recv() => {} }
            // Exiting is safe, since the supervisors end the bots and the store keeps what it has committed.
            let _ = writeln!(io::stderr(), "error: interrupted again, so stopping at once");
            std::process::exit(1)
        });
        Interrupted.into()
    })
}

/// Returns how many cores this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}
