//! The run on disk, and hands told from it.

use std::fs;

use itertools::Itertools;
use rustix::process::Signal;

use crate::common::{Phh, Room, assert_has, eventually};

const TWO: &str = "match builtin:random builtin:call";

#[test]
fn a_run_is_never_overwritten() {
    let room = Room::new();
    room.ok(&format!("{TWO} --hands 4 --out mine"));
    let before = fs::read(room.path("mine/run.sqlite")).unwrap();
    room.arena(&format!("{TWO} --hands 6 --out mine")).fails(2, &["mine", "never overwritten", "--out"]);
    assert!(fs::read(room.path("mine/run.sqlite")).unwrap() == before);
    assert_eq!(room.files("mine"), ["run.sqlite"]);

    let at_once = [(); 4].map(|()| room.start(&format!("{TWO} --hands 2 --json")));
    assert!(at_once.map(|referee| referee.finish().json()["dir"].to_string()).iter().all_unique());
    assert_eq!(room.files("runs").len(), 4);
}

#[test]
fn commands_default_to_the_latest_run_that_played() {
    let room = Room::new();
    room.arena("replay --hand 1").fails(2, &["there is no run under runs/", "arena run"]);
    let first = room.json(&format!("{TWO} --hands 2"));
    room.ok(&format!("{TWO} --hands 4"));
    room.arena("match builtin:call false").fails(1, &["did not start"]);
    assert_eq!(room.hands(&first).len(), 2);
    assert_eq!(room.verify("--format phh"), "4 hands, 0 failed");
    assert_has(&room.ok("replay --hand 4"), &["hand 4"]);
}

#[test]
fn a_hand_with_a_side_pot_is_told_as_a_card_room_would() {
    // The big blind's ante leaves it short of the others.
    let room = Room::new();
    room.ok("match builtin:raise builtin:call builtin:random --game '{stack: 400, big_blind_ante: 100}' --seed 42 --hands 60");
    assert_eq!(room.ok("replay --hand 10"), include_str!("told/side-pot.txt"));
}

#[test]
fn a_declare_game_is_told_with_every_card() {
    let room = Room::new();
    room.ok("match 'unruly --play mixed' builtin:call builtin:fold --game kkamkkami-2 --seed 42 --hands 60");
    assert_eq!(room.ok("replay --hand 2"), include_str!("told/declared.txt"));
}

#[test]
fn a_walk_is_exported_and_told_with_its_returned_bet() {
    let room = Room::new();
    let hands = room.hands(&room.json("match builtin:fold builtin:fold builtin:fold --hands 3"));
    assert!(hands.iter().all(|hand| hand.finishing_stacks == [9950, 10_050, 10_000]));
    assert_eq!(room.verify(""), "3 hands, 0 failed");
    assert_has(&room.ok("replay --hand 1"), &["takes back the uncalled 50", "Pot 100", "wins 100"]);
}

#[test]
fn a_match_of_a_ladder_is_picked_by_number_or_by_names() {
    let room = Room::with("bots: [builtin:call, builtin:raise, builtin:fold]\nhands: 2100");
    room.ok("run");
    let story = room.ok("replay --match 2 --hand 2,099");
    assert_has(&story, &["Match 2 of 3, hand 2099 (deal 1050, leg 1 of 2)", "call", "fold"]);
    assert_eq!(room.ok("replay --match fold,call --hand 2099"), story);
    let hands = Phh::all_in(&room.ok("export --match 2"));
    assert!(hands.iter().map(|hand| (hand.match_number, hand.hand)).eq((1..=2100).map(|hand| (2, hand))));
    assert_has(&story.replace(' ', ""), &hands[2098].holes());

    room.arena("replay --match 4 --hand 1").fails(2, &["no match `4`", "3  raise,fold"]);
    room.arena("replay --match call,call --hand 1").fails(2, &["no match `call,call`"]);
    room.arena("replay --hand 2101").fails(2, &["no hand 2101", "hands 1 to 2,100"]);
    room.arena("replay --hand 99999999999999").fails(2, &["no hand"]);
    room.arena("replay tmp --hand 1").fails(2, &["tmp", "name the folder of a run"]);
}

#[test]
fn an_interrupted_run_exports_each_of_its_hands_once() {
    for signal in [Signal::INT, Signal::KILL] {
        let room = Room::new();
        let referee = room.start(&format!("{TWO} --hands 1e9 --tables 8 --seed 1 --out cut"));
        eventually("a stored hand", || (room.arena("replay cut --hand 1").code == Some(0)).then_some(()));
        referee.signal(signal);
        assert_eq!(referee.finish().out, "");

        let export = room.arena("export cut");
        assert_has(&export.err, &["not finished"]);
        let hands = Phh::all_in(&export.ok());
        assert!(hands.is_sorted_by(|a, b| a.hand < b.hand));
        assert_eq!(room.verify("cut"), format!("{} hands, 0 failed", hands.len()));
        assert_eq!(hands[0], room.hands(&room.json(&format!("{TWO} --hands 2 --seed 1")))[0]);
        let db = rusqlite::Connection::open(room.path("cut/run.sqlite")).unwrap();
        let counted = db.query_row("SELECT sum(hands) FROM totals WHERE player = 0", [], |row| row.get(0));
        assert_eq!(counted, Ok(hands.len()));
        room.arena("replay cut --hand 999999999").fails(2, &["not finished"]);
    }
}

#[test]
fn a_reader_that_has_had_enough_is_no_error() {
    let room = Room::new();
    room.ok(&format!("{TWO} --hands 2000"));
    let outcome = room.arena("export | head -n 1");
    assert_eq!((outcome.out.as_str(), outcome.err.as_str()), ("[1]\n", ""));
}

#[test]
fn a_heads_up_hand_takes_at_most_64_bytes() {
    let room = Room::new();
    room.ok("match builtin:call builtin:call --hands 10000 --out run");
    assert!(fs::metadata(room.path("run/run.sqlite")).unwrap().len() <= 64 * 10_000);
}
