// Plays tournaments, and tightens up on the bubble.

use felt_arena_sdk::{Action, Bot, Finish, Rank, Settings, TableMove, Tournament, Turn, run};

struct Survivor;

impl Bot for Survivor {
    fn settings(&self) -> Settings<Self> {
        Settings::default().games(["holdem"])
    }

    fn act(&mut self, turn: &mut Turn) -> Action {
        if !turn.board().is_empty() {
            return turn.check_or_call();
        }
        let (one, other) = (turn.hole()[0].rank(), turn.hole()[1].rank());
        let plays = if turn.tournament().is_some_and(Tournament::on_bubble) {
            one.min(other) >= Rank::Queen
        } else {
            one.min(other) >= Rank::Nine || one == other
        };
        if !plays {
            return turn.fold();
        }
        let is_short = turn.stack() <= 10 * turn.big_blind();
        turn.raise_clamped(if is_short { turn.max_raise_to() } else { 3 * turn.big_blind() })
    }

    fn on_table_move(&mut self, moved: &TableMove) {
        println!("tournament {}: table {}", moved.tournament(), moved.table());
    }

    fn on_finish(&mut self, finish: &Finish) {
        println!("tournament {}: place {}, prize {}", finish.tournament(), finish.place(), finish.prize());
    }
}

fn main() {
    run(Survivor);
}
