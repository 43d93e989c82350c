//! The verdicts of `arena test`, and when it reaches them.

use serde_json::Value;

use crate::common::{Room, assert_has, list};

/// The stacks are short, so that few hands can rule out a rare, huge pot.
const SHALLOW: &str = "--game '{stack: 500}' --seed 42";

/// Runs a test, asserts its verdict and its exit code, and returns its report.
#[track_caller]
fn assert_verdict(room: &Room, arguments: &str, expected: &str) -> Value {
    let outcome = room.arena(&format!("test {arguments} --json"));
    let report: Value = serde_json::from_str(&outcome.out).unwrap_or_else(|_| panic!("{}", outcome.err));
    assert_eq!(report["verdict"], expected, "{report:#}");
    assert_eq!(outcome.code, Some(i32::from(expected != "better")), "{report:#}");
    assert!(
        [&report["bb_per_100"], &report["ci95"][0], &report["ci95"][1]].iter().all(|figure| figure.is_f64())
    );
    report
}

#[test]
fn each_verdict_is_reached_and_only_better_exits_with_0() {
    let room = Room::new();
    let sweep = assert_verdict(&room, &format!("builtin:raise builtin:fold {SHALLOW}"), "better");
    assert_eq!(sweep["bb_per_100"], 75.0);
    assert_eq!(sweep["hands"], 500);
    assert_verdict(&room, &format!("builtin:fold builtin:raise {SHALLOW}"), "worse");
    let same = assert_verdict(&room, &format!("builtin:random builtin:random {SHALLOW}"), "equal");
    assert!(same["bb_per_100"] == 0.0 && same["ci95"][1].as_f64() <= Some(5.0));
    for (most, played) in [(1, 2), (701, 700)] {
        let cut = assert_verdict(
            &room,
            &format!("builtin:call builtin:call --margin 0 --max-hands {most}"),
            "undecided",
        );
        assert_eq!(cut["hands"], played);
    }
}

#[test]
fn the_same_seed_stops_at_the_same_hand_and_the_interval_narrows() {
    let room = Room::new();
    let pair = format!("builtin:tight builtin:random {SHALLOW} --margin 1");
    let [one, other] =
        ["", "--tables 7 --jobs 1"].map(|flags| assert_verdict(&room, &format!("{pair} {flags}"), "better"));
    assert_eq!(one["looks"], other["looks"]);
    assert_eq!(one["digest"], other["digest"]);

    let outcome = room.arena(&format!("test builtin:call builtin:call {SHALLOW} --margin 1 --json --out t"));
    let report: Value = serde_json::from_str(&outcome.out).unwrap();
    let widths: Vec<f64> =
        list(&report["looks"]).iter().map(|look| look["ci95"][1].as_f64().unwrap()).collect();
    assert!(widths.len() > 2 && widths.is_sorted_by(|wide, narrow| wide > narrow), "{widths:?}");
    assert_eq!(outcome.err.matches("bb/100  (").count(), widths.len());
    let mut deals: Vec<u64> = room.hands(&report).iter().map(|hand| hand.deal).collect();
    deals.dedup();
    assert!(deals.into_iter().eq(1..=report["hands"].as_u64().unwrap() / 2), "every stage has fresh deals");
}

#[test]
fn against_a_pool_the_lead_is_the_difference_in_their_winnings() {
    let room = Room::new();
    // Head to head these two break even. Against `fold` one wins 75 and the other 25 on average.
    let report = assert_verdict(
        &room,
        &format!("builtin:raise builtin:call --against builtin:fold --against builtin:call {SHALLOW}"),
        "better",
    );
    let hands = room.hands(&report);
    let won = |name| {
        hands
            .iter()
            .filter(|hand| hand.players.iter().any(|player| player == name))
            .map(|hand| hand.payoff(hand.seat_of(name)))
            .sum::<i64>()
    };
    let lead = (won("new") - won("old")) as f64 / (hands.len() / 2) as f64;
    assert!(
        (report["raw_bb_per_100"].as_f64().unwrap() - lead).abs() < 1e-9 && report["hands"] == hands.len()
    );
}

#[test]
fn a_forfeit_ends_the_test_and_never_pays() {
    let room = Room::new();
    let crasher = "'unruly --sin crash --after 30'";
    let report = assert_verdict(&room, &format!("{crasher} builtin:fold"), "worse");
    assert_eq!(report["forfeits"][0]["name"], "new");
    assert_verdict(&room, &format!("builtin:raise {crasher}"), "undecided");
    assert_has(
        &room.arena(&format!("test builtin:raise {crasher}")).out,
        &["Verdict undecided: old forfeited"],
    );
}

#[test]
fn wrong_calls_are_refused() {
    let room = Room::new();
    for (arguments, cause) in [
        ("remote builtin:call", "none can be remote"),
        ("builtin:call builtin:fold --margin nan", "0 or more"),
        ("builtin:call builtin:fold --max-hands 0", "--max-hands: "),
        ("builtin:call builtin:fold --game '{seats: 6}'", "6 seats"),
    ] {
        room.arena(&format!("test {arguments}")).fails(2, &[cause]);
    }
    assert!(room.files("runs").is_empty());
}
