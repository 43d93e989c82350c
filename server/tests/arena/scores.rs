//! The reported figures, worked out again from the exported hands.

use itertools::Itertools;
use serde_json::{Value, json};
use statrs::{
    distribution::{ContinuousCDF, StudentsT},
    statistics::Statistics,
};

use crate::common::{Phh, Room, assert_has, list};

/// Asserts that a raw rate and its interval follow from the hands. Each deal is one sample, in however many legs
/// and matches it was played.
#[track_caller]
fn assert_agrees<'a>(score: &Value, hands: impl Iterator<Item = &'a Phh>) {
    let name = score["name"].as_str().unwrap();
    let hands = hands.filter(|hand| hand.players.iter().any(|player| player == name)).collect_vec();
    let by_deal =
        hands.iter().map(|hand| (hand.deal, hand.payoff(hand.seat_of(name)))).into_grouping_map().sum();
    assert_eq!(score["hands"], hands.len());
    assert_eq!(score["chips"], by_deal.values().sum::<i64>());

    // With a big blind of 100, chips a hand are big blinds for each 100.
    let deals = by_deal.len() as f64;
    let rates = by_deal.values().map(|&chips| chips as f64 * deals / hands.len() as f64).collect_vec();
    let t = StudentsT::new(0.0, 1.0, deals - 1.0).unwrap().inverse_cdf(0.975);
    let rate = (&rates).mean();
    let margin = t * (&rates).std_dev() / deals.sqrt();
    let reported = [&score["raw_bb_per_100"], &score["raw_ci95"][0], &score["raw_ci95"][1]];
    for (reported, expected) in reported.into_iter().zip([rate, rate - margin, rate + margin]) {
        assert!((reported.as_f64().unwrap() - expected).abs() < 1e-6, "expected {expected} in {score:#}");
    }
}

#[test]
fn standings_matches_and_the_cross_table_follow_from_the_hands() {
    let bots = "bots: [builtin:fold, builtin:random, builtin:call]";
    for settings in [
        format!("{bots}\nhands: 2100"),
        format!("{bots}\nhands: 100\nduplicate: false"),
        format!("{}, builtin:random]\nhands: 150\ngame: {{seats: 3}}", bots.trim_end_matches(']')),
    ] {
        let room = Room::with(&settings);
        let report = room.json("run --seed 42");
        let hands = room.hands(&report);
        let standings = list(&report["standings"]);
        assert!(standings.is_sorted_by(|a, b| a["bb_per_100"].as_f64() >= b["bb_per_100"].as_f64()));
        standings.iter().for_each(|bot| assert_agrees(bot, hands.iter()));
        for played in list(&report["matches"]) {
            for bot in list(&played["bots"]) {
                assert_agrees(bot, hands.iter().filter(|hand| played["match"] == hand.match_number));
            }
        }
        assert_eq!(list(&report["cross_table"]).len(), standings.len() * (standings.len() - 1));
        for cell in list(&report["cross_table"]) {
            assert_agrees(
                cell,
                hands.iter().filter(|hand| hand.players.iter().any(|name| cell["opponent"] == *name)),
            );
        }
        let actions = hands.iter().flat_map(|hand| &hand.actions);
        assert_eq!(
            report["decisions"],
            actions.filter(|action| action.starts_with('p') && !action.contains(" sm")).count()
        );
    }
}

#[test]
fn a_sweep_has_a_finite_interval_and_one_deal_has_none() {
    let room = Room::new();
    let sweep = "match builtin:raise builtin:fold";
    let bot = &room.json(&format!("{sweep} --hands 100"))["bots"][0];
    assert_eq!(bot["chips"], json!(7500));
    assert_eq!(bot["bb_per_100"], json!(75.0));
    assert_eq!(bot["ci95"], json!([75.0, 75.0]));
    assert_eq!(room.json(&format!("{sweep} --hands 2"))["bots"][0]["ci95"], Value::Null);
    assert_has(&room.ok(&format!("{sweep} --hands 2")), &["too few hands"]);
}
