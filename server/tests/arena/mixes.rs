//! Replies that are mixed strategies.

use crate::common::{Room, assert_has, list, named};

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

#[test]
fn a_replay_compares_the_probabilities_and_not_only_the_pick() {
    let room = Room::new();
    room.ok(&format!("match {MIXER} builtin:call --hands 10 --seed 42"));
    let changed = "replay --as unruly --bot 'unruly --mix 0.2,0.4999,0.3001'";
    let report = room.json(&format!("{changed} --all"));
    assert_eq!(report["differing"], report["decisions"]);
    assert!(list(&report["differences"]).iter().all(|turn| turn["recorded"] == turn["now"]), "{report}");
    let raise = list(&report["differences"][0]["mix"]).last().unwrap();
    assert_has(raise["action"].as_str().unwrap(), &["raises to"]);
    for (side, probability) in [("recorded", 0.3), ("now", 0.3001)] {
        assert!((raise[side].as_f64().unwrap() - probability).abs() < 1e-12, "{raise}");
    }

    assert_has(&room.ok(changed), &["mix, recorded -> now", "30.00% -> 30.01%", "To see the first"]);
    let hand = room.ok(&format!("{changed} --hand 1 --play-on"));
    assert_has(&hand, &["the same pick  <- the mix differs", "30.00% -> 30.01%"]);
    assert!(!hand.contains("Played on"), "{hand}");
}

#[test]
fn a_replay_finds_no_difference_in_the_same_strategy_written_otherwise() {
    for (recorded, now) in [
        ("--mix 0.2,0.5,0.3", "--mix 0.20000000298,0.5,0.30000001192"),
        ("--mix 0.2,0.5,0.3", "--mix 0.2,0.5,0.3 --mix-copies 7"),
        ("--mix 0,1,0", "--play call"),
        ("--play call", "--mix 0,1,0"),
    ] {
        let room = Room::new();
        room.ok(&format!("match 'unruly {recorded}' builtin:call --hands 20 --seed 42"));
        let report = room.json(&format!("replay --as unruly --bot 'unruly {now}'"));
        assert!(report["differing"] == 0 && report["decisions"].as_u64() >= Some(20), "{now}: {report}");
    }
}

#[test]
fn a_replay_sets_a_single_action_beside_a_mix() {
    let room = Room::new();
    room.ok("match 'unruly --play call' builtin:call --hands 20 --seed 42");
    let text = room.ok(&format!("replay --as unruly --bot {MIXER}"));
    assert_has(&text, &["checks or calls 100.0% -> 50.0%, folds 0.0% -> 20.0%", "--play-on"]);
}
