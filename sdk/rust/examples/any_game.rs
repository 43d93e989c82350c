//! Plays any game by its up-cards. It keeps and shows its best cards, which in a low game are the lowest.

use felt_arena_sdk::{Action, Bot, Card, Cards, Turn, run};

const LOW_RANKINGS: [&str; 2] = ["ace-to-five", "deuce-to-seven"];

fn best_first(turn: &Turn, mut cards: Vec<Card>) -> Vec<Card> {
    let ranking = turn.rules().description().and_then(|game| game.showdown().rankings().next());
    let is_low = ranking.is_some_and(|ranking| LOW_RANKINGS.contains(&ranking.rule().order_name()));
    cards.sort_by_key(|card| (card.rank(), card.suit().symbol()));
    if !is_low {
        cards.reverse();
    }
    cards
}

struct AnyGame;

impl Bot for AnyGame {
    fn act(&mut self, turn: &mut Turn) -> Action {
        let showing = (0..turn.seats().len()).flat_map(|seat| turn.up_cards(seat).to_vec()).collect();
        if best_first(turn, showing).first().is_some_and(|best| turn.hole().contains(best)) {
            return turn.raise_clamped(turn.pot());
        }
        turn.check_or_call()
    }

    fn discard(&mut self, turn: &mut Turn) -> Cards {
        best_first(turn, turn.down_cards().to_vec()).into_iter().rev().take(turn.cards_to_choose()).collect()
    }

    fn turn_up(&mut self, turn: &mut Turn) -> Cards {
        best_first(turn, turn.down_cards().to_vec()).into_iter().take(turn.cards_to_choose()).collect()
    }
}

fn main() {
    run(AnyGame);
}
