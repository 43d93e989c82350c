//! The rankings that a game file can describe, against slow and obvious ones that try every choice of cards.

use std::{cmp::Reverse, fmt::Debug};

use felt_arena_engine::*;
use itertools::Itertools;
use rand::{SeedableRng, rngs::ChaCha20Rng, seq::IndexedRandom};

use crate::{slow_rankings as slow, table::cards};

const FULL_DECK: &str = "{}";

/// Returns a game in which a player ends with these numbers of cards.
fn game(deck: &str, hole: usize, board: usize, ranking: &str) -> Game {
    let board = if board > 0 { format!("deal: {{board: {board}}}, ") } else { String::new() };
    format!("{{deck: {deck}, steps: [deal: {hole}, {board}bet], showdown: {ranking}}}").parse().unwrap()
}

/// Checks on random cards that the game's ranking orders them as `value` does. That gives `None` for a hand that does
/// not qualify.
#[track_caller]
fn agrees<V: Ord + Debug>(game: Game, samples: usize, value: impl Fn(&[Card]) -> Option<V>) {
    let ranking = game.showdown().ranking();
    let size = usize::from(ranking.rule().hand_size());
    let deck = game.deck().cards(2).iter().collect_vec();
    let mut rng = ChaCha20Rng::seed_from_u64(1);
    let ranked = (0..samples).map(|_| {
        let cards =
            deck.sample(&mut rng, game.final_hole_cards() + game.board_cards()).copied().collect_vec();
        let (hole, board) = cards.split_at(game.final_hole_cards());
        let takes_its_own = |hand: &Vec<Card>| {
            let own = hand.iter().filter(|card| hole.contains(card)).count();
            ranking.rule().hole_cards().is_none_or(|due| own == due.into())
        };
        let hands = cards.iter().copied().combinations(size).filter(takes_its_own);
        let best = hands.filter_map(|hand| value(&hand)).max();
        assert_eq!(ranking.name(hole, board) == "no qualifying hand", best.is_none(), "{cards:?}");
        (best, ranking.strength(hole, board), cards)
    });
    let ranked = ranked.sorted_by(|one, other| one.0.cmp(&other.0)).collect_vec();
    for (lower, higher) in ranked.iter().tuple_windows() {
        assert_eq!(lower.0.cmp(&higher.0), lower.1.cmp(&higher.1), "{lower:?} and {higher:?}");
        assert_eq!(lower.0.is_none(), lower.1 == Strength::NONE, "{lower:?}");
    }
    assert!(ranked.iter().map(|(_, strength, _)| strength).unique().count() > 2);
}

#[test]
fn high_hands_of_any_size_deck_and_order() {
    let ordinary =
        "straight-flush, four-of-a-kind, full-house, flush, straight, three-of-a-kind, two-pair, pair";
    let short_deck =
        "straight-flush, four-of-a-kind, flush, full-house, straight, three-of-a-kind, two-pair, pair";
    let four_cards = "straight-flush, three-of-a-kind, two-pair, flush, straight, 3-straight, pair";
    let with_fours =
        "straight-flush, full-house, flush, straight, three-of-a-kind, two-pair, 4-flush, 4-straight, pair";
    for (ranks, suits, hole, board, size, order, samples) in [
        ("23456789TJQKA", "cdhs", 2, 6, 5, ordinary, 60),
        ("6789TJQKA", "cdhs", 2, 5, 5, short_deck, 200),
        ("6789TJQKA", "cdhs", 5, 0, 5, short_deck, 3000),
        ("23456789A", "dhs", 2, 5, 5, ordinary, 200),
        ("23456789T", "dhs", 2, 2, 4, four_cards, 5000),
        ("2345789QA", "cdh", 5, 0, 5, with_fours, 3000),
        ("TJQKA", "cdhs", 6, 0, 5, "four-of-a-kind, pair", 1000),
        (
            "9TJQKA",
            "cdhs",
            3,
            1,
            3,
            "straight-flush, three-of-a-kind, straight, flush, 2-straight-flush, pair",
            2000,
        ),
        ("QKA", "hs", 1, 1, 2, "pair", 100),
        ("JQKA", "s", 1, 0, 1, "high-card", 50),
    ] {
        let deck = format!("{{ranks: {ranks}, suits: {suits}}}");
        let game =
            game(&deck, hole, board, &format!("{{ranking: high, hand_size: {size}, order: [{order}]}}"));
        let order = order.split(", ").chain(["high-card"]).collect_vec();
        agrees(game, samples, |hand| Some(slow::high_in_order(hand, &order, ranks)));
    }
}

