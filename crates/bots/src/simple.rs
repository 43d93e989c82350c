//! Bots that never look at their cards.

use felt_arena_sdk::{Action, Bot, Cards, Declaration, Turn};

/// `Call` always checks or calls.
pub struct Call;

impl Bot for Call {
    fn act(&mut self, turn: &mut Turn) -> Action {
        turn.check_or_call()
    }
}

/// `Fold` folds, unless it can check.
pub struct Fold;

impl Bot for Fold {
    fn act(&mut self, turn: &mut Turn) -> Action {
        turn.fold()
    }
}

/// `Raise` makes the smallest raise, and calls when it may not.
pub struct Raise;

impl Bot for Raise {
    fn act(&mut self, turn: &mut Turn) -> Action {
        turn.raise_clamped(turn.min_raise_to())
    }
}

/// `Random` folds, calls and raises equally often, as far as each is allowed, and raises any legal amount.
pub struct Random;

impl Bot for Random {
    fn act(&mut self, turn: &mut Turn) -> Action {
        let least = turn.min_raise_to();
        let most = turn.max_raise_to();
        match turn.rng().below(3) {
            0 => turn.fold(),
            1 if turn.can_raise() => turn.raise_to(least + turn.rng().below(most - least + 1)),
            _ => turn.check_or_call(),
        }
    }

    fn draw(&mut self, turn: &mut Turn) -> Cards {
        let count = turn.rng().below(turn.max_discards() + 1);
        any_cards(turn, count)
    }

    fn discard(&mut self, turn: &mut Turn) -> Cards {
        any_cards(turn, turn.cards_to_choose())
    }

    fn turn_up(&mut self, turn: &mut Turn) -> Cards {
        any_cards(turn, turn.cards_to_choose())
    }

    fn declare(&mut self, turn: &mut Turn) -> Declaration {
        Declaration::ALL[turn.rng().below(Declaration::ALL.len())]
    }
}

fn any_cards(turn: &Turn, count: usize) -> Cards {
    let mut held = turn.down_cards().to_vec();
    (0..count).map(|_| held.remove(turn.rng().below(held.len()))).collect()
}
