//! What holds over whole matches.

use itertools::Itertools;

use super::*;

/// Returns the first player's winnings on each deal of a heads-up match, with `legs` of 1 or 2.
fn heads_up(strategies: [Strategy; 2], deals: std::ops::Range<u64>, legs: usize) -> Vec<Winnings> {
    let setup = table(&[10_000; 2]);
    let mut corrector = Corrector::new(maker(holdem().game(), false), 2, true);
    let deal = |deal: u64| {
        let orders = [[0, 1], [1, 0]].into_iter().cycle().skip(deal as usize % 2).take(legs);
        let hands = orders.map(|players| play(&setup, &deck(deal), &players, &strategies)).collect_vec();
        correct(&mut corrector, deal, &hands, &mut DealCards::default())[0]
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
        (0..10).flat_map(|nth| heads_up([shove, fold], 500 * nth..500 * (nth + 1), 1)).collect_vec();
    let (raw, corrected) = variances(&winnings);
    assert!(corrected < 2.0 * raw, "{corrected} against {raw}");
}

#[test]
fn a_table_that_changes_every_hand_sums_to_zero() {
    let strategies: [Strategy; 7] = [by_cards, call, by_cards, fold, by_cards, call, by_cards];
    let mut corrector = Corrector::new(maker(holdem().game(), false), 7, true);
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
        let winnings = correct(&mut corrector, deal, &[hand], &mut DealCards::default());

        assert!(winnings.iter().map(|own| own.corrected).sum::<f64>().abs() < 1e-2, "{winnings:?}");
        assert!(
            (0..7)
                .all(|player| players.contains(&player) || winnings[player as usize] == Winnings::default())
        );
        changed += usize::from(winnings.iter().any(|own| own.corrected != own.all_in));
    }
    assert!(changed > 100);
}

#[test]
fn sharing_a_deals_cards_changes_nothing() {
    for name in ["holdem", "stud"] {
        let (game, setup) = preset_table(Preset::named(name).unwrap(), 3);
        let [mut sharing, mut alone] = [(); 2].map(|()| Corrector::new(maker(game, false), 3, false));
        for deal in 0..10 {
            let mut shared = DealCards::default();
            for (salt, cards) in [(0, deal), (1, deal), (2, deal), (2, deal + 50)] {
                let hand = deal_and_play(game, &setup, cards, |hand, seat| any_action(hand, seat, salt));
                let hand = [HandRecord::of(&hand, vec![0, 1, 2])];
                assert_eq!(
                    correct(&mut sharing, deal, &hand, &mut shared),
                    correct(&mut alone, deal, &hand, &mut DealCards::default())
                );
            }
        }
    }
}

/// Plays by its own cards and the cards that it can see, so that a term which looked ahead would be biased.
fn any_action(hand: &Hand, seat: Seat, salt: usize) -> Action {
    let hole = hand.players()[seat].hole();
    let points = hole.iter().chain(hand.board().iter()).map(|card| card.rank() as usize).sum::<usize>();
    let is_high = points + salt > 6 * (hole.len() + hand.board().len());
    match (hand.legal(seat).unwrap(), hand.step()) {
        (Legal::Bet { .. }, _) if (points + salt).is_multiple_of(13) => shove(hand, seat),
        (Legal::Bet { to_call: 0, .. }, _) if is_high => raise(hand, seat, hand.pot()),
        (Legal::Bet { .. }, _) if is_high || points.is_multiple_of(2) => Action::CheckOrCall,
        (Legal::Draw { max_cards }, Some(felt_arena_engine::Step::Draw(_))) => Action::Discard(
            hole.down_cards().iter().copied().take(points % (usize::from(max_cards) + 1)).collect(),
        ),
        _ => hand.default_action(seat).unwrap(),
    }
}

#[test]
fn in_every_game_the_correction_has_a_mean_of_zero_and_sums_to_zero() {
    for preset in Preset::all() {
        let most_seats = preset.game().max_seats().min(8);
        for (seats, deals) in [(2, 300), (most_seats, 40)] {
            let (game, setup) = preset_table(preset, seats);
            let mut corrector = Corrector::new(maker(game, false), seats, false);
            let luck = |deal| {
                let hand = deal_and_play(game, &setup, deal, |hand, seat| any_action(hand, seat, 0));
                let terms = corrector.maker.terms(
                    deal,
                    &[HandRecord::of(&hand, (0..seats as u32).collect())],
                    &mut DealCards::default(),
                );
                let winnings = corrector.correct(&terms.unwrap());
                assert!(winnings.iter().map(|own| own.corrected).sum::<f64>().abs() < 0.1, "{winnings:?}");
                winnings[0].raw as f64 - winnings[0].corrected
            };
            assert_unbiased(
                &(0..deals).map(luck).collect_vec(),
                &format!("{} with {seats} seats", preset.name),
            );
        }
    }
}

#[test]
fn a_damaged_hand_causes_no_panic() {
    for (name, seats, has_solver) in [
        ("holdem", 3, false),
        ("holdem", 2, true),
        ("leduc", 2, true),
        ("stud", 2, false),
        ("draw", 2, false),
    ] {
        let (game, mut setup) = preset_table(Preset::named(name).unwrap(), seats);
        setup.seats[0].stack = 400.min(setup.seats[0].stack);
        let maker = maker(game, has_solver);
        let play = |hand: &Hand, seat| match hand.legal(seat) {
            Some(Legal::Bet { .. }) => Action::CheckOrCall,
            _ => any_action(hand, seat, 0),
        };
        let whole = HandRecord::of(&deal_and_play(game, &setup, 1, play), (0..seats as u32).collect());
        for (at, other) in (0..whole.events.len()).cartesian_product(0..whole.events.len()) {
            let mut hand = whole.clone();
            hand.events[at] = hand.events[other];
            crate::CostlyDecision::find(&game, &hand, usize::from(hand.payoffs[1] < 0), 50.0);
            let Some(terms) = maker.terms(1, &[hand], &mut DealCards::default()) else { continue };
            let winnings = Corrector::new(maker.clone(), seats, false).correct(&terms);
            assert!(winnings.iter().all(|own| own.corrected.is_finite()), "{name}: event {other} at {at}");
        }
    }
}