#[test]
fn high_hands_with_a_rule_for_their_cards_or_a_qualifier() {
    agrees(game(FULL_DECK, 4, 5, "high"), 2000, |hand| Some(slow::high(hand)));
    for (hole, own) in [(5, 2), (3, 1), (5, 5)] {
        let ranking = format!("{{ranking: high, hole_cards: {own}}}");
        agrees(game(FULL_DECK, hole, 5, &ranking), 1000, |hand| Some(slow::high(hand)));
    }
    let nines = (Category::Pair, vec![9]);
    agrees(game(FULL_DECK, 5, 0, "{ranking: high, qualifier: pair of 9s}"), 20_000, |hand| {
        Some(slow::high(hand)).filter(|value| *value >= nines)
    });
    agrees(game(FULL_DECK, 7, 0, "{ranking: high, qualifier: three-of-a-kind}"), 3000, |hand| {
        Some(slow::high(hand)).filter(|value| value.0 >= Category::ThreeOfAKind)
    });
}

#[test]
fn lows_of_five_cards_among_more() {
    agrees(game(FULL_DECK, 7, 0, "ace-to-five"), 5000, |hand| Some(slow::ace_to_five(hand)));
    agrees(game("{ranks: 234A}", 7, 0, "ace-to-five"), 1000, |hand| Some(slow::ace_to_five(hand)));
    agrees(game(FULL_DECK, 2, 5, "deuce-to-seven"), 5000, |hand| Some(slow::deuce_to_seven(hand)));

    let is_eight_or_better = |Reverse((category, ranks)): &Reverse<(Category, Vec<u8>)>| {
        *category == Category::HighCard && ranks[0] <= 8
    };
    for (hole, board, keys) in [(7, 0, ""), (5, 0, ""), (4, 5, "hole_cards: 2,"), (5, 5, "hole_cards: 2,")] {
        let game = game(FULL_DECK, hole, board, &format!("{{ranking: ace-to-five, {keys} qualifier: 8}}"));
        agrees(game, 2000, |hand| Some(slow::ace_to_five(hand)).filter(is_eight_or_better));
    }
    agrees(game("{ranks: 2-9A}", 6, 0, "{ranking: deuce-to-seven, qualifier: 8}"), 5000, |hand| {
        Some(slow::deuce_to_seven(hand)).filter(is_eight_or_better)
    });
}

#[test]
fn badugis_among_more_cards() {
    agrees(game(FULL_DECK, 5, 0, "badugi"), 10_000, |hand| Some(slow::badugi_low(hand)));
    agrees(game(FULL_DECK, 5, 0, "badugi-aces-high"), 10_000, |hand| Some(slow::badugi_aces_high(hand)));
    agrees(game(FULL_DECK, 2, 4, "badugi-high"), 3000, |hand| Some(slow::badugi_high(hand)));
    agrees(game(FULL_DECK, 7, 0, "{ranking: badugi, qualifier: 8}"), 2000, |hand| {
        Some(slow::badugi_low(hand)).filter(|(size, Reverse(ranks))| *size == 4 && ranks[0] <= 8)
    });
}

#[test]
fn described_hands_have_the_names_that_players_use() {
    for (game, hand, name) in [
        (Preset::named("short-deck").unwrap().game(), "As6d7h8c9sKdKh", "straight, nine high"),
        (Preset::named("razz").unwrap().game(), "As2d3h7c9sKdKh", "9-7 low"),
        (Preset::named("leduc").unwrap().game(), "KsKh", "pair of kings"),
        (game(FULL_DECK, 5, 0, "badugi-aces-high"), "As2d3h4c5s", "made 5-4-3-2"),
        (
            game(FULL_DECK, 4, 0, "{ranking: high, hand_size: 4, order: [3-straight]}"),
            "6s7d8hKc",
            "3-straight, eight high",
        ),
    ] {
        assert_eq!(game.showdown().ranking().name(&cards(hand), &[]), name);
    }
}
