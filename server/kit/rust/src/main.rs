//! A first bot: it bets its good hands, calls small bets with fair ones, and folds the rest.
//!
//! felt-arena/sdk/rust/README.md lists all that a turn holds, and the other hooks that a bot may have.

use felt_arena_sdk::{Action, Bot, Card, Turn, run};

/// CHANGE THIS LINE first. The bot raises with a hand at least this strong, from 0 to 1.
const RAISE_FROM: f64 = 0.6;

/// A rough guess from 0 to 1. It knows pairs and high cards, and misses straights and flushes.
fn strength(hole: &[Card], board: &[Card]) -> f64 {
    let is_paired =
        |card: &&Card| hole.iter().chain(board).filter(|other| other.rank() == card.rank()).count() > 1;
    let height = |card: &Card| (card.rank() as u8 + 2) as f64 / 28.0; // 2 to 14, the ace
    match hole.iter().filter(is_paired).map(height).reduce(f64::max) {
        Some(pair) => 0.5 + pair,
        None => hole.iter().map(height).fold(0.0, f64::max),
    }
}

struct Mine;

impl Bot for Mine {
    // Called for each decision. Many hands are in play at once, so keep notes on one in `turn.memory()`.
    fn act(&mut self, turn: &mut Turn) -> Action {
        let mine = strength(turn.hole(), turn.board());
        // Take chances from `turn.rng()`, and the same seed plays the same match.
        if mine >= RAISE_FROM && turn.rng().random() < 0.9 {
            // A raise names the total for this round. This one is moved to the nearest legal amount.
            return turn.raise_clamped(turn.bet() + turn.to_call() + turn.pot());
        }
        // The share of the final pot that a call would pay.
        let price = turn.to_call() as f64 / (turn.pot() + turn.to_call()) as f64;
        if mine >= price + 0.1 {
            return turn.check_or_call();
        }
        turn.fold() // checks when that is free
    }
}

fn main() {
    run(Mine);
}

// Run with: cargo test --release
#[test]
fn a_pair_beats_a_high_card() {
    let cards = |text: &str| text.split(' ').map(|card| card.parse().unwrap()).collect::<Vec<Card>>();
    let board = cards("7c 9d 2s");
    assert!(strength(&cards("7h 3h"), &board) > strength(&cards("As Kd"), &board));
}
