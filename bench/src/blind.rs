//! Hold'em bots that never look at their cards. Each tries one way to abuse a strategy with few bet sizes.

use felt_arena_sdk::{Action, Bot, Turn};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Blind {
    /// Bets the pot whenever nobody has, and folds to any bet.
    Stealer,
    /// Bets the least that it may, and folds to any bet.
    TinyBettor,
    /// Bets five times the pot, and folds to any bet.
    OverBettor,
    /// Raises the least that it may when it faces a bet, and otherwise checks.
    CheckRaiser,
    Shover,
}

impl Bot for Blind {
    fn act(&mut self, turn: &mut Turn) -> Action {
        let is_unopened =
            turn.to_call() == 0 || turn.bet() + turn.to_call() <= turn.big_blind() && turn.round() == 0;
        let by_pots =
            |pots| turn.raise_clamped(turn.bet() + turn.to_call() + pots * (turn.pot() + turn.to_call()));
        match self {
            Self::Shover => turn.raise_clamped(turn.max_raise_to()),
            Self::CheckRaiser if turn.to_call() > 0 => by_pots(0),
            Self::Stealer if is_unopened => by_pots(1),
            Self::TinyBettor if is_unopened => by_pots(0),
            Self::OverBettor if is_unopened => by_pots(5),
            _ => turn.fold(),
        }
    }
}
