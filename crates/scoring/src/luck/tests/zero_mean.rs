//! Every term has a mean of zero over the cards that could have come.

use felt_arena_engine::Stakes;
use itertools::Itertools;

use super::*;
use crate::luck::{LuckTerms, features::WIDTH, matchup::Matchup, strength::StartingHand};

/// Returns all that a family gives the weights to multiply, in chips.
fn values(hand: HandRecord, key: u64, family: usize) -> Vec<f64> {
    let terms = LuckTerms::of(&[hand], &mut luck().cards(key)).hands.remove(0);
    let parts = terms.terms.iter().filter(|term| term.family == family).flat_map(|term| term.parts());
    let scaled = parts.flat_map(|(scale, features)| features.map(|feature| f64::from(scale * feature)));
    scaled.chain(terms.seats.iter().map(|seat| seat.equity[family])).collect()
}

/// Returns the mean and the variance of each column.
fn columns(rows: &[Vec<f64>]) -> Vec<(f64, f64)> {
    assert!(rows.iter().map(Vec::len).all_equal());
    let columns =
        (0..rows[0].len()).map(|at| moments(&rows.iter().map(|row| row[at]).collect_vec())).collect_vec();
    assert!(columns.iter().filter(|(_, variance)| *variance > 0.0).count() >= WIDTH, "the terms must vary");
    columns
}

/// Returns the deck with each later card in turn at this place.
fn each_card_at(deck: &[Card], place: usize) -> impl Iterator<Item = Vec<Card>> {
    (place..deck.len()).map(move |other| {
        let mut deck = deck.to_vec();
        deck.swap(place, other);
        deck
    })
}

fn bet_once(hand: &Hand, seat: Seat) -> Action {
    match hand.legal(seat) {
        Some(Legal::Bet { to_call: 0, .. }) => raise(hand, seat, 300),
        _ => Action::CheckOrCall,
    }
}

#[test]
fn hole_cards_exactly() {
    let mut sums = [0.0; 2 * WIDTH];
    let mut count = 0.0;
    for (first, kin) in StartingHand::holes()
        .into_group_map_by(|&hole| (hole.map(Card::rank), hole[0].suit() == hole[1].suit()))
        .values()
        .map(|kin| (kin[0], kin.len() as f64))
    {
        for second in StartingHand::holes().filter(|second| !second.iter().any(|card| first.contains(card))) {
            let change = Matchup::new([first, second]).change(&[], &[], 0);
            sums.iter_mut()
                .zip(change.odd.iter().chain(&change.even))
                .for_each(|(sum, &value)| *sum += kin * f64::from(value));
            count += kin;
        }
    }
    assert_eq!(count, 1326.0 * 1225.0);
    assert!(sums.iter().all(|sum| (sum / count).abs() < 1e-6), "{sums:?}");
}

#[test]
fn turn_and_river_exactly_with_folded_hands_and_a_side_pot() {
    let strategies: [Strategy; 3] = [bet_once, call, fold];
    let tables: [(&[Chips], &[u32]); 2] =
        [(&[9000, 9000], &[0, 1]), (&[9000, 9000, 250, 9000, 9000], &[0, 1, 1, 2, 1])];
    for ((stacks, players), deal, (street, known)) in itertools::iproduct!(tables, 1..=3, [(2, 3), (3, 4)]) {
        let hands = each_card_at(&deck(deal), 2 * stacks.len() + known)
            .map(|cards| play(&table(stacks), &cards, players, &strategies))
            .collect_vec();
        for (mean, _) in columns(&hands.into_iter().map(|hand| values(hand, deal, street)).collect_vec()) {
            assert!(mean.abs() < 1e-3, "{mean} chips on street {street} of deal {deal}");
        }
    }
}

/// At a table of 21 only ten cards are left, so every flop can be tried, each with samples of its own.
#[test]
fn the_flop_within_the_noise_of_its_samples() {
    let deck = deck(1);
    let setup = table(&[9000; 21]);
    let players = (0..21).map(|seat| u32::from(seat > 2)).collect_vec();
    let hands = deck[42..].iter().combinations(3).map(|flop| {
        let rest = deck[42..].iter().filter(|card| !flop.contains(card));
        let cards = deck[..42].iter().chain(flop.iter().copied()).chain(rest).copied().collect_vec();
        play(&setup, &cards, &players, &[call, fold])
    });
    let rows = hands.cycle().zip(0..120 * 8).map(|(hand, key)| values(hand, key, 1)).collect_vec();
    for (mean, variance) in columns(&rows) {
        // The flops themselves are all there, so only the samples' share of the variance is left.
        let error = (variance / 20.0 / rows.len() as f64).sqrt();
        assert!(mean.abs() <= 5.0 * error + 1e-3, "{mean} chips, with an error of {error}");
    }
}

/// Returns for each seat the chips, and the chips with all-in pots at their expected value.
fn all_in(hand: HandRecord, key: u64) -> Vec<(f64, f64)> {
    let terms = LuckTerms::of(&[hand], &mut luck().cards(key)).hands.remove(0);
    terms.seats.iter().map(|seat| (seat.chips as f64, seat.chips as f64 - seat.all_in)).collect()
}

#[test]
fn side_pots_count_at_what_the_engine_pays_on_average() {
    let on_the_turn: Strategy =
        |hand, seat| if hand.round() == 2 { shove(hand, seat) } else { bet_once(hand, seat) };
    let antes = [(0, 0), (30, 0), (0, 120), (30, 120)];
    for ((ante, big_blind_ante), deal) in itertools::iproduct!(antes, 1..=5) {
        let stakes = Stakes { ante, big_blind_ante, ..holdem().stakes };
        let setup = Setup::new(&stakes, [5000, 130 * deal as Chips, 20, 3000, 7000, 900]);
        let deck = deck(deal);
        let hands = each_card_at(&deck, 16)
            .map(|cards| all_in(play(&setup, &cards, &[0, 1, 1, 2, 1, 1], &[on_the_turn, call, fold]), deal));
        let hands = hands.collect_vec();
        for seat in 0..6 {
            let (chips, values): (Vec<_>, Vec<_>) = hands.iter().map(|hand| hand[seat]).unzip();
            assert!((moments(&chips).0 - moments(&values).0).abs() < 1e-6);
            // Only the odd chips of split pots are left to chance.
            assert!(moments(&values).1 < 4.0, "seat {seat} of deal {deal}: {values:?}");
        }
    }
}

#[test]
fn aces_all_in_before_the_flop_count_at_their_known_equity() {
    let cards = ["AsAh", "KsKh", "Kd7c2d3h9s"]
        .map(|cards| cards.parse::<felt_arena_engine::Cards>().unwrap().to_vec());
    let hand = play(&table(&[10_000; 2]), &cards.concat(), &[0, 0], &[shove]);
    let values = (0..200).map(|key| all_in(hand.clone(), key)[0].1).collect_vec();
    // Against kings of the same suits, aces have 82.64% of the pot.
    let (mean, variance) = moments(&values);
    assert_eq!(hand.payoffs[0], -10_000);
    assert!((mean - 6528.0).abs() < 60.0 && variance.sqrt() < 300.0, "{mean}, {variance}");
}
