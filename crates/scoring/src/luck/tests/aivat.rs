//! AIVAT in hold'em, against an opponent whose bets are off the solver's tree.

use felt_arena_referee::record::{MixAt, MixChoice};
use felt_arena_solver::{BuiltInStrategy, Table};
use itertools::Itertools;

use super::*;

fn against_solver(deal: u64) -> HandRecord {
    let (game, setup) = preset_table(holdem(), 2);
    let strategy = BuiltInStrategy::find(&Table::new("", game, setup.clone()).unwrap()).unwrap().strategy();
    let solver_seat = deal as usize % 2;
    let mut mixes = Vec::new();
    let hand = deal_and_play(game, &setup, deal, |hand, seat| {
        if seat != solver_seat {
            let action = by_cards(hand, seat);
            return if let Action::RaiseTo(to) = action {
                raise(hand, seat, to * 3 / 5 + 37)
            } else {
                action
            };
        }
        let mix = strategy.mix(hand, hand.players()[seat].hole()).unwrap();
        let mut lot = Seed::new("picks").mix_lot(deal, seat, mixes.len() as _);
        let is_picked = |&(_, probability): &(Action, f64)| {
            lot -= probability;
            lot < 0.0
        };
        let picked = mix.iter().position(is_picked).unwrap_or(0);
        let choices = mix.iter().map(|&(action, probability)| MixChoice { action, probability }).collect();
        mixes.push(MixAt { event: hand.events().len(), seat, choices, picked });
        mix[picked].0
    });
    HandRecord { mixes, ..HandRecord::of(&hand, if solver_seat == 0 { vec![0, 1] } else { vec![1, 0] }) }
}

#[test]
fn it_takes_out_most_of_the_variance_and_each_kind_of_term_has_a_mean_of_zero() {
    let maker = maker(holdem().game(), true);
    let mut corrector = Corrector::new(maker.clone(), 2, false);
    let mut by_family = vec![Vec::new(); crate::luck::terms::FAMILIES];
    let mut own_cards = Vec::new();
    let mut results = [Vec::new(), Vec::new()];
    for deal in 0..2000 {
        let hand = against_solver(deal);
        let seat = deal as usize % 2;
        let terms = maker.terms(deal, &[hand], &mut DealCards::default()).unwrap();
        let winnings = corrector.correct(&terms)[seat];
        results[0].push(winnings.raw as f64);
        results[1].push(winnings.corrected);
        let Versioned::Second(terms) = terms.0 else { panic!("the terms are of version 1") };
        own_cards.push(terms[0].seats[seat].exact);
        for (family, own) in &terms[0].terms.iter().chunk_by(|term| term.family) {
            let weights = &terms[0].model.weights().families[family][0];
            by_family[family].push(own.map(|term| crate::luck::weights::value(term, weights)).sum());
        }
    }
    assert_unbiased(&own_cards, "the solver's own cards");
    for (family, luck) in by_family.iter().enumerate().filter(|(_, luck)| !luck.is_empty()) {
        assert_unbiased(luck, &format!("family {family}"));
    }
    let [raw, corrected] = results.map(|results| moments(&results).1);
    assert!(corrected < raw / 5.0, "{corrected} against {raw}");
}

#[test]
fn a_mix_that_is_not_the_strategys_is_noticed() {
    let maker = maker(holdem().game(), true);
    let mut hand =
        (0..).map(against_solver).find(|hand| hand.mixes.iter().any(|mix| mix.choices.len() > 1)).unwrap();
    assert!(maker.terms(0, &[hand.clone()], &mut DealCards::default()).is_some());
    let mix = hand.mixes.iter_mut().find(|mix| mix.choices.len() > 1).unwrap();
    mix.choices[0].probability += 0.01;
    mix.choices[1].probability -= 0.01;
    assert!(maker.terms(0, &[hand], &mut DealCards::default()).is_none());
}
