//! Every ranking on every hand, and the hands' names.

use std::{collections::BTreeMap, fmt::Debug};

use felt_arena_engine::{Ranking::*, *};

use crate::{slow_rankings as slow, table::cards};

fn for_each_hand(size: usize, mut visit: impl FnMut(&[Card])) {
    fn extend(hand: &mut Vec<Card>, rest: &[Card], size: usize, visit: &mut impl FnMut(&[Card])) {
        if hand.len() == size {
            return visit(hand);
        }
        for (at, &card) in rest.iter().enumerate() {
            hand.push(card);
            extend(hand, &rest[at + 1..], size, visit);
            hand.pop();
        }
    }
    extend(&mut Vec::new(), &Card::ALL, size, &mut visit);
}

/// Checks that the ranking orders and ties all hands as `value` does, with strengths from 1 to `classes`.
fn agrees<V: Ord + Debug>(ranking: Ranking, size: usize, classes: u16, value: impl Fn(&[Card]) -> V) {
    let mut strengths = BTreeMap::new();
    for_each_hand(size, |hand| {
        let strength = ranking.strength(hand, &[]);
        assert_eq!(*strengths.entry(value(hand)).or_insert(strength), strength, "{hand:?}");
    });
    assert_eq!(strengths.len(), usize::from(classes));
    for (place, (value, strength)) in (1..).zip(strengths) {
        assert_eq!(strength, Strength(place), "{value:?}");
    }
}

/// The hand with each of its cards left out in turn.
fn all_but_one<const SIZE: usize>(hand: &[Card]) -> [HighHand; SIZE] {
    std::array::from_fn(|out| HighHand::of(&hand[..out]).with_all(&hand[out + 1..]))
}

fn pokers(hand: &[Card]) -> u16 {
    hand.iter()
        .fold(pokers::Hand::default(), |sum, card| sum + pokers::CARDS[usize::from(card.index())])
        .evaluate()
}

#[test]
fn high_agrees_with_the_slow_version() {
    agrees(High, 5, 7462, slow::high);
}

#[test]
fn ace_to_five_agrees_with_the_slow_version() {
    agrees(AceToFive, 5, 6175, slow::ace_to_five);
}

#[test]
fn deuce_to_seven_agrees_with_the_slow_version() {
    agrees(DeuceToSeven, 5, 7462, slow::deuce_to_seven);
}

#[test]
fn badugi_low_agrees_with_the_slow_version() {
    agrees(BadugiLow, 4, 1092, slow::badugi_low);
}

#[test]
fn badugi_high_agrees_with_the_slow_version() {
    agrees(BadugiHigh, 4, 1092, slow::badugi_high);
}

#[test]
fn five_card_hands_have_the_known_category_counts() {
    let mut counts = [0; 9];
    for_each_hand(5, |hand| counts[Category::of(High.strength(hand, &[])) as usize] += 1);
    assert_eq!(counts, [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 40]);
}

#[test]
fn six_cards_are_worth_their_best_five() {
    for_each_hand(6, |hand| {
        let best = all_but_one::<6>(hand).into_iter().map(HighHand::strength).max();
        assert_eq!(Some(HighHand::of(hand).strength()), best, "{hand:?}");
    });
}

/// With the test above, the best six of seven is the best five.
#[test]
fn seven_cards_are_worth_their_best_six_and_have_the_known_category_counts() {
    let mut counts = [0; 9];
    for_each_hand(6, |hand| {
        let six = HighHand::of(hand);
        let fives = all_but_one::<6>(hand);
        for &card in &Card::ALL[usize::from(hand[5].index()) + 1..] {
            let strength = six.with(card).strength();
            let best = fives.iter().fold(six.strength(), |best, five| best.max(five.with(card).strength()));
            assert_eq!(strength, best, "{hand:?} and {card}");
            counts[Category::of(strength) as usize] += 1;
        }
    });
    let known =
        [23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184, 224_848, 41_584];
    assert_eq!(counts, known);
}

#[test]
fn the_pokers_crate_orders_hands_the_same_way() {
    let mut theirs = vec![0; 7463];
    for_each_hand(5, |hand| {
        let score = &mut theirs[usize::from(High.strength(hand, &[]).0)];
        if *score == 0 {
            *score = pokers(hand);
        }
    });
    assert!(theirs.is_sorted_by(|a, b| a < b));

    let seed = Seed::new("second opinion");
    for deal in 1..=100_000 {
        let deck = seed.deck(deal);
        for hand in deck.stub().chunks_exact(7).flat_map(|seven| [&seven[..5], &seven[..6], seven]) {
            let (hole, board) = hand.split_at(2);
            assert_eq!(theirs[usize::from(High.strength(hole, board).0)], pokers(hand), "{hand:?}");
        }
    }
}

#[test]
fn the_order_of_the_cards_does_not_matter() {
    let seed = Seed::new("any order");
    for deal in 1..=20_000 {
        for (ranking, size) in [(AceToFive, 5), (DeuceToSeven, 5), (BadugiLow, 4), (BadugiHigh, 4)] {
            let mut hand = seed.deck(deal).stub()[..size].to_vec();
            let shuffled = ranking.strength(&hand, &[]);
            hand.sort();
            assert_eq!(ranking.strength(&hand, &[]), shuffled, "{hand:?}");
        }
    }
}

