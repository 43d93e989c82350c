//! How sure a ladder's standings are of their order: chances, ties and run-offs.

use itertools::Itertools;
use serde_json::{Value, json};
use statrs::{
    distribution::{ContinuousCDF, StudentsT},
    statistics::Statistics,
};

use crate::common::{Phh, Room, assert_has, list};

fn names(report: &Value) -> Vec<&str> {
    list(&report["standings"]).iter().map(|bot| bot["name"].as_str().unwrap()).collect()
}

/// Returns the chance that one bot is better than another, from their chips on each deal in the matches among `field`.
fn chance(hands: &[Phh], field: &[&str], [one, other]: [&str; 2]) -> f64 {
    let among = hands.iter().filter(|hand| hand.players.iter().all(|name| field.contains(&name.as_str())));
    let lead = |hand: &Phh| {
        let chips =
            |name| hand.players.iter().position(|player| player == name).map_or(0, |seat| hand.payoff(seat));
        (hand.deal, (chips(one) - chips(other)) as f64)
    };
    let leads = among.map(lead).into_grouping_map().sum().into_values().collect_vec();
    let deals = leads.len() as f64;
    StudentsT::new(0.0, 1.0, deals - 1.0).unwrap().cdf((&leads).mean() * deals.sqrt() / (&leads).std_dev())
}

const FIELD: &str = "hands: 300\nseed: 42\nluck_correction: false\n\
    bots: [builtin:tight, builtin:fold, builtin:raise, builtin:call, builtin:random]";

#[test]
fn the_chance_of_being_better_allows_for_shared_deals() {
    let room = Room::with(FIELD);
    let report = room.json("run");
    let hands = room.hands(&report);
    let names = names(&report);
    for (bot, pair) in list(&report["standings"]).iter().zip(names.array_windows()) {
        let expected = chance(&hands, &names, *pair);
        assert!(
            (bot["chance_better_than_next"].as_f64().unwrap() - expected).abs() < 1e-6,
            "expected {expected} in {bot:#}"
        );
        assert_eq!(
            bot["hands_to_part"].as_u64().is_some_and(|hands| hands > 300),
            expected < 0.975,
            "{bot:#}"
        );
    }
    assert_eq!(report["standings"][4]["chance_better_than_next"], Value::Null);
}

#[test]
fn a_run_off_drops_the_weakest_again_and_again() {
    let room = Room::with(FIELD);
    let total = room.json("run --out ladder");
    let run_off = room.json("run --out ladder --ranking run-off");
    let hands = room.hands(&total);
    let mut left = names(&total);
    let mut out = Vec::new();
    while !left.is_empty() {
        let cells = || {
            list(&total["cross_table"])
                .iter()
                .filter(|cell| left.contains(&cell["opponent"].as_str().unwrap()))
        };
        let won = |name: &&str| {
            cells()
                .filter(|cell| cell["name"] == *name)
                .map(|cell| cell["chips"].as_i64().unwrap())
                .sum::<i64>()
        };
        let weakest = left.iter().position_min_by_key(won).unwrap();
        out.insert(0, left.remove(weakest));
    }
    assert_eq!(names(&run_off), out);
    assert_ne!(names(&total), out, "this field was chosen for the two rules to differ");
    for at in 0..4 {
        let reported = &run_off["standings"][at]["chance_better_than_next"];
        let expected = chance(&hands, &out[..at + 2], [out[at], out[at + 1]]);
        assert!((reported.as_f64().unwrap() - expected).abs() < 1e-6, "{reported} against {expected}");
    }
}

#[test]
fn bots_that_cannot_be_told_apart_are_tied() {
    let room = Room::with("hands: 100\nbots: [{run: builtin:raise, copies: 2}, builtin:fold]");
    let report = room.json("run");
    let places = list(&report["standings"])
        .iter()
        .map(|bot| json!([bot["place"], bot["tied"], bot["chance_better_than_next"]]));
    assert_eq!(places.collect::<Value>(), json!([[1, true, 0.5], [1, true, 1.0], [3, false, null]]));
    assert_eq!(report["cycles"], json!([]));
    assert_has(&room.ok("run"), &["=1  raise-2", "raise-1 and raise-2 cannot be told apart"]);

    let one_deal = room.json("run --hands 1");
    assert!(
        list(&one_deal["standings"])
            .iter()
            .all(|bot| bot["place"] == 1 && bot["chance_better_than_next"].is_null())
    );
}
