//! Ranges and equities, against a plain count that ranks with `pokers`.

use felt_arena_engine::{Card, EquityError, Family, Matchup, Range, RangeError};

fn cards(text: &str) -> Vec<Card> {
    Card::read_all(text).unwrap()
}

fn matchup(hands: &[&str], board: &str, dead: &str) -> Result<Matchup, EquityError> {
    let ranges = hands.iter().map(|text| Range::read(text, 2).unwrap()).collect();
    Matchup::new(Family::named("holdem").unwrap(), ranges, &cards(board), &cards(dead))
}

#[test]
fn shorthand_means_what_players_mean() {
    for (short, long) in [
        ("QQ+", "QQ, KK, AA"),
        ("99-77", "77,88,99"),
        ("KTs+", "KTs, KJs, KQs"),
        ("A2o-A4o", "A4o, A3o, A2o"),
        ("76s-54s", "54s, 65s, 76s"),
        ("ka", "AKs, AKo,"),
        ("AKs", "AsKs, kh ah, AdKd, AcKc"),
        ("22", "2c2d, 2c2h, 2c2s, 2d2h, 2d2s, 2h2s"),
        ("QQ+, KK:0, QQ:0.5", "AA, QQ : .5"),
    ] {
        let sample = |range| matchup(&[range, "random"], "", "").unwrap().sampled(500, 1, |_| true);
        assert_eq!(sample(short), sample(long), "{short}");
    }
    for entry in ["A", "AAs", "AsAs", "As", "AsKdQc", "AKs-QTs", "AKs-AQo", "AA-A2", "AK++", "깜깜", "-", "+"]
    {
        assert_eq!(Range::read(entry, 2), Err(RangeError::Entry(entry.to_owned(), 2)));
    }
    for entry in ["AA:2", "AA:-1", "AA:NaN", "AA:"] {
        assert_eq!(Range::read(entry, 2), Err(RangeError::Weight(entry.to_owned())));
    }
    assert_eq!(Range::read("AA:0", 2), Err(RangeError::Empty));
    assert_eq!(Range::read(&"AA,".repeat(2001), 2), Err(RangeError::TooLong));
    assert!(Range::read("AsKdQcJh", 4).is_ok() && Range::read("AA", 4).is_err());
}

/// Ranges that block each other unevenly, which is where careless sampling goes wrong.
const CLASHING: [&[(&str, f64)]; 2] = [
    &[("AsAh", 1.0), ("AsKs", 0.25), ("7c6c", 0.5), ("Td2c", 1.0)],
    &[("AsAd", 1.0), ("AsQs", 1.0), ("AhKs", 0.75), ("7c7d", 0.125), ("3c3d", 0.5)],
];
const TURN: &str = "Ts9s8h2d";
const DEAD: &str = "JcJd";

/// The two ranges and a random hand, on the turn.
fn by_brute_force() -> (Vec<f64>, u64) {
    let mut won = [0.0; 3];
    let mut deals = 0;
    let pairs = (0..52).flat_map(|high| (0..high).map(move |low| vec![Card::ALL[high], Card::ALL[low]]));
    for (first, second) in CLASHING[0].iter().flat_map(|first| CLASHING[1].iter().map(move |to| (first, to)))
    {
        for (third, river) in pairs.clone().flat_map(|third| Card::ALL.map(|river| (third.clone(), river))) {
            let holes = [cards(first.0), cards(second.0), third];
            let board = [cards(TURN), vec![river]].concat();
            let all = [holes.concat(), board.clone(), cards(DEAD)].concat();
            if (0..all.len()).any(|at| all[..at].contains(&all[at])) {
                continue;
            }
            let add = |hand, card: &Card| hand + pokers::CARDS[usize::from(card.index())];
            let ranks =
                holes.map(|hole| hole.iter().chain(&board).fold(pokers::Hand::default(), add).evaluate());
            let winners: Vec<_> =
                (0..3).filter(|&seat| ranks.iter().all(|&rank| rank <= ranks[seat])).collect();
            winners.iter().for_each(|&seat| won[seat] += first.1 * second.1 / winners.len() as f64);
            deals += 1;
        }
    }
    (won.iter().map(|share| share / won.iter().sum::<f64>()).collect(), deals)
}

#[test]
fn counting_and_sampling_agree_with_brute_force() {
    let [first, second] = CLASHING
        .map(|range| range.iter().map(|(hand, weight)| format!("{hand}:{weight},")).collect::<String>());
    let matchup = matchup(&[&first, &second, "random"], TURN, DEAD).unwrap();
    let (shares, deals) = by_brute_force();
    let exact = matchup.exact(|_| true).unwrap();
    assert_eq!(exact.deals, deals);
    assert!(matchup.work(None) >= 3 * deals);
    let sampled = matchup.sampled(400_000, 1, |_| true).unwrap();
    for (seat, share) in shares.iter().enumerate() {
        assert!((exact.shares[seat] - share).abs() < 1e-9, "{exact:?} against {shares:?}");
        // Four standard errors.
        assert!((sampled.shares[seat] - share).abs() < 0.0032, "{sampled:?} against {shares:?}");
    }
}

#[test]
fn every_board_is_counted_once_and_a_seed_keeps_its_deals() {
    let matchup = matchup(&["AsAh", "KdKc"], "", "").unwrap();
    let exact = matchup.exact(|_| true).unwrap();
    assert_eq!((exact.deals, (exact.shares[0] * 1e4).round()), (1_712_304, 8126.0));
    assert_eq!(matchup.sampled(1000, 42, |_| true).unwrap().shares[0], 0.808);
}

#[test]
fn what_cannot_be_dealt_is_refused_and_a_count_can_be_stopped() {
    let refusal = |hands: &[&str], board, dead| matchup(hands, board, dead).unwrap_err();
    assert_eq!(refusal(&["AsKd", "QQ"], "", "Kd"), EquityError::Twice(cards("Kd")[0]));
    assert_eq!(refusal(&["AsAd", "AA"], "Ah", ""), EquityError::Blocked(1));
    assert_eq!(refusal(&["AA", "KK"], "2c3c4c5c6c7c", ""), EquityError::Board(5));
    assert_eq!(refusal(&["random"; 23], "", "2c3c"), EquityError::ShortDeck);
    assert_eq!(matchup(&["random"; 23], "", "2c").unwrap().sampled(10, 0, |_| true).unwrap().deals, 10);

    let crowded = matchup(&["AA"; 3], "", "").unwrap();
    assert_eq!(crowded.exact(|_| true), Err(EquityError::NoDeal));
    assert_eq!(crowded.sampled(u32::MAX, 0, |_| true), Err(EquityError::Hopeless));
    let endless = matchup(&["random"; 9], "", "").unwrap();
    assert_eq!((endless.work(None), endless.exact(|_| false)), (u64::MAX, Err(EquityError::Stopped)));
    assert_eq!(endless.sampled(u32::MAX, 0, |_| false), Err(EquityError::Stopped));
}
