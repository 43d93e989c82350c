use felt_arena_sdk::{Action, Bot, Turn, run};

struct Mine;

impl Bot for Mine {
    fn act(&mut self, turn: &mut Turn) -> Action {
        if turn.can_raise() && turn.rng().random() < 0.1 {
            return turn.raise_to(turn.min_raise_to());
        }
        turn.check_or_call()
    }
}

fn main() {
    run(Mine);
}
