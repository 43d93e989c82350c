//! An always-call bot as an author would write it, with none of the standing of a built-in one.

use std::time::Duration;

use felt_arena_sdk::{Action, Bot, Turn, run};
use rustix::time::{ClockId, clock_gettime};

/// With the time for which it thinks.
struct Caller(Duration);

impl Bot for Caller {
    fn act(&mut self, turn: &mut Turn) -> Action {
        if !self.0.is_zero() {
            let done = time_on_a_core() + self.0;
            while time_on_a_core() < done {}
        }
        turn.check_or_call()
    }
}

/// By the wall clock, bots that share a core would all seem to have it.
fn time_on_a_core() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

pub fn play(thinking: Duration) {
    run(Caller(thinking));
}
