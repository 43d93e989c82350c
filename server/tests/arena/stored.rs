//! What was stored with a release opens whole in every later one. `stored/README.md` says how to add to them.

use std::{fs, path::Path};

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::common::{Room, assert_has};

fn room_with(run: &Path) -> Room {
    let room = Room::new();
    room.shell(&format!("cp -R {} run", shell_words::quote(run.to_str().unwrap()))).finish().ok();
    room
}

fn stored(version: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(version)
}

/// Later versions may add fields. Floats may differ in their last digits between systems.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (key, value) in then {
                let path = format!("{path}.{key}");
                assert_holds(now.get(key).unwrap_or_else(|| panic!("{path} is gone")), value, &path);
            }
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then, path));
        }
        (Value::Number(now), Value::Number(then)) if then.is_f64() => {
            let [now, then] = [now, then].map(|number| number.as_f64().unwrap());
            assert!((now - then).abs() <= 1e-3 * then.abs().max(1.0), "{path}: {now} was {then}");
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

fn assert_opens_whole(run: &str) {
    let room = room_with(&stored(run));
    let text = |name| fs::read_to_string(stored(run).join(name)).unwrap();
    assert_holds(&room.json("standings run"), &text("standings.json").parse().unwrap(), run);
    assert_eq!(hex::encode(Sha256::digest(room.ok("export run"))), text("export.sha256").trim(), "{run}");
    assert_has(&room.ok("audit run"), &[", 0 failed"]);
    assert_has(&room.ok("replay run --match 1 --hand 1"), &["Result"]);
    room.ok("stats run");
    room.ok("report run --out site");
}

#[test]
fn a_run_of_each_format_and_version_opens_whole() {
    for version in [1, 2] {
        for format in ["ladder", "ring", "tournament", "served"] {
            assert_opens_whole(&format!("{version}/{format}"));
        }
    }
}

#[test]
fn a_run_of_each_kind_that_version_2_added_opens_whole() {
    for kind in ["mixed", "own-game", "solved", "restarted", "exploited", "trained", "course"] {
        assert_opens_whole(&format!("2/{kind}"));
    }
}

#[test]
fn a_stored_strategy_still_plays_the_same_hands() {
    let room = room_with(&stored("2/solved"));
    assert_eq!(room.json("run run/arena.yaml --out again")["digest"], room.json("standings run")["digest"]);
}

#[test]
fn a_stored_course_keeps_its_teams_hand_ins_and_challenges() {
    let room = room_with(&stored("2/course"));
    room.shell("mkdir runs && mv run runs/served && cp runs/served/arena.yaml .").finish().ok();
    let host = room.serve();
    let token = fs::read_to_string(room.path("runs/served/token")).unwrap();
    let pages = host.pages(token.trim());
    let team = pages.json("team");
    assert_eq!((&team["name"], &team["playing"]), (&"team-1".into(), &1.into()));
    assert_has(&pages.ok("/challenges/1/hands.phhs"), &["team-1"]);
    host.stop();
}

#[test]
fn a_stored_ladder_grows_and_a_stored_host_goes_on() {
    let room = room_with(&stored("1/ladder"));
    let grown = room.json("run run/arena.yaml --out run --rounds 2");
    assert_eq!((&grown["hands"], &grown["luck_version"]), (&240.into(), &1.into()));

    let room = room_with(&stored("1/served"));
    room.shell("mkdir runs && mv run runs/served && cp runs/served/arena.yaml .").finish().ok();
    let host = room.serve();
    let token = fs::read_to_string(room.path("runs/served/token")).unwrap();
    let _bot = host.seat(token.trim(), "exec arena bot call");
    host.until_logged("a match is closed", 1);
    host.stop();
    assert_has(&room.ok("audit runs/served"), &[", 0 failed"]);
}

#[test]
fn a_store_of_a_later_version_is_refused_and_left_as_it_is() {
    for (format, commands) in [
        (
            "ladder",
            &["run run/arena.yaml --out run", "view run", "export run", "audit run", "backup run --out copy"]
                [..],
        ),
        ("served", &["serve run/arena.yaml --out run --listen 0", "standings run"]),
    ] {
        let room = room_with(&stored("1").join(format));
        let store = room.path("run/run.sqlite");
        rusqlite::Connection::open(&store).unwrap().execute_batch("PRAGMA user_version = 99").unwrap();
        let before = (fs::read(&store).unwrap(), room.files("run"));
        for command in commands {
            room.arena(command).fails(2, &["format 99", "upgrade arena"]);
            assert!((fs::read(&store).unwrap(), room.files("run")) == before, "{command}");
        }
    }
}
