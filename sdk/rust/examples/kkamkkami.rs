// Plays Kkamkkami: high with a pair or better, and otherwise low.

use felt_arena_sdk::{Action, Bot, Card, Cards, Category, Declaration, Rank, Ranking, Settings, Turn, run};

struct Kkamkkami;

fn category(turn: &Turn) -> Category {
    Category::of(Ranking::High.strength(turn.hole(), &[]))
}

fn is_low(card: &Card) -> bool {
    card.rank() <= Rank::Eight || card.rank() == Rank::Ace
}

impl Bot for Kkamkkami {
    fn settings(&self) -> Settings<Self> {
        Settings::default().games(["kkamkkami"])
    }

    fn act(&mut self, turn: &mut Turn) -> Action {
        match category(turn) {
            Category::HighCard if turn.hole().iter().all(is_low) => turn.raise_clamped(turn.pot()),
            Category::HighCard | Category::Pair | Category::TwoPair => turn.check_or_call(),
            _ => turn.raise_clamped(turn.pot()),
        }
    }

    fn draw(&mut self, turn: &mut Turn) -> Cards {
        let is_paired =
            |card: &Card| turn.hole().iter().any(|other| other != card && other.rank() == card.rank());
        let is_spare = |card: &Card| match category(turn) {
            Category::HighCard => !is_low(card),
            Category::Pair | Category::TwoPair | Category::ThreeOfAKind => !is_paired(card),
            _ => false,
        };
        turn.hole().iter().copied().filter(is_spare).take(turn.max_discards()).collect()
    }

    fn declare(&mut self, turn: &mut Turn) -> Declaration {
        match category(turn) {
            Category::HighCard => Declaration::Low,
            Category::Straight | Category::Flush if turn.hole().iter().all(is_low) => Declaration::Swing,
            _ => Declaration::High,
        }
    }
}

fn main() {
    run(Kkamkkami);
}
