// Plays a mixed strategy: it gives the odds, and the referee picks.

use felt_arena_sdk::{Action, Bot, Turn, run};

struct Mixer;

impl Bot for Mixer {
    fn act(&mut self, turn: &mut Turn) -> Action {
        let (small, large) = (turn.raise_clamped(2 * turn.big_blind()), turn.raise_clamped(2 * turn.pot()));
        let raise = turn.mix([(small, 0.75), (large, 0.25)]);
        turn.mix([(turn.fold(), 0.1), (turn.check_or_call(), 0.5), (raise, 0.4)])
    }
}

fn main() {
    run(Mixer);
}
