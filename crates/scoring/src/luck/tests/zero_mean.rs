//! Every term has a mean of zero over the cards that could have come.

use felt_arena_engine::Stakes;
use itertools::Itertools;

use super::*;
use crate::luck::{features::WIDTH, terms::Family};

/// Returns all that a family gives the weights to multiply, in chips.
fn values(hand: HandRecord, key: u64, family: Family) -> Vec<f64> {
    let terms = terms_of(&maker(holdem().game(), false), key, hand);
    let own = terms.terms.iter().filter(|term| term.family == family.index());
    let scaled = own.flat_map(|term| term.scales.into_iter().cartesian_product(term.values));
    let equities = terms.equities.iter().filter(|equity| equity.family == family.index());
    scaled.map(|(scale, value)| f64::from(scale * value)).chain(equities.map(|equity| equity.chips)).collect()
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
fn the_hole_cards_of_the_last_seat_to_act_exactly() {
    for seats in [2, 4] {
        // The big blind is seat 0 heads-up, and otherwise seat 1.
        let place = if seats == 2 { 0 } else { 2 };
        let deck = deck(3);
        let others = deck[..2 * seats]
            .iter()
            .enumerate()
            .filter(|&(at, _)| at / 2 != place / 2)
            .map(|(_, &card)| card);
        let others = others.collect_vec();
        let hands = deck.iter().copied().filter(|card| !others.contains(card)).array_combinations().map(
            |hole: [Card; 2]| {
                let first = [&others[..place], &hole, &others[place..]].concat();
                let cards = first
                    .iter()
                    .chain(deck.iter().filter(|card| !first.contains(card)))
                    .copied()
                    .collect_vec();
                play(&table(&vec![9000; seats]), &cards, &vec![0; seats], &[call])
            },
        );
        let own_terms = |hand| {
            let terms = terms_of(&maker(holdem().game(), false), 0, hand).terms;
            let own = terms.into_iter().filter(|term| term.family < 2 && term.seats[0] == place / 2);
            own.flat_map(|term| term.values.map(f64::from)).collect_vec()
        };
        assert!(columns(&hands.map(own_terms).collect_vec()).iter().all(|(mean, _)| mean.abs() < 1e-5));
    }
}

#[test]
fn the_hole_cards_of_the_first_seat_to_act_exactly() {
    let first_term = |hole: [Card; 2]| {
        let mut cards = Card::ALL.into_iter().filter(|card| !hole.contains(card)).collect_vec();
        cards.splice(2..2, hole);
        let hand = play(&table(&[9000; 2]), &cards, &[0, 0], &[fold]);
        values(hand, 0, Family::FirstCards { is_opponent_known: false })
    };
    let rows = Card::ALL.into_iter().array_combinations().map(first_term).collect_vec();
    assert!(columns(&rows).iter().all(|(mean, _)| mean.abs() < 1e-3));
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
        for (mean, _) in columns(
            &hands.into_iter().map(|hand| values(hand, deal, Family::PublicCards(4 - street))).collect_vec(),
        ) {
            assert!(mean.abs() < 1e-2, "{mean} chips on street {street} of deal {deal}");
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
    let rows = hands
        .cycle()
        .zip(0..120 * 8)
        .map(|(hand, key)| values(hand, key, Family::PublicCards(3)))
        .collect_vec();
    for (mean, variance) in columns(&rows) {
        // The flops themselves are all there, so only the samples' share of the variance is left.
        let error = (variance / 20.0 / rows.len() as f64).sqrt();
        assert!(mean.abs() <= 5.0 * error + 1e-3, "{mean} chips, with an error of {error}");
    }
}

/// Returns for each seat the chips, and the chips with all-in pots at their expected value.
fn all_in(hand: HandRecord, key: u64) -> Vec<(f64, f64)> {
    let terms = terms_of(&maker(holdem().game(), false), key, hand);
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
