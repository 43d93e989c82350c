//! A printed command gives its digest again, or says what it lacks.

use std::{fs, path::Path};

use serde_json::Value;

use crate::common::{Room, assert_has, list};

const BOTS: &str = "bots:\n- {name: mine, dir: mine, run: sh bot.sh, env: {STYLE: mixed}}\n- builtin:random\n- builtin:loose\n";

fn room_with(keys: &str) -> Room {
    let room = Room::new();
    room.write("files/club.yaml", format!("{keys}\n{BOTS}"));
    room.write("files/mine/bot.sh", "exec unruly --play ${STYLE:-call}");
    room
}

/// Runs a page's command from another folder, and returns all that it printed.
#[track_caller]
fn run_elsewhere(room: &Room, page: &Value) -> String {
    let folder = Path::new(env!("CARGO_BIN_EXE_arena")).parent().unwrap().display();
    let command = page["command"].as_str().unwrap();
    room.shell(&format!("mkdir -p elsewhere && cd elsewhere && PATH={folder}:$PATH {command} 2>&1"))
        .finish()
        .ok()
}

#[test]
fn the_command_on_every_matchs_page_gives_that_matchs_digest() {
    let formats = [
        ("hands: 20\nrounds: 2\ngame: {preset: omaha, blinds: [5, 10], stack: 900}", 6),
        ("format: ring\nhands: 40", 1),
        ("format: tournament\nrepeat: 2\ngame: {stack: 300}", 2),
    ];
    for (keys, matches) in formats {
        let room = room_with(keys);
        room.ok("run files/club.yaml --out club --tables 3");
        let (_view, pages) = room.pages("view club");
        pages.settle();
        for number in 1..=matches {
            let page = pages.json(&format!("matches/{number}"));
            assert_eq!(list(&page["command_lacks"]).len(), 0, "{page:#}");
            assert_has(&run_elsewhere(&room, &page), &[page["digest"].as_str().unwrap()]);
        }
    }
}

#[test]
fn every_report_has_a_command_that_gives_the_runs_digest() {
    let room = room_with("hands: 20");
    room.ok("run files/club.yaml --out club");
    // The new bot's matches come first in the file, and have the last deals.
    let persistent = "bots:\n- {name: learner, persistent: true, run: unruly}\n";
    room.write("files/club.yaml", format!("hands: 20\n{}", BOTS.replace("bots:\n", persistent)));
    let reports = [
        room.ok("run files/club.yaml --out club --rounds 2"),
        room.ok("standings club"),
        room.arena("test builtin:raise builtin:fold --max-hands 1000").out,
    ];
    for report in reports {
        let line = |heading: &str| report.lines().find_map(|line| line.strip_prefix(heading)).unwrap().trim();
        assert_has(&room.shell(line("Replay ")).finish().out, &[line("Digest ")]);
        assert_eq!(line("Arena "), env!("CARGO_PKG_VERSION"));
    }
}

#[test]
fn a_matchs_digest_is_told_from_its_runs() {
    let room = Room::new();
    let command = "match builtin:call builtin:random --hands 20 --seed 1";
    let report = room.json(command);
    let [run, one_match] = ["run_digest", "digest"].map(|field| report[field].as_str().unwrap());
    assert_ne!(run, one_match);
    assert_has(
        &room.ok(command),
        &[&format!("Digest  {run}\n"), &format!("match's digest is {one_match}\n")],
    );
}

#[test]
fn a_command_says_what_it_lacks_and_fails_if_the_hands_differ() {
    let room = room_with("hands: 20");
    room.ok("run files/club.yaml --out club");
    fs::rename(room.path("files/club.yaml"), room.path("files/moved.yaml")).unwrap();
    let (_view, pages) = room.pages("view club");
    pages.settle();
    assert_has(&pages.ok("/matches/1"), &["It lacks `STYLE` in the `env` of `mine`"]);
    assert_has(&room.ok("standings club"), &["Lacks   `STYLE`"]);
    room.arena("rerun club --match 1").fails_with("the hands differ from the record, in match 1");
    let arena = shell_words::quote(env!("CARGO_BIN_EXE_arena"));
    let unread = room.shell(&format!("({arena} rerun club --match 1; echo status $? >&2) | true")).finish();
    assert_has(&unread.err, &["the hands differ", "status 1"]);
    room.ok("rerun club --match 1 --file files/moved.yaml");

    room.write("files/mine/bot.sh", "exec unruly --play raise");
    let outcome = room.arena("rerun club --file files/moved.yaml");
    outcome.fails_with("`mine` has changed, in `bot.sh` since it played");
    outcome.fails_with("in match 1, 2;");
}

#[test]
fn a_hosts_match_is_played_again_from_its_own_seed() {
    let room =
        Room::with("hands: 20\nrounds: 2\nsandbox: false\nbots: [builtin:random, unruly --play mixed]");
    let host = room.serve();
    host.until_logged("a match is closed", 2);
    host.stop();
    room.arena("rerun runs/served").fails(2, &["--match"]);
    assert_has(
        &room.arena("rerun runs/served --match 2").err,
        &["Every card and action is as in the record"],
    );
}
