//! Runs a bot that is written in a test as a process of its own.

use std::{env, process, thread};

/// A filter that matches no test, and tells a process that it is the bot.
const MARKER: &str = "as-the-bot";

/// The command that runs `bot`. It runs the calling test again, which then gets no further than this call.
pub fn command_for(bot: impl FnOnce()) -> Vec<String> {
    if env::args().any(|argument| argument == MARKER) {
        bot();
        process::exit(0);
    }
    let program = env::current_exe().unwrap();
    let test = thread::current();
    [program.to_str().unwrap(), "--exact", "--nocapture", test.name().unwrap(), MARKER]
        .map(String::from)
        .into()
}
