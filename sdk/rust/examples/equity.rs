// Samples its equity with the referee's own engine, and plays the pot odds.

use felt_arena_sdk::{
    Action, Bot, SeatState, Settings, Turn,
    engine::{self, Matchup},
    run,
};

struct Counter;

impl Bot for Counter {
    fn settings(&self) -> Settings<Self> {
        Settings::default().games(["holdem"])
    }

    fn act(&mut self, turn: &mut Turn) -> Action {
        let players = turn.seats().iter().filter(|seat| seat.state() != SeatState::Folded).count();
        let mut hands = vec![turn.hole().to_string()];
        hands.resize(players, "random".to_owned());
        let (board, seed) = (turn.board().to_string(), turn.rng().below(1 << 32));
        let matchup = Matchup { hands, board, samples: 200, seed, ..Default::default() };
        let equity = engine::equity("holdem", &matchup).expect("a turn's cards can be dealt").shares[0];

        turn.note(format_args!("equity {equity:.2}"));
        if equity > 0.75 {
            turn.raise_clamped(turn.pot())
        } else if equity * (turn.pot() + turn.to_call()) as f64 >= turn.to_call() as f64 {
            turn.check_or_call()
        } else {
            turn.fold()
        }
    }
}

fn main() {
    run(Counter);
}
