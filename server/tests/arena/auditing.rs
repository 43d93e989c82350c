//! The audit fails a store in which anything that reports rely on has been edited.

use std::fs;

use rusqlite::Connection;

use crate::common::{Room, assert_has};

/// Checks that the audit passes the run in `dir`, and fails it after each of these edits.
#[track_caller]
fn fails_after_each(room: &Room, dir: &str, edits: &[&str]) {
    assert_has(&room.ok(&format!("audit {dir}")), &[", 0 failed"]);
    let path = room.path(dir).join("run.sqlite");
    let store = fs::read(&path).unwrap();
    let mut passed = Vec::new();
    for edit in edits {
        let db = Connection::open(&path).unwrap();
        db.execute_batch(&format!("PRAGMA synchronous = OFF; {edit}")).unwrap();
        assert!(db.total_changes() > 0 || edit.contains("TABLE"), "{edit} changes nothing");
        drop(db);
        if !matches!(room.arena(&format!("audit {dir}")).code, Some(1 | 2)) {
            passed.push(edit);
        }
        fs::write(&path, &store).unwrap();
    }
    assert!(passed.is_empty(), "the audit passes these edits: {passed:#?}");
}

const CRASHING: &str = "unruly --sin crash --after 9 --tables 2";
const MOVE_THE_INPUT: &str = "UPDATE cues SET cue = json_set(cue, '$.forfeited.player', 1)";

#[test]
fn a_forfeit_cannot_be_moved_removed_or_added() {
    let room = Room::with(&format!("hands: 40\nseed: 1\nbots: [{CRASHING}, builtin:call, builtin:fold]"));
    room.ok("run --out run");
    let add = "INSERT INTO forfeits SELECT 3, leg, player, code, detail, hand, exit, output FROM forfeits WHERE match = 1";
    fails_after_each(
        &room,
        "run",
        &[
            "UPDATE forfeits SET player = 1 - player",
            &format!("UPDATE forfeits SET player = 1; {MOVE_THE_INPUT}"),
            &format!("UPDATE forfeits SET player = 1; UPDATE faults SET player = 1; {MOVE_THE_INPUT}"),
            "UPDATE forfeits SET player = 7",
            "UPDATE forfeits SET match = 3 WHERE match = 1",
            "UPDATE forfeits SET leg = leg + 2",
            "UPDATE forfeits SET hand = hand + 2",
            "UPDATE forfeits SET code = 'flooding'",
            "UPDATE forfeits SET detail = 'the host pulled the plug'",
            "DELETE FROM forfeits WHERE match = 1 AND leg = 2",
            "DELETE FROM forfeits; DELETE FROM cues",
            "DELETE FROM forfeits; DELETE FROM ended",
            "DELETE FROM cues",
            add,
            &format!("{add}; INSERT INTO cues SELECT 3, leg, step, cue FROM cues WHERE match = 1"),
        ],
    );
    Connection::open(room.path("run/run.sqlite"))
        .unwrap()
        .execute_batch("UPDATE forfeits SET player = 1")
        .unwrap();
    assert_has(
        &room.arena("audit run").out,
        &["match 1: play does not bear out the forfeit of `call` in leg 1"],
    );
}

#[test]
fn a_restart_cannot_be_moved_removed_or_added() {
    let room = Room::with(&format!(
        "on_crash: restart\nmax_restarts: 9\nhands: 20\nseed: 1\nbots: [{CRASHING}, builtin:call]"
    ));
    room.ok("run --out run");
    fails_after_each(
        &room,
        "run",
        &[
            "UPDATE restarts SET player = 1",
            "UPDATE restarts SET player = 5",
            "UPDATE restarts SET leg = 3 - leg",
            "UPDATE restarts SET code = 'unresponsive'",
            "UPDATE restarts SET given_up = '[]'",
            "UPDATE restarts SET given_up = 'none'",
            "DELETE FROM restarts WHERE rowid = 1",
            "INSERT INTO restarts SELECT * FROM restarts WHERE rowid = 1",
            "UPDATE run SET settings = json_set(settings, '$.on_crash', 'forfeit')",
        ],
    );
}

