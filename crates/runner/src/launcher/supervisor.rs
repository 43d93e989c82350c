//! The small process that stands between the referee and each bot, and outlives both.
//!
//! Its standard input is a pipe from the referee, which closes when the referee says so or dies in any way.
//! Then, or when the bot exits, it kills all that the bot started.

use std::{
    ffi::OsString,
    fs::DirBuilder,
    io::{self, Write},
    os::unix::{
        fs::DirBuilderExt,
        process::{CommandExt, ExitStatusExt},
    },
    path::Path,
    process::{Command, ExitCode, ExitStatus, Stdio},
};

use felt_arena_text::quoted;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, wait};

use crate::system;

/// The hidden command that runs [`mind`].
pub const COMMAND: &str = "mind";
/// As a shell reports them.
pub(crate) const CANNOT_RUN: u8 = 127;
pub(crate) const SIGNALLED: i32 = 128;

/// Runs the bot, and exits as it did. `scratch` is made and removed here, so no kill of the referee leaves it behind.
pub fn mind(scratch: &Path, program: &OsString, arguments: &[OsString]) -> ExitCode {
    if let Err(error) = DirBuilder::new().mode(0o700).create(scratch) {
        let folder = quoted(&scratch.to_string_lossy());
        let _ = writeln!(io::stderr(), "cannot make the scratch folder {folder}: {error}; check TMPDIR");
        return ExitCode::from(CANNOT_RUN);
    }
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null()).process_group(0);
    system::adopt_orphans(&mut command);
    let code = match command.spawn() {
        Ok(mut bot) => {
            let pid = Pid::from_child(&bot);
            std::thread::spawn(move || {
                let _ = io::copy(&mut io::stdin(), &mut io::sink());
                let _ = (kill_process_group(pid, Signal::KILL), kill_process(pid, Signal::KILL));
            });
            let status = bot.wait().ok();
            let _ = kill_process_group(pid, Signal::KILL);
            kill_orphans();
            exit_code(status)
        }
        Err(error) => cannot_run(program, &error),
    };
    let _ = std::fs::remove_dir_all(scratch);
    ExitCode::from(code)
}

pub(crate) fn exit_code(status: Option<ExitStatus>) -> u8 {
    status.and_then(|status| status.code().or(status.signal().map(|signal| SIGNALLED + signal))).unwrap_or(1)
        as u8
}

/// Says why, and returns the exit code.
pub(crate) fn cannot_run(program: &OsString, error: &io::Error) -> u8 {
    let remedy = match error.kind() {
        io::ErrorKind::NotFound if Path::new(program).is_file() => {
            "name what runs it, as in `python3 bot.py`, or write `./` before it and check its #! line"
        }
        io::ErrorKind::NotFound => "check the spelling, and that it is on the PATH",
        _ => "make it executable, or name what runs it, as in `python3 bot.py`",
    };
    let _ = writeln!(io::stderr(), "cannot run {}: {error}; {remedy}", quoted(&program.to_string_lossy()));
    CANNOT_RUN
}

/// A process that left the bot's group falls to us when its parent dies, and its own children after it.
fn kill_orphans() {
    while let Ok(reaped) = wait(WaitOptions::NOHANG) {
        if reaped.is_none() {
            for child in system::children() {
                let _ = kill_process(child, Signal::KILL);
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }
}
