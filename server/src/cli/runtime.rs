//! What a command needs from the system to seat bots, and how it stops early.

use std::{io, path::Path};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::{
    runtime::{Builder, Runtime},
    signal::unix::{SignalKind, signal},
};

use crate::{config::shell_line, reports::counted, store};

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
struct Interrupted;

pub fn start(threads: usize) -> io::Result<Runtime> {
    // Each bot takes several open files, and the usual soft limit is only 1,024.
    let files = getrlimit(Resource::Nofile);
    let _ = setrlimit(
        Resource::Nofile,
        Rlimit { current: files.maximum.map(|most| most.min(1 << 16)).max(files.current), ..files },
    );
    Builder::new_multi_thread().worker_threads(threads).enable_all().build()
}

/// Resolves on Ctrl-C, or on a polite kill. From this call on neither ends the process by itself.
pub fn interruption() -> io::Result<impl Future<Output = anyhow::Error>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => Interrupted.into(),
            _ = terminate.recv() => Interrupted.into(),
        }
    })
}

/// Says what became of a run that stopped early. One with no hands is cleared away, so that it neither counts
/// as the latest nor stands in the way of the next try.
pub fn unfinished(error: anyhow::Error, dir: &Path, hands: u64) -> anyhow::Error {
    if hands == 0 {
        store::remove_empty_run(dir);
        return anyhow::anyhow!("{error:#}\nNothing was rated.");
    }
    let dir = shell_line([dir.to_string_lossy()]);
    anyhow::anyhow!("{error:#}\nNothing was rated. The record of some {} is in {dir}", counted(hands, "hand"))
}
