// Plays a ring game: keeps a full stack, takes a break, and goes home.

use std::ops::Range;

use felt_arena_sdk::{Action, Bot, Chips, MatchStart, RingSeat, RingState, Settings, Turn, run};

const BREAK: Range<u64> = 30..40;
const HOME_TIME: u64 = 70;

#[derive(Default)]
struct Regular {
    full_stack: Chips,
}

impl Bot for Regular {
    fn settings(&self) -> Settings<Self> {
        Settings::default().between_hands(Self::between_hands)
    }

    fn on_match_start(&mut self, start: &MatchStart) {
        self.full_stack = start.buy_in().map_or(0, |buy_in| buy_in.max());
    }

    fn act(&mut self, turn: &mut Turn) -> Action {
        if turn.to_call() <= 3 * turn.big_blind() { turn.check_or_call() } else { turn.fold() }
    }
}

impl Regular {
    fn between_hands(&mut self, seat: &mut RingSeat) {
        if seat.hands() >= HOME_TIME {
            seat.leave();
        } else if BREAK.contains(&seat.hands()) {
            seat.sit_out();
        } else {
            if seat.state() == RingState::SittingOut {
                seat.pay_fee(true); // Rather than wait for the big blind.
                seat.come_back();
            }
            if seat.stack() < self.full_stack {
                seat.add_chips(self.full_stack - seat.stack());
            }
        }
    }
}

fn main() {
    run(Regular::default());
}
