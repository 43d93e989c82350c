//! The main function of a supervisor, the small process between the runner and each bot that is not in a sandbox.
//!
//! Its standard input is a socket from the runner, which closes when the runner says so or dies in any way. Then, or
//! when the bot exits, it kills all that the bot started, and sends their CPU time back. Its standard error is the
//! bot's log.

use std::{
    ffi::{OsStr, OsString},
    fs::DirBuilder,
    io::{self, Write},
    os::unix::{
        fs::DirBuilderExt,
        process::{CommandExt, ExitStatusExt},
    },
    path::Path,
    process::{ExitCode, ExitStatus, Stdio},
};

use felt_arena_text::quoted;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, wait};

use crate::{arena_program::command_for, system};

/// This hidden command of `arena` runs a supervisor.
pub const COMMAND: &str = "supervise";
/// This is the exit code with which a shell reports a command that cannot be run.
pub(crate) const CANNOT_RUN: u8 = 127;
/// A shell reports a process that a signal has killed with this exit code plus the signal's number.
pub(crate) const SIGNAL_EXIT_BASE: i32 = 128;

/// Runs the bot, and exits as it did. `scratch` is made and removed here, so no kill of the runner leaves it behind.
pub fn supervise(scratch: &Path, program: &OsStr, arguments: &[OsString]) -> ExitCode {
    if let Err(error) = DirBuilder::new().mode(0o700).create(scratch) {
        let folder = quoted(&scratch.to_string_lossy());
        let _ = writeln!(io::stderr(), "cannot make the scratch folder {folder}: {error}; check TMPDIR");
        return ExitCode::from(CANNOT_RUN);
    }
    let mut command = command_for(program);
    command.args(arguments).stdin(Stdio::null()).process_group(0);
    #[cfg(target_os = "linux")]
    system::adopt_orphans(&mut command);
    let code = match command.spawn() {
        Ok(mut bot) => {
            let pid = Pid::from_child(&bot);
            when_input_closes(move || {
                let _ = kill_process_group(pid, Signal::KILL);
                let _ = kill_process(pid, Signal::KILL);
            });
            let status = bot.wait().ok();
            let _ = kill_process_group(pid, Signal::KILL);
            kill_orphans();
            report_cpu_time();
            exit_code(status)
        }
        Err(error) => report_cannot_run(program, &error),
    };
    let _ = std::fs::remove_dir_all(scratch);
    ExitCode::from(code)
}

/// Calls `action` on a new thread once this process's standard input has closed.
pub(crate) fn when_input_closes(action: impl FnOnce() + Send + 'static) {
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        action();
    });
}

/// Sends the runner the CPU time of this process's children, in nanoseconds, as eight little-endian bytes.
pub(crate) fn report_cpu_time() {
    let nanoseconds = system::cpu_time_of_reaped_children().as_nanos() as u64;
    let _ = rustix::io::write(io::stdin(), &nanoseconds.to_le_bytes());
}

/// Returns the exit code that a shell would report for this status, or 1 if the status is not known.
pub(crate) fn exit_code(status: Option<ExitStatus>) -> u8 {
    let code = |status: ExitStatus| status.code().or(status.signal().map(|signal| SIGNAL_EXIT_BASE + signal));
    status.and_then(code).unwrap_or(1) as u8
}

/// Writes to the bot's log why its program could not be started, and returns the exit code for that.
pub(crate) fn report_cannot_run(program: &OsStr, error: &io::Error) -> u8 {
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

/// Kills the processes that left the bot's group. Each becomes our child when its parent dies, and its own children
/// after it.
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
