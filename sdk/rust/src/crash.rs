//! Turns a panic in a bot into a report that names the hand.

use std::{
    any::Any,
    backtrace::Backtrace,
    env,
    fmt::Display,
    io::{self, Write},
    panic::{self, AssertUnwindSafe},
};

use crate::error::RunError;

/// A `Panic` is the payload of a panic in the bot's code.
pub(crate) struct Panic(pub Box<dyn Any + Send>);

impl Panic {
    /// Returns the error to report. `place` completes the sentence "the bot panicked in …".
    #[cold]
    pub fn during(self, place: impl Display) -> RunError {
        let text = self.0.downcast_ref::<String>().map(String::as_str);
        let message = text.or_else(|| self.0.downcast_ref::<&str>().copied()).unwrap_or("no message");
        RunError::Panicked(format!("the bot panicked ({message}) in {place}"))
    }
}

/// Runs the bot's code. After a panic the bot is not called again, so no broken state is ever seen.
#[inline]
pub(crate) fn catch<T>(call: impl FnOnce() -> T) -> Result<T, Panic> {
    panic::catch_unwind(AssertUnwindSafe(call)).map_err(Panic)
}

/// Makes panics show a backtrace, unless the author has chosen for themselves with `RUST_BACKTRACE`.
pub(crate) fn show_backtraces() {
    if env::var_os("RUST_BACKTRACE").is_some() {
        return;
    }
    let earlier_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        earlier_hook(panic);
        let backtrace = Backtrace::force_capture().to_string();
        let _ = writeln!(io::stderr(), "stack backtrace:\n{}", bot_frames(&backtrace));
    }));
}

/// Leaves out the panic's machinery above the bot and the SDK below it, so that a log's tail holds the rest.
fn bot_frames(backtrace: &str) -> String {
    let lines: Vec<&str> = backtrace.lines().collect();
    let top = lines.iter().position(|line| line.contains("core::panicking::panic_fmt")).unwrap_or(0);
    let is_ours = |line: &&str| top > 0 && line.contains("felt_arena_sdk::session");
    let frames: Vec<&str> = lines[top..].iter().copied().take_while(|line| !is_ours(line)).collect();
    frames.join("\n")
}
