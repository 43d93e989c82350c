//! The terms for picks among mixed actions.

use felt_arena_referee::record::{MixAt, MixChoice};
use itertools::Itertools;

use super::*;
use crate::luck::{terms::Family, weights::value};

const ODDS: [f64; 3] = [0.25, 0.35, 0.4];

/// Seat 0 bets 100 on this street, and seat 1 folds, calls or raises to 1,500 by `ODDS`.
fn hand_with_mix(deal: u64, street: u8, picked: usize, players: &[u32]) -> HandRecord {
    let choices = [Action::Fold, Action::CheckOrCall, Action::RaiseTo(1500)];
    let mut event = 0;
    let mut hand = play_by(&table(&[10_000; 2]), &deck(deal), players, |hand, seat| match hand.legal(seat) {
        _ if hand.round() != street || event > 0 => Action::CheckOrCall,
        Some(Legal::Bet { to_call: 0, .. }) if seat == 0 => Action::RaiseTo(100),
        _ => {
            event = hand.events().len();
            choices[picked]
        }
    });
    let choices = choices
        .into_iter()
        .zip(ODDS)
        .map(|(action, probability)| MixChoice { action, probability })
        .collect();
    hand.mixes.push(MixAt { event, seat: 1, choices, picked });
    hand
}

#[test]
fn the_terms_have_a_mean_of_exactly_zero_over_the_picks() {
    let maker = maker(holdem().game(), false);
    for (deal, street) in (0..10).cartesian_product(0..4) {
        let family = Family::Pick(4 - street).index();
        let luck = |picked| {
            let terms = terms_of(&maker, deal, hand_with_mix(deal, street, picked, &[0, 1]));
            let weights = &terms.model.weights().families[family][0];
            terms
                .terms
                .iter()
                .filter(|term| term.family == family)
                .map(|term| value(term, weights))
                .sum::<f64>()
        };
        let luck = [0, 1, 2].map(luck);
        let mean: f64 = luck.iter().zip(ODDS).map(|(luck, odds)| odds * luck).sum();
        assert!(mean.abs() < 0.01 && luck[2] != 0.0, "deal {deal}, street {street}: {luck:?}");
    }
}

#[test]
fn knowing_the_odds_takes_out_the_luck_of_the_pick() {
    let variance = |knows_the_odds: bool| {
        let mut corrector = Corrector::new(maker(holdem().game(), false), 2, true);
        let won = |deal: u64| {
            let legs = [[0, 1], [1, 0]].map(|players: [u32; 2]| {
                let lot = Seed::new("test").mix_lot(deal, players[0] as usize, 0);
                let picked = usize::from(lot >= ODDS[0]) + usize::from(lot >= ODDS[0] + ODDS[1]);
                let mut hand = hand_with_mix(deal, 3, picked, &players);
                hand.mixes.retain(|_| knows_the_odds);
                hand
            });
            correct(&mut corrector, deal, &legs, &mut DealCards::default())[0].corrected
        };
        moments(&(0..1200).map(won).skip(400).collect_vec()).1
    };
    let without_odds = variance(false);
    let with_odds = variance(true);
    assert!(with_odds < without_odds / 2.0, "{with_odds} against {without_odds}");
}
