//! A ladder that is played into the same folder again.

use itertools::Itertools;
use rustix::process::Signal;
use serde_json::Value;

use crate::common::{Room, assert_has, list, named, results_of};

const TERMS: &str = "hands: 60\nseed: 42\n";
const THREE: &str = "bots:\n- builtin:random\n- builtin:call\n- builtin:fold\n";

/// Plays these settings into `ladder`, and checks how many matches that took, and that the result is that of a
/// run from scratch.
#[track_caller]
fn grow(room: &Room, settings: &str, played: &str) -> Value {
    room.write("arena.yaml", settings);
    let outcome = room.arena("run --out ladder --json");
    assert_has(&outcome.err, &[&format!(" hands in {played}")]);
    let grown = outcome.json();
    let fresh = room.json("run");
    for field in ["digest", "standings", "cross_table", "matches"] {
        assert_eq!(grown[field], fresh[field], "{field}");
    }
    grown
}

#[test]
fn only_what_is_missing_is_played() {
    let room = Room::new();
    grow(&room, &format!("{TERMS}{THREE}"), "3 matches");
    grow(&room, &format!("{TERMS}{THREE}"), "0 matches");
    let four = THREE.replace("- builtin:call", "- builtin:raise\n- builtin:call");
    grow(&room, &format!("{TERMS}{four}"), "3 matches");
    let twice = grow(&room, &format!("{TERMS}rounds: 2\n{four}"), "6 matches");

    let hands = room.hands(&twice);
    let played = hands.iter().map(|hand| (hand.players.clone(), hand.holes().concat(), hand.deal));
    assert_eq!(played.unique().count(), 12 * 60, "no deal is counted twice");
    assert_eq!(room.verify("ladder"), "720 hands, 0 failed");

    // What is left out is only set aside.
    grow(&room, &format!("{TERMS}{THREE}"), "0 matches");
    grow(&room, &format!("{TERMS}rounds: 2\n{four}"), "0 matches");
}

#[test]
fn a_changed_bot_plays_again() {
    let room = Room::new();
    let with = |keys: &str| format!("{TERMS}{THREE}- {{name: mine, run: sh bot.sh{keys}}}\n");
    room.write("bot.sh", "exec unruly --play call");
    grow(&room, &with(""), "6 matches");
    room.write("bot.sh", "exec unruly --play $(cat style/now)");
    room.write("style/now", "raise");
    grow(&room, &with(", files: [style]"), "3 matches");
    room.write("style/__pycache__/junk", "");
    grow(&room, &with(", files: [style]"), "0 matches");
    room.write("style/now", "mixed");
    grow(&room, &with(", files: [style]"), "3 matches");

    grow(&room, &with(", version: 1"), "3 matches");
    room.write("bot.sh", "exec unruly --play mixed # the same to its author");
    grow(&room, &with(", version: 1"), "0 matches");
    grow(&room, &with(", version: 2"), "3 matches");

    room.write("arena.yaml", with(", files: [nowhere]"));
    room.arena("run").fails(2, &["arena.yaml:7: ", "`nowhere` cannot be read"]);
}

#[test]
fn other_terms_are_refused_and_change_nothing() {
    let room = Room::with(&format!("hands: 60\n{THREE}"));
    let first = room.json("run --out ladder");
    for (flags, what) in
        [("--seed 1", "`seed`"), ("--hands 80", "raise `rounds`"), ("--decision-time 1s", "clock")]
    {
        room.arena(&format!("run --out ladder {flags}")).fails(2, &["ladder: ", what, "--out"]);
    }
    room.write("other.yaml", format!("game: badugi\nhands: 60\n{THREE}"));
    room.arena("run other.yaml --out ladder").fails(2, &["`game`"]);
    room.arena("match builtin:call builtin:fold --out ladder").fails(2, &["never overwritten"]);
    // With no seed in the file, the ladder's own stands.
    assert_eq!(results_of(room.json("run --out ladder")), results_of(first));
}

#[test]
fn a_match_that_was_cut_short_is_played_again_and_a_second_writer_is_refused() {
    let room = Room::with(&format!(
        "{TERMS}{THREE}- {{name: mine, version: 1, run: unruly --sin wait --diary d}}\n"
    ));
    let running = room.start("run --out ladder --jobs 1 --time-bank 1h");
    room.until_waiting("d");
    room.arena("run --out ladder --time-bank 1h").fails(2, &["another arena is writing"]);
    running.signal(Signal::INT);
    assert_eq!(running.finish().code, Some(1));
    grow(
        &room,
        &format!("{TERMS}time_bank: 1h\n{THREE}- {{name: mine, version: 1, run: unruly}}\n"),
        "4 matches",
    );
}

#[test]
fn a_persistent_bot_never_sees_a_deal_twice() {
    let room = Room::new();
    let mine = "- {name: mine, persistent: true, run: unruly}\n";
    room.write("arena.yaml", format!("{TERMS}bots:\n{mine}- builtin:call\n"));
    room.json("run --out ladder");
    room.write("arena.yaml", format!("{TERMS}rounds: 2\nbots:\n- builtin:fold\n{mine}- builtin:call\n"));
    let report = room.json("run --out ladder");
    assert_eq!(named(&report["standings"], "mine")["hands"], 240);
    let ranges = list(&report["matches"]).iter().map(|played| played["first_deal"].as_u64());
    assert!(ranges.into_iter().all_unique());
    let own = room.hands(&report).into_iter().filter(|hand| hand.players.iter().any(|name| name == "mine"));
    assert_eq!(own.map(|hand| hand.deal).unique().count(), 240);
}
