//! Each ranking as the rules word it, sharing nothing with the engine's tables. A greater value wins.

use std::cmp::Reverse;

use felt_arena_engine::{Card, Category, Category::*, Rank};
use itertools::Itertools;

type Value = (Category, Vec<u8>);

fn ace_high(card: &Card) -> u8 {
    card.rank() as u8 + 2
}

fn ace_low(card: &Card) -> u8 {
    if card.rank() == Rank::Ace { 1 } else { ace_high(card) }
}

/// Pairs and the like only: the biggest group first, then the highest rank.
fn by_groups(cards: &[Card], pips: fn(&Card) -> u8) -> Value {
    let mut ranks: Vec<u8> = cards.iter().map(pips).collect();
    let copies = |rank: u8| cards.iter().filter(|card| pips(card) == rank).count();
    ranks.sort_by_key(|&rank| Reverse((copies(rank), rank)));
    let category = match (copies(ranks[0]), copies(ranks[3])) {
        (4, _) => FourOfAKind,
        (3, 2) => FullHouse,
        (3, _) => ThreeOfAKind,
        (2, 2) => TwoPair,
        (2, _) => Pair,
        _ => HighCard,
    };
    (category, ranks)
}

fn five_cards(cards: &[Card], pips: fn(&Card) -> u8) -> Value {
    let (grouped, ranks) = by_groups(cards, pips);
    let straight = grouped == HighCard && ranks[0] - ranks[4] == 4;
    let flush = cards.iter().all(|card| card.suit() == cards[0].suit());
    let category = match (straight, flush) {
        (true, true) => StraightFlush,
        (false, true) => Flush,
        (true, false) => Straight,
        (false, false) => grouped,
    };
    (category, ranks)
}

/// The ace plays high or low, whichever is better.
pub fn high(cards: &[Card]) -> Value {
    five_cards(cards, ace_high).max(five_cards(cards, ace_low))
}

pub fn ace_to_five(cards: &[Card]) -> Reverse<Value> {
    Reverse(by_groups(cards, ace_low))
}

pub fn deuce_to_seven(cards: &[Card]) -> Reverse<Value> {
    Reverse(five_cards(cards, ace_high))
}

/// Every choice of cards that differ in rank and suit, as their ranks from the lowest up.
fn badugis(cards: &[Card], pips: fn(&Card) -> u8) -> impl Iterator<Item = Vec<u8>> {
    (1..16).filter_map(move |choice| {
        let chosen: Vec<Card> = (0..4).filter(|at| choice >> at & 1 == 1).map(|at| cards[at]).collect();
        let differ = |a: &Card, b: &Card| a == b || (a.rank() != b.rank() && a.suit() != b.suit());
        let mut ranks: Vec<u8> = chosen.iter().map(pips).collect();
        ranks.sort();
        chosen.iter().all(|a| chosen.iter().all(|b| differ(a, b))).then_some(ranks)
    })
}

pub fn badugi_low(cards: &[Card]) -> (usize, Reverse<Vec<u8>>) {
    badugis(cards, ace_low)
        .map(|ranks| (ranks.len(), Reverse(ranks.into_iter().rev().collect())))
        .max()
        .unwrap()
}

pub fn badugi_aces_high(cards: &[Card]) -> (usize, Reverse<Vec<u8>>) {
    badugis(cards, ace_high)
        .map(|ranks| (ranks.len(), Reverse(ranks.into_iter().rev().collect())))
        .max()
        .unwrap()
}

/// A high hand under an order of categories, in a deck whose `ranks` are given from the lowest up. The value is the
/// category's place from the bottom, and then the ranks that count.
pub fn high_in_order(cards: &[Card], order: &[&str], ranks: &str) -> (usize, Vec<usize>) {
    let height = |card: &Card| 1 + ranks.find(card.rank().symbol()).unwrap();
    let descending = |cards: &[Card]| cards.iter().map(height).sorted().rev().collect_vec();
    let top_of_run = |cards: &[Card]| {
        let with_low_ace = |card: &Card| if card.rank() == Rank::Ace { 0 } else { height(card) };
        let readings = [descending(cards), cards.iter().map(with_low_ace).sorted().rev().collect()];
        readings
            .into_iter()
            .find(|heights| heights.windows(2).all(|two| two[0] == two[1] + 1))
            .map(|run| vec![run[0]])
    };
    let is_suited = |cards: &[Card]| cards.iter().map(|card| card.suit()).all_equal();
    let in_groups = |sizes: &[usize]| {
        let values = cards.iter().copied().permutations(cards.len()).filter_map(|arranged| {
            let mut rest = &arranged[..];
            let mut leads = Vec::new();
            for &size in sizes {
                leads.push(rest.split_off(..size)?.iter().map(height).all_equal_value().ok()?);
            }
            leads.iter().all_unique().then(|| [leads, descending(rest)].concat())
        });
        values.max()
    };
    let value_as = |category: &str| {
        let (length, kind) =
            match category.split_once('-').and_then(|(length, kind)| Some((length.parse().ok()?, kind))) {
                Some(shorter) => shorter,
                None => (cards.len(), category),
            };
        let parts = || cards.iter().copied().combinations(length);
        match kind {
            "straight-flush" => {
                parts().filter(|part| is_suited(part)).filter_map(|part| top_of_run(&part)).max()
            }
            "straight" => parts().filter_map(|part| top_of_run(&part)).max(),
            "flush" => parts().filter(|part| is_suited(part)).map(|part| descending(&part)).max(),
            "four-of-a-kind" => in_groups(&[4]),
            "full-house" => in_groups(&[3, 2]),
            "three-of-a-kind" => in_groups(&[3]),
            "two-pair" => in_groups(&[2, 2]),
            "pair" => in_groups(&[2]),
            "high-card" => Some(descending(cards)),
            _ => panic!("{category}"),
        }
    };
    order
        .iter()
        .enumerate()
        .find_map(|(place, category)| Some((order.len() - place, value_as(category)?)))
        .unwrap()
}

pub fn badugi_high(cards: &[Card]) -> (usize, Vec<u8>) {
    badugis(cards, ace_high).map(|ranks| (ranks.len(), ranks)).max().unwrap()
}
