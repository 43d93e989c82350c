//! An always-call bot that uses the Rust SDK and is started by a command, as an author's bot is.

use std::time::Duration;

use felt_arena_sdk::{Action, Bot, Turn, run};
use rustix::time::{ClockId, clock_gettime};

/// A `Caller` thinks for this long, and then checks or calls.
struct Caller(Duration);

impl Bot for Caller {
    fn act(&mut self, turn: &mut Turn) -> Action {
        if !self.0.is_zero() {
            let done = cpu_time() + self.0;
            while cpu_time() < done {}
        }
        turn.check_or_call()
    }
}

/// Returns this thread's CPU time. By the wall clock, bots that share a core would all seem to have it.
fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

pub fn play(thinking: Duration) {
    run(Caller(thinking));
}
