//! An always-call bot as an author would write it, with none of the standing of a built-in one.

use felt_arena_sdk::{Action, Bot, Turn, run};

struct Caller;

impl Bot for Caller {
    fn act(&mut self, turn: &mut Turn) -> Action {
        turn.check_or_call()
    }
}

pub fn play() {
    run(Caller);
}
