//! Replies that are mixed strategies.

use crate::common::{Room, assert_has, named};

/// This bot folds 20%, calls 50%, and raises the least 30%, as far as those are legal.
const MIXER: &str = "'unruly --mix 0.2,0.5,0.3'";

#[test]
fn picks_follow_the_odds_and_the_seed() {
    let room = Room::new();
    let command = format!("match {MIXER} builtin:call --hands 2000 --seed 42");
    let report = room.json(&command);
    assert_eq!(report["bots"][0]["faults"], 0);
    assert_eq!(room.json(&format!("{command} --tables 100"))["digest"], report["digest"]);

    let hands = room.hands(&report);
    let opens: Vec<&str> =
        hands.iter().filter(|hand| hand.seat_of("unruly") == 1).map(|hand| &*hand.actions[2]).collect();
    for (action, expected) in [("p2 f", 200), ("p2 cc", 500), ("p2 cbr 200", 300)] {
        let count = opens.iter().filter(|&&open| open == action).count();
        assert!(count.abs_diff(expected) < 60, "{count} × {action}");
    }
    let replay = room.ok("replay --hand 1 --bot 'unruly --mix 0.2,0.5,0.3' --as unruly");
    assert_has(&replay, &["unruly mixes: ", "raises to 200 30.0%", "differs from the record in 0 of"]);
}

#[test]
fn a_mixer_scores_exactly_0_against_itself() {
    let report = Room::new().json(&format!("match {MIXER} {MIXER} --hands 200"));
    assert!(report["bots"][0]["chips"] == 0 && report["bots"][0]["bb_per_100"] == 0.0);
}

#[test]
fn a_malformed_mix_is_a_fault_whatever_would_be_picked() {
    let room = Room::new();
    for (flags, cause) in [
        ("--mix 0.2,0.5,0.2", "sum to 0.8"),
        ("--mix 0.5,-0.5,1", "-0.5 is not a probability"),
        ("--mix 0,NaN,0", "NaN is not a probability"),
        ("--mix 0,0.999,0,0.001", "one choice is illegal"),
        ("--mix 0,1,0 --mix-copies 30", "at most 64 choices"),
    ] {
        let report = room.json(&format!("match 'unruly {flags}' builtin:call --hands 20"));
        let bot = named(&report["bots"], "unruly");
        assert!(
            bot["faults"].as_u64() >= Some(20) && bot["faults_by_code"]["malformed_mix"] == bot["faults"],
            "{bot}"
        );
        assert_has(&room.ok("replay --hand 1"), &["malformed_mix: ", cause]);
    }
    // An illegal action that has no chance does no harm.
    assert_eq!(room.json("match 'unruly --mix 0,1,0,0' builtin:call --hands 20")["bots"][0]["faults"], 0);
}