#[test]
fn hands_run_from_best_to_worst_as_the_manual_says() {
    for (ranking, hands) in [
        (
            AceToFive,
            "Ah2h3h4h5h 6c4d3h2sAc 8c5d4h3s2c 8c6d3h2sAc KcQdJhTs9c AcAd2h3s4c 2c2d3h4s5c AcAd2h2s3c",
        ),
        (DeuceToSeven, "7c5d4h3s2c KcQdJhTs8c Ac2d3h4s5c 2c2d3h4s5c AcAd2h3s4c 6c5d4h3s2c 7c5c4c3c2c"),
        (BadugiLow, "Ac2d3h4s 8c7d6h5s 9c3d2hAs KcQdJhTs Ac2d3h3s Ac2dKdQd Ac2c3c4c"),
        (BadugiHigh, "AcKdQhJs 9c8d7h6s AcKdQh5s 5c4d3h2s AcKdQhJh AcKdQdJd AcKcQcJc"),
    ] {
        let strengths: Vec<_> = hands.split(' ').map(|hand| ranking.strength(&cards(hand), &[])).collect();
        assert!(strengths.is_sorted_by(|a, b| a > b), "{ranking:?}: {strengths:?}");
    }
}

#[test]
fn a_badugi_card_that_does_not_play_breaks_no_tie() {
    assert_eq!(BadugiLow.strength(&cards("2c5d7h8h"), &[]), BadugiLow.strength(&cards("2d5h7sKs"), &[]));
    assert_eq!(BadugiHigh.strength(&cards("KcJd9h8h"), &[]), BadugiHigh.strength(&cards("KdJh9s2s"), &[]));
}

#[test]
fn hands_have_the_names_that_players_use() {
    for (ranking, hand, name) in [
        (High, "AsJd8h4c2s", "ace high"),
        (High, "6s6d8h4c2s", "pair of sixes"),
        (High, "2s2dJhJc9s9d4c", "two pair, jacks and nines"),
        (High, "2s2d2hKcQs", "three deuces"),
        (High, "As2d3h4c5s", "straight, five high"),
        (High, "Qh9h7h4h2hAs", "flush, queen high"),
        (High, "9s9dKhKcKs", "full house, kings full of nines"),
        (High, "TsTdThTcAs", "four tens"),
        (High, "As2s3s4s5s", "straight flush, five high"),
        (High, "AsKsQsJsTs", "royal flush"),
        (AceToFive, "7s5s4s2sAs", "7-5 low"),
        (AceToFive, "As2d3h4c5s", "5-4 low"),
        (AceToFive, "AsAdKhKc5s", "two pair, kings and aces"),
        (DeuceToSeven, "7s5d4h3c2s", "7-5 low"),
        (DeuceToSeven, "As2d3h4c5s", "A-5 low"),
        (DeuceToSeven, "7s5s4s3s2s", "flush, seven high"),
        (BadugiLow, "As2d3h4c", "golf"),
        (BadugiLow, "8s2d6hAc", "made 8-6-2-A"),
        (BadugiLow, "As3d4hKh", "base 4-3-A"),
        (BadugiLow, "As3d4d5s", "two-base 3-A"),
        (BadugiLow, "9s7sKs4s", "one card 4"),
        (BadugiHigh, "JsQdKhAc", "golf"),
        (BadugiHigh, "As3d4hKh", "base 3-K-A"),
    ] {
        assert_eq!(ranking.name(&cards(hand), &[]), name);
    }
}

#[test]
fn omaha_takes_exactly_two_hole_cards() {
    for (hole, board, name) in [
        ("AsKd7c2h", "QsJs9s4s3d", "ace high"),
        ("AsKs7s2s", "QsJs9d4d3d", "ace high"),
        ("AsKs7c2h", "QsJsTs4d3d", "royal flush"),
        ("AsAdAcAh", "Ks7d2c", "pair of aces"),
        ("As9d7c2h", "KsKdKcKh3d", "three kings"),
        ("9s2d2c4h", "5c6d7h8sKd", "pair of deuces"),
        ("9s8d2c4h", "5c6d7hKsKd", "straight, nine high"),
        ("Ks9d7c2h", "KdQsQc4h3d", "two pair, kings and queens"),
    ] {
        assert_eq!(Omaha.name(&cards(hole), &cards(board)), name, "{hole} on {board}");
    }
}

#[test]
fn omaha_is_the_best_of_its_fives() {
    let seed = Seed::new("omaha");
    for deal in 1..=20_000 {
        let deck = seed.deck(deal);
        let seen = &deck.stub()[..7 + deal as usize % 3];
        let picks =
            (0u32..1 << seen.len()).filter(|pick| pick.count_ones() == 5 && (pick & 15).count_ones() == 2);
        let five = |pick: u32| {
            (0..seen.len()).filter(|at| pick >> at & 1 == 1).map(|at| seen[at]).collect::<Vec<_>>()
        };
        let best = picks.map(|pick| High.strength(&five(pick), &[])).max();
        assert_eq!(Some(Omaha.strength(&seen[..4], &seen[4..])), best, "{seen:?}");
    }
}
