//! A bot that dies or jams forfeits. The match ends, and nobody else's standing feels it.

use serde_json::{Value, json};

use crate::common::{Room, SHORT_CLOCK, assert_has, list, named};

/// Plays one leg, and returns the forfeit.
#[track_caller]
fn forfeit(room: &Room, sin: &str, flags: &str, code: &str, reason: &str) -> Value {
    let bots = format!("'unruly --diary seen --sin {sin}' builtin:call");
    let report = room.json(&format!("match {bots} --tables 1 --no-duplicate {flags}"));
    let [forfeit] = list(&report["forfeits"]) else { panic!("{sin}: {report:#}") };
    assert_eq!((&forfeit["name"], &forfeit["code"]), (&json!("unruly"), &json!(code)), "{forfeit:#}");
    assert_has(forfeit["detail"].as_str().unwrap(), &[reason]);
    let [bot, other] = list(&report["bots"]) else { panic!() };
    assert_eq!((&bot["forfeited"], &bot["faults_by_code"][code]), (&json!(true), &json!(1)));
    assert_eq!((&other["forfeited"], &other["faults"]), (&json!(false), &json!(0)));
    assert!(!room.only_diary("seen").is_alive());

    assert_has(&room.ok(&format!("replay --hand {}", forfeit["hand"])), &["! unruly, "]);
    assert_has(&room.ok(&format!("replay --hand {}", report["hands"])), &["the referee played for it"]);
    forfeit.clone()
}

#[track_caller]
fn is_told(room: &Room, reason: &str) {
    assert_has(room.only_diary("seen").noted("end")[0], &["Aborted: this bot forfeits", reason]);
}

#[test]
fn a_crash_is_kept_with_its_hand_status_and_last_output() {
    let room = Room::new();
    let forfeit = forfeit(&room, "crash --after 9", "--hands 10", "disconnected", "ended in mid-match");
    assert_eq!((&forfeit["hand"], &forfeit["exit"]), (&json!(3), &json!("exited with status 3")));
    assert_has(forfeit["output"].as_str().unwrap(), &["out of cheese in hand 3"]);
    assert_has(&room.ok("replay --hand 3"), &["! unruly, disconnected", "unruly checks"]);
    assert_has(&room.ok("replay --hand 4"), &["unruly folds"]);
    assert_eq!(room.verify(""), "10 hands, 0 failed");

    let summary = room.ok("match 'unruly --sin crash' builtin:call --hands 10 --tables 1");
    assert_has(&summary, &["unruly forfeited 2 legs", "exited with status 3", "| out of cheese in hand 1"]);
    assert!(!summary.contains('\x1b'));
}

#[test]
fn a_hung_bot_forfeits_after_three_timeouts() {
    let room = Room::new();
    let forfeit =
        forfeit(&room, "hang --after 4", &format!("--hands 20 {SHORT_CLOCK}"), "unresponsive", "3 times");
    assert_eq!(forfeit["hand"], 2);
    is_told(&room, "3 times in a row");
}

#[test]
fn a_bot_that_stops_reading_forfeits() {
    let flags = format!("--hands 3000 {SHORT_CLOCK}");
    let forfeit = forfeit(&Room::new(), "deaf", &flags, "unresponsive", "stopped reading");
    assert_eq!(forfeit["exit"], "was stopped by the referee");
}

#[test]
fn a_bot_that_is_late_again_and_again_forfeits() {
    // On so short a clock a loaded machine may add timeouts, so only the outcome is certain.
    let bot = "'unruly --sin often-late'";
    let flags = "--hands 200 --tables 1 --no-duplicate --decision-time 30ms --time-bank 0s";
    let report = Room::new().json(&format!("match {bot} builtin:call {flags}"));
    let faults = &report["bots"][0]["faults_by_code"];
    assert!(faults["unresponsive"] == 1 && faults["timeout"].as_u64() <= Some(20), "{faults}");
}

#[test]
fn a_flood_of_replies_or_a_message_that_cannot_be_taken_forfeits() {
    for (sin, code, reason) in [
        ("flood", "flooding", "outnumbered its turns"),
        ("flood-empty", "flooding", "outnumbered its turns"),
        ("oversized", "disconnected", "limit of 1 MiB"),
        ("garbage", "disconnected", "not a PlayRequest"),
    ] {
        let room = Room::new();
        forfeit(&room, sin, "--hands 10", code, reason);
        assert_has(&room.ok("replay --hand 1"), &[&format!("! unruly, {code}")]);
        is_told(&room, reason);
    }
}

#[test]
fn a_forfeiter_ranks_last_and_the_others_stand_as_if_it_had_not_come() {
    for seats in [2, 3] {
        let field = format!("game: {{seats: {seats}}}\nhands: 60\nseed: 42\nbots:\n");
        let others = "- builtin:random\n- builtin:raise\n- builtin:fold\n- builtin:call\n";
        let without = Room::with(&format!("{field}{others}")).json("run");
        // It lasts through its legs against `fold`, so it forfeits only some.
        let room = Room::with(&format!("{field}- unruly --play raise --sin crash --after 250\n{others}"));
        let with = room.json("run");

        let (last, rest) = list(&with["standings"]).split_last().unwrap();
        assert_eq!((&last["name"], &last["forfeited"]), (&json!("unruly"), &json!(true)));
        assert_eq!(rest, list(&without["standings"]));
        assert!(list(&without["cross_table"]).iter().all(|cell| list(&with["cross_table"]).contains(cell)));
        assert_eq!(named(&with["standings"], "fold")["faults"], 0);
        assert_has(&room.ok("run"), &["It ranks last, and its matches count for nobody else."]);
    }
}

#[test]
fn a_match_ends_even_when_every_bot_is_gone() {
    let room = Room::with("bots: [unruly --sin crash, unruly --sin crash, builtin:call]\nhands: 40");
    let report = room.json("run");
    assert_eq!(report["standings"][0]["name"], "call");
    assert_eq!(
        (&report["standings"][0]["hands"], &report["standings"][0]["ci95"]),
        (&json!(0), &Value::Null)
    );
    assert_eq!(room.verify(""), "120 hands, 0 failed");
    assert_has(&room.ok("run"), &["no hand counts"]);
}
