//! Confines a bot or its build, with bubblewrap. `docs/hosting/sandbox.md` says what is promised.
//!
//! ```text
//! runner -> arena confine -> bwrap -> arena confine --inside -> the bot
//!            (the outer process)       (init, the sandbox's process 1)
//! ```
//!
//! Bubblewrap reaches init through `arena confine --enter`, which only replaces itself; see [`Stage::Entry`].
//!
//! The outer process takes the supervisor's place. It and init each read a description of the sandbox from standard
//! input, so that no secret is on a command line, and each ends when that input closes. When the bot ends, init kills
//! all that is left. The standard error of both is the bot's log.

mod bot_folder;
#[cfg(target_os = "linux")]
mod cpu_share;
#[cfg(target_os = "linux")]
mod entry;
#[cfg(target_os = "linux")]
mod init;
mod mounts;
mod outer;
mod proxy;
mod spec;
#[cfg(target_os = "linux")]
mod syscalls;
mod toolchains;
mod usage;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

pub(crate) use spec::SandboxSpec;

use crate::launcher::supervisor;

/// This hidden command of `arena` runs [`confine`].
pub const COMMAND: &str = "confine";
/// This is the path of the bot's scratch folder inside the sandbox.
const SCRATCH: &str = "/tmp/felt-scratch";

/// A `Stage` is one of the things that [`confine`] runs, in the order in which they start each other.
pub enum Stage {
    Outer,
    /// This is the first step inside the sandbox, which shows the `arena` program at this path.
    Entry(PathBuf),
    Init,
}

/// Runs one stage of a sandbox, and exits as the bot did.
pub fn confine(stage: Stage) -> ExitCode {
    let code = match stage {
        Stage::Outer if cfg!(target_os = "linux") => SandboxSpec::read_from_stdin().and_then(outer::run),
        #[cfg(target_os = "linux")]
        Stage::Entry(arena_path) => {
            entry::become_init(&arena_path).map(|never| match never {}).map_err(Into::into)
        }
        #[cfg(target_os = "linux")]
        Stage::Init => SandboxSpec::read_from_stdin().and_then(|spec| init::run(&spec)),
        _ => Err(anyhow::anyhow!("it needs Linux")),
    };
    ExitCode::from(code.unwrap_or_else(|error| {
        write_to_log(&format!("{error:#}"));
        supervisor::CANNOT_RUN
    }))
}

/// Writes a line to the bot's log, in one piece so that the bot's own output does not break it up.
fn write_to_log(message: &str) {
    let _ = io::stderr().write_all(format!("sandbox: {message}\n").as_bytes());
}

/// Returns the absolute path with every link followed, as far as the path exists.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = path.ancestors().find_map(|ancestor| {
        let rest = path.strip_prefix(ancestor).ok()?;
        Some(ancestor.canonicalize().ok()?.components().chain(rest.components()).collect())
    });
    real.unwrap_or(path)
}

/// Returns whether the path or a folder above it is `real_dir`, once links are followed.
fn passes_through(path: &Path, real_dir: &Path) -> bool {
    path.ancestors().any(|ancestor| ancestor.canonicalize().is_ok_and(|real| real == real_dir))
}
