//! What holds over whole matches.

use itertools::Itertools;

use super::*;
use crate::luck::{Corrector, LuckTerms, Winnings};

/// Returns the first player's winnings on each deal of a heads-up match, with `legs` of 1 or 2.
fn heads_up(strategies: [Strategy; 2], deals: std::ops::Range<u64>, legs: usize) -> Vec<Winnings> {
    let luck = luck();
    let setup = table(&[10_000; 2]);
    let mut corrector = Corrector::new(luck, 2);
    let deal = |deal: u64| {
        let orders = [[0, 1], [1, 0]].into_iter().cycle().skip(deal as usize % 2).take(legs);
        let hands = orders.map(|players| play(&setup, &deck(deal), &players, &strategies)).collect_vec();
        corrector.correct(&LuckTerms::of(&hands, &mut luck.cards(deal)))[0]
    };
    deals.map(deal).collect()
}

/// Returns the variance of the raw winnings and that of the corrected ones.
fn variances(winnings: &[Winnings]) -> (f64, f64) {
    let (raw, corrected): (Vec<_>, Vec<_>) =
        winnings.iter().map(|deal| (deal.raw as f64, deal.corrected)).unzip();
    (moments(&raw).1, moments(&corrected).1)
}

#[test]
fn results_without_variance_gain_none() {
    // Both legs are all-in, but on different streets, so their expected values would differ.
    let late: Strategy =
        |hand, seat| if hand.round() + seat as u8 > 0 { shove(hand, seat) } else { call(hand, seat) };
    let pairings: [([Strategy; 2], Chips); 3] = [([by_cards; 2], 0), ([shove, fold], 150), ([late, call], 0)];
    for (strategies, chips) in pairings {
        assert_eq!(heads_up(strategies, 0..40, 2), [Winnings::uncorrected(chips); 40]);
    }
}

#[test]
fn the_correction_helps_and_its_mean_is_zero() {
    for legs in [1, 2] {
        let winnings = heads_up([by_cards, call], 0..1000, legs);
        let (raw, corrected) = variances(&winnings);
        assert!(corrected < raw / 1.5, "{corrected} against {raw}");
        let (mean, variance) =
            moments(&winnings.iter().map(|deal| deal.raw as f64 - deal.corrected).collect_vec());
        assert!(mean.abs() < 4.0 * (variance / 1000.0).sqrt(), "{mean}");
    }
}

#[test]
fn where_the_cards_do_not_matter_the_correction_does_little_harm() {
    let winnings =
        (0..10).flat_map(|nth| heads_up([shove, fold], 100 * nth..100 * (nth + 1), 1)).collect_vec();
    let (raw, corrected) = variances(&winnings);
    assert!(corrected < 1.25 * raw, "{corrected} against {raw}");
}

#[test]
fn a_table_that_changes_every_hand_sums_to_zero() {
    let luck = luck();
    let strategies: [Strategy; 7] = [by_cards, call, by_cards, fold, by_cards, call, by_cards];
    let mut corrector = Corrector::new(luck, 7);
    let mut changed = 0;
    for deal in 0..150 {
        let mut players = (0..7).collect_vec();
        Seed::new("test").draw_seats(deal, &mut players);
        players.truncate(2 + deal as usize % 5);
        let stacks = deck(deal + 1000)
            .iter()
            .take(players.len())
            .map(|card| 1 + 40 * Chips::from(card.index()))
            .collect_vec();
        let hand = play(&table(&stacks), &deck(deal), &players, &strategies);
        let winnings = corrector.correct(&LuckTerms::of(&[hand], &mut luck.cards(deal)));

        assert!(winnings.iter().map(|own| own.corrected).sum::<f64>().abs() < 1e-6, "{winnings:?}");
        assert!(
            (0..7)
                .all(|player| players.contains(&player) || winnings[player as usize] == Winnings::default())
        );
        assert_eq!(corrector.last_hand(0), winnings);
        changed += usize::from(winnings.iter().any(|own| own.corrected != own.all_in));
    }
    assert!(changed > 100);
}

#[test]
fn sharing_a_deals_cards_changes_nothing() {
    let luck = luck();
    let setup = table(&[5000; 3]);
    let strategies: [Strategy; 4] = [by_cards, call, shove, fold];
    let mut sharing = Corrector::new(luck, 4);
    let mut alone = Corrector::new(luck, 4);
    for deal in 0..10 {
        let mut shared = luck.cards(deal);
        for (players, cards) in
            [([0, 1, 3], deal), ([2, 1, 0], deal), ([1, 0, 3], deal), ([1, 0, 3], deal + 50)]
        {
            let hand = [play(&setup, &deck(cards), &players, &strategies)];
            assert_eq!(
                sharing.correct(&LuckTerms::of(&hand, &mut shared)),
                alone.correct(&LuckTerms::of(&hand, &mut luck.cards(deal)))
            );
        }
    }
}

#[test]
fn a_damaged_hand_causes_no_panic() {
    let whole = play(&table(&[400, 9000, 9000]), &deck(1), &[0, 0, 0], &[call]);
    for (at, other) in (0..whole.events.len()).cartesian_product(0..whole.events.len()) {
        let mut hand = whole.clone();
        hand.events[at] = hand.events[other];
        let terms = LuckTerms::of(&[hand], &mut luck().cards(1)).hands.remove(0);
        assert!(terms.seats.iter().flat_map(|seat| seat.equity).all(f64::is_finite));
    }
}
