//! Bots as processes: how many there are, what they keep, what they print, and that none is left.

use std::fs;

use itertools::Itertools;
use rustix::process::Signal;

use crate::common::{Room, assert_has, eventually};

/// These arguments seat a bot that keeps running, with two descendants, after its stream has ended.
const LINGERING_BOT: &str =
    "'unruly --diary seen --cling --sin wait' builtin:call --no-duplicate --decision-time off";

/// Returns whether each process is alive: the bot, its child, and a grandchild in a session of its own.
fn alive(room: &Room) -> Vec<bool> {
    room.diaries("seen").iter().map(|visit| visit.is_alive()).collect()
}

#[test]
fn nobody_outlives_the_end_of_a_run() {
    let room = Room::new();
    room.write("seen/go", "");
    room.ok(&format!("match {LINGERING_BOT} --hands 2"));
    assert_eq!((alive(&room), room.files("tmp")), (vec![false; 3], vec![]));
}

#[test]
fn a_crashed_bot_leaves_no_children() {
    let room = Room::new();
    room.ok("match 'unruly --diary seen --cling --sin crash' builtin:call --hands 2 --no-duplicate");
    assert_eq!(alive(&room), [false; 3]);
}

#[test]
fn nobody_outlives_an_interrupt() {
    for signal in [Signal::INT, Signal::TERM] {
        let room = Room::new();
        let referee = room.start(&format!("match {LINGERING_BOT}"));
        room.until_waiting("seen");
        assert_eq!(alive(&room), [true; 3]);
        referee.signal(signal);
        referee.finish().fails(1, &["interrupted", "Nothing was rated"]);
        assert_eq!((alive(&room), room.files("tmp")), (vec![false; 3], vec![]));
    }
}

#[test]
fn nobody_outlives_a_hard_kill_or_a_closed_terminal() {
    for signal in [Signal::KILL, Signal::HUP] {
        let room = Room::new();
        let referee = room.start(&format!("match {LINGERING_BOT}"));
        room.until_waiting("seen");
        referee.signal(signal);
        assert_ne!(referee.finish().code, Some(0));
        eventually("the bots' end", || {
            (alive(&room) == [false; 3] && room.files("tmp").is_empty()).then_some(())
        });
    }
}

/// Plays a ladder in which the first bot, with these keys, has two matches.
fn ladder(keys: &str, flags: &str) -> Room {
    let room =
        Room::with(&format!("bots: [{{run: unruly --diary seen, {keys}}}, builtin:call, builtin:fold]"));
    room.ok(&format!("run --hands 20 {flags}"));
    room
}

#[test]
fn each_leg_has_a_fresh_process_and_an_empty_scratch_folder() {
    let room = ladder("", "--jobs 1");
    let diaries = room.diaries("seen");
    assert_eq!(diaries.iter().map(|visit| visit.noted("scratch")).collect_vec(), [["0"]; 4]);
    let token = |variable: &&str| variable.starts_with("ARENA_TOKEN=");
    assert!(diaries.iter().map(|visit| visit.noted("variable").into_iter().find(token)).all_unique());
    assert_eq!(room.files("tmp"), [""; 0]);
}

#[test]
fn a_stateless_bot_keeps_its_process_but_not_its_files() {
    let visit = ladder("stateless: true", "--jobs 1").only_diary("seen");
    assert_eq!(visit.noted("scratch"), ["0"; 4]);
    assert!(visit.turns().iter().map(|turn| turn.id).all_unique());
}

#[test]
fn a_persistent_bot_has_one_process_and_no_duplicate() {
    let visit = ladder("persistent: true", "--jobs 4").only_diary("seen");
    assert_eq!(visit.starts().iter().map(|start| start.hands).collect_vec(), [20, 20]);
    assert_eq!((visit.noted("scratch"), visit.noted("end")), (vec!["0", "1"], vec!["Ok"]));
}

#[test]
fn max_instances_bounds_the_copies_that_are_alive() {
    let diaries = ladder("max_instances: 1", "--jobs 4").diaries("seen");
    assert_eq!(diaries.iter().map(|visit| visit.noted("others")).collect_vec(), [["0"]; 4]);
}

#[test]
fn legs_are_played_side_by_side() {
    let room = Room::new();
    let referee = room
        .start("match 'unruly --diary seen --sin wait' builtin:call --jobs 2 --hands 4 --decision-time off");
    eventually("both legs", || (alive(&room) == [true; 2]).then_some(()));
    room.write("seen/go", "");
    referee.finish().ok();
}

#[test]
fn a_flood_of_output_blocks_nobody_and_is_capped() {
    let room = Room::new();
    let report = room
        .json("match 'unruly --sin chatter' builtin:call --hands 4 --no-duplicate --out run --time-bank 1h");
    assert_eq!(report["bots"][0]["faults"], 0);
    let log = fs::read_to_string(room.path("run/logs/1-unruly/match-1-leg-1.log")).unwrap();
    assert!(log.len() < 2 << 20 && log.starts_with("a match of 4 hands") && log.ends_with("that is all\n"));
    assert!(log.contains("bytes left out"));
}

#[test]
fn each_leg_has_a_log_of_its_own() {
    // `heavy` holds up match 1's second leg and match 2, so the legs start out of order.
    let room = Room::with(
        "bots: [{name: heavy, run: builtin:call, max_instances: 1}, builtin:call, {name: talker, run: echo up; unruly}]",
    );
    room.ok("run --hands 2 --jobs 4 --out run");
    for (number, leg) in [2, 3].into_iter().cartesian_product([1, 2]) {
        let log = fs::read_to_string(room.path(format!("run/logs/3-talker/match-{number}-leg-{leg}.log")));
        assert_has(&log.unwrap(), &[&format!("up\na match of 1 hands begins\nits first hand is {leg}\n")]);
    }
}

#[test]
fn a_large_ladder_of_stateless_bots_starts_few_processes() {
    let room =
        Room::with("{hands: 2, bots: [{run: 'echo >> starts; exec unruly', stateless: true, copies: 40}]}");
    assert_eq!(room.json("run --jobs 1")["hands"], 2 * 780);
    // Each bot is started once before play, and once for each group of resident bots that it meets.
    let starts = std::fs::read(room.path("starts")).unwrap().len();
    assert!(starts <= 40 + 40 + 27 + 14, "{starts}");
}