#[test]
fn the_matches_and_their_sums_must_be_those_of_the_hands() {
    let room = Room::with("hands: 20\nseed: 1\nbots: ['unruly --mix 1,5,2,1', builtin:call, builtin:fold]");
    room.ok("run --out run");
    let without_match = ["matches", "legs", "blocks", "totals", "times", "ended", "processes"]
        .map(|table| format!("DELETE FROM {table} WHERE match = 3;"))
        .concat();
    fails_after_each(
        &room,
        "run",
        &[
            "UPDATE matches SET bots = '[1,0]' WHERE match = 1",
            "UPDATE matches SET bots = '[0,2]' WHERE match = 1",
            "UPDATE matches SET bots = '[1,0]', lineup = '' WHERE match = 1",
            "UPDATE run SET settings = json_set(settings, '$.bots[1].name', 'fold', '$.bots[2].name', 'call')",
            "UPDATE run SET settings = json_set(settings, '$.hands', 2000)",
            "UPDATE matches SET deals = 9",
            "UPDATE matches SET legs = 1",
            "UPDATE matches SET first_deal = 2 WHERE match = 2",
            "DELETE FROM matches WHERE match = 3",
            &without_match,
            "UPDATE totals SET chips = chips + 1 WHERE match = 2",
            "UPDATE totals SET player = 2 WHERE player = 1",
            "DELETE FROM totals",
            "UPDATE faults SET player = 1",
            "UPDATE faults SET count = count + 1",
            "UPDATE faults SET count = -1",
            "UPDATE faults SET hand = hand + 1",
            "UPDATE faults SET code = 'repaired'",
            "UPDATE faults SET code = 'rudeness'",
            "UPDATE faults SET detail = ''",
            "DELETE FROM faults WHERE match = 2",
            "INSERT INTO faults VALUES (3, 1, 0, 'timeout', 1, NULL, '')",
            "INSERT INTO faults VALUES (3, 1, 0, 'disconnected', 1, NULL, '')",
            "DELETE FROM ended WHERE match = 2 AND leg = 1",
            "INSERT INTO ended VALUES (1, 3)",
            "UPDATE blocks SET hands = hands - 1 WHERE match = 1",
            "DELETE FROM blocks WHERE match = 3 AND leg = 2",
            "UPDATE legs SET tables = -1",
            "UPDATE legs SET tables = 100000",
            "DELETE FROM legs",
            "UPDATE times SET decisions = decisions + 1",
            "UPDATE times SET nanoseconds = -nanoseconds",
            "DROP TABLE forfeits",
            "ALTER TABLE faults DROP COLUMN detail",
        ],
    );
}

#[test]
fn the_stages_of_a_test_must_be_those_that_it_plans() {
    let room = Room::new();
    room.arena("test builtin:call builtin:fold --against builtin:raise --seed 1 --max-hands 40 --out run");
    fails_after_each(
        &room,
        "run",
        &[
            "UPDATE matches SET bots = iif(match = 1, '[1,2]', '[0,2]')",
            "UPDATE matches SET bots = '[2,0]' WHERE match = 1",
        ],
    );
}

#[test]
fn the_books_of_a_ring_game_must_follow_from_its_hands() {
    let room = Room::with(&format!(
        "format: ring\nhands: 30\nseed: 1\ngame: {{seats: 3}}\nbots: [{CRASHING}, builtin:call, builtin:raise]"
    ));
    room.ok("run --out run");
    fails_after_each(
        &room,
        "run",
        &[
            "UPDATE forfeits SET player = 1",
            "DELETE FROM forfeits",
            "UPDATE bulletins SET bulletins = replace(bulletins, '\"chips\":', '\"chips\":1')",
            "UPDATE bulletins SET bulletins = replace(bulletins, 'cashed_out', 'on_table')",
            "UPDATE bulletins SET bulletins = json_remove(bulletins, '$[#-1]')",
            "UPDATE bulletins SET bulletins = '{}'",
            "DELETE FROM bulletins",
            "DELETE FROM blocks; DELETE FROM totals; DELETE FROM bulletins; DELETE FROM times",
        ],
    );
}

#[test]
fn the_places_of_a_tournament_must_follow_from_its_hands() {
    let room =
        Room::with(&format!("format: tournament\nrepeat: 3\nseed: 1\nbots: [{CRASHING}, builtin:raise]"));
    room.ok("run --out run");
    let without_the_last = ["blocks", "totals", "bulletins", "legs"]
        .map(|table| format!("DELETE FROM {table} WHERE match = 3;"))
        .concat();
    fails_after_each(
        &room,
        "run",
        &[
            "UPDATE forfeits SET player = 1",
            "UPDATE bulletins SET bulletins = replace(bulletins, '\"place\":2', '\"place\":1')",
            "UPDATE bulletins SET bulletins = replace(bulletins, '\"prize\":0', '\"prize\":50') WHERE match = 2",
            "UPDATE run SET settings = json_set(settings, '$.format.tournament.events[0].buy_in', 1)",
            &without_the_last,
        ],
    );
}

#[test]
fn a_hosts_results_must_be_those_of_its_matches() {
    let room = Room::with(&format!("hands: 20\nbots: [{CRASHING}, builtin:random, builtin:call]"));
    let host = room.serve();
    host.until_logged("a match is closed", 2);
    host.stop();
    let set = |path: &str, value: &str| {
        format!("UPDATE results SET result = json_set(result, '$[0].{path}', {value})")
    };
    fails_after_each(
        &room,
        "runs/served",
        &[
            "UPDATE forfeits SET player = 1 - player",
            "DELETE FROM forfeits",
            &set("forfeited", "json('false')"),
            &set("faults", "77"),
            &set("restarts", "1"),
            &set("pool.samples.corrected.squares", "1e15"),
            &set("pool.samples.raw.sum", "1e9"),
            "UPDATE results SET result = '[]'",
            "UPDATE results SET match = match + 100",
            "DELETE FROM results WHERE place = 1",
            "UPDATE matches SET bots = json_array(bots ->> 1, bots ->> 0)",
            "DELETE FROM seeds",
        ],
    );
}
