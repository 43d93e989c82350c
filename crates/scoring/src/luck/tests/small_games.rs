//! In Kuhn and Leduc, every way in which a hand can go is counted, which shows the absence of bias exactly.

use felt_arena_referee::record::{MixAt, MixChoice};
use felt_arena_solver::{BuiltInStrategy, MixedAction, Table};
use itertools::Itertools;

use super::*;

/// An opponent that is far from the solver: it raises its high cards and some low ones, and folds too often.
fn opponent(hand: &Hand, seat: Seat) -> MixedAction {
    let is_high = hand.players()[seat].hole()[0] >= hand.deck().iter().nth(hand.deck().len() / 2).unwrap();
    let raises = if is_high { 0.7 } else { 0.2 };
    vec![(shove(hand, seat), raises), (fold(hand, seat), 0.25), (Action::CheckOrCall, 0.75 - raises)]
}

/// Calls `each` with every finished hand and its chance. The solver is player 0, and sits in `solver_seat`.
fn each_hand(
    mut hand: Hand,
    mixes: &[MixAt],
    chance: f64,
    solver_seat: Seat,
    each: &mut impl FnMut(HandRecord, f64),
) {
    match hand.next() {
        next @ (Next::Deal { .. } | Next::Board { .. }) => {
            let stub = hand.deck() - hand.cards_in_play();
            for card in stub.iter() {
                let mut dealt = hand.clone();
                match next {
                    Next::Deal { seat, .. } => dealt.deal(seat, [card].into_iter().collect()).unwrap(),
                    _ => dealt.deal_board([card].into_iter().collect()).unwrap(),
                }
                each_hand(dealt, mixes, chance / stub.len() as f64, solver_seat, each);
            }
        }
        Next::Turn { seat, .. } => {
            let table = Table::new("", *hand.game(), hand.setup().clone()).unwrap();
            let strategy = BuiltInStrategy::find(&table).unwrap().strategy();
            let hole = hand.players()[seat].hole();
            let mix =
                if seat == solver_seat { strategy.mix(&hand, hole).unwrap() } else { opponent(&hand, seat) };
            let choices =
                mix.iter().map(|&(action, probability)| MixChoice { action, probability }).collect_vec();
            for (picked, &(action, probability)) in mix.iter().enumerate() {
                let stated = MixAt { event: hand.events().len(), seat, choices: choices.clone(), picked };
                let mixes =
                    mixes.iter().cloned().chain((seat == solver_seat).then_some(stated)).collect_vec();
                let mut next = hand.clone();
                next.act(seat, action).unwrap();
                each_hand(next, &mixes, chance * probability, solver_seat, each);
            }
        }
        Next::Showdown => {
            for seat in 0..2 {
                hand.show(seat, hand.players()[seat].hole()).unwrap();
            }
            hand.settle().unwrap();
            each_hand(hand, mixes, chance, solver_seat, each);
        }
        _ => {
            let players = if solver_seat == 0 { vec![0, 1] } else { vec![1, 0] };
            each(HandRecord { mixes: mixes.to_vec(), ..HandRecord::of(&hand, players) }, chance);
        }
    }
}

#[test]
fn both_methods_have_exactly_the_mean_of_the_chips() {
    for (name, solver_seat, has_solver) in itertools::iproduct!(["kuhn", "leduc"], 0..2, [true, false]) {
        let (game, setup) = preset_table(Preset::named(name).unwrap(), 2);
        let maker = maker(game, has_solver);
        let mut outcomes = Vec::new();
        each_hand(Hand::new(game, setup).unwrap(), &[], 1.0, solver_seat, &mut |hand, chance| {
            let terms = maker.terms(1, &[hand], &mut DealCards::default()).unwrap();
            outcomes.push((chance, Corrector::new(maker.clone(), 2, false).correct(&terms)[0]));
        });
        let mean = |figure: &dyn Fn(&Winnings) -> f64| -> f64 {
            outcomes.iter().map(|(chance, winnings)| chance * figure(winnings)).sum()
        };
        let case = format!("{name}, seat {solver_seat}, AIVAT {has_solver}");
        let raw = mean(&|own| own.raw as f64);
        assert!((mean(&|_| 1.0) - 1.0).abs() < 1e-9, "{case}");
        assert!(
            (mean(&|own| own.corrected) - raw).abs() < 1e-5,
            "{case}: {} for {raw}",
            mean(&|own| own.corrected)
        );
        let saving = mean(&|own| (own.raw as f64 - raw).powi(2)) / mean(&|own| (own.corrected - raw).powi(2));
        // Weights that were trained on other games save little here, but the check above needs them to do something.
        assert!(if has_solver { saving > 4.0 } else { (saving - 1.0).abs() > 0.01 }, "{case}: {saving}");
    }
}
