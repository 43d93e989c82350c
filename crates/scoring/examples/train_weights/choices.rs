//! The cards that the population throws in a draw, by the rules of thumb of each game.

use felt_arena_engine::{Action, Card, Cards, Category, Hand, HighHand, Rank, Ranking, Seat, Step};
use itertools::Itertools;

pub fn choose_cards(hand: &Hand, seat: Seat) -> Action {
    let Some(Step::Draw(most)) = hand.step() else {
        return hand.default_action(seat).expect("it is the seat's turn");
    };
    let hole = hand.players()[seat].hole();
    let kept = match hand.game().showdown().ranking() {
        Ranking::High => kept_for_high(&hole),
        ranking => kept_for_low(ranking, &hole),
    };
    Action::Discard(hole.iter().copied().filter(|card| !kept.contains(card)).take(most.into()).collect())
}

fn kept_for_high(hole: &Cards) -> Vec<Card> {
    let with = |is_alike: fn(&Card, &Card) -> bool, least: usize| {
        hole.iter()
            .copied()
            .filter(|card| hole.iter().filter(|other| is_alike(card, other)).count() >= least)
            .collect_vec()
    };
    let four_flush = with(|one, other| one.suit() == other.suit(), 4);
    match Category::of(HighHand::of(hole).strength()) {
        Category::HighCard if four_flush.is_empty() => {
            hole.iter().copied().filter(|card| card.rank() > Rank::Jack).collect()
        }
        Category::HighCard => four_flush,
        category if category >= Category::Straight => hole.to_vec(),
        _ => with(|one, other| one.rank() == other.rank(), 2),
    }
}

fn kept_for_low(ranking: Ranking, hole: &Cards) -> Vec<Card> {
    let height = |card: &Card| (card.rank() as usize + usize::from(ranking != Ranking::DeuceToSeven)) % 13;
    let clash = |one: &Card, other: &Card| {
        one.rank() == other.rank() || (ranking == Ranking::BadugiLow && one.suit() == other.suit())
    };
    let mut kept: Vec<Card> = Vec::new();
    for card in hole.iter().sorted_by_key(|card| height(card)) {
        if !kept.iter().any(|other| clash(card, other)) {
            kept.push(*card);
        }
    }
    let is_made = kept.len() == hole.len() && kept.iter().all(|card| height(card) <= 9);
    kept.retain(|card| is_made || height(card) <= 7);
    kept
}
