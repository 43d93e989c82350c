//! `report --out` replaces an earlier report, and leaves alone all that is the user's.

use std::{collections::BTreeMap, fs, os::unix::fs::symlink, path::Path};

use walkdir::WalkDir;

use crate::common::{Room, assert_has};

const USERS_FILES: [&str; 7] = [
    "CNAME",
    "api/bots/7.json",
    "assets/logo.svg",
    "bots/7.html",
    "bots/mine/bot.py",
    "events/party/index.html",
    "matches/3/notes.txt",
];

/// Returns the text of each file under a folder, and for a link its target.
fn contents(room: &Room, dir: &str) -> BTreeMap<String, String> {
    let entries = WalkDir::new(room.path(dir)).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| !entry.file_type().is_dir()).map(|entry| {
        let name = entry.path().strip_prefix(room.path(dir)).unwrap().display().to_string();
        let target = fs::read_link(entry.path()).map(|target| target.display().to_string());
        (name, target.or_else(|_| fs::read_to_string(entry.path())).unwrap())
    });
    files.collect()
}

/// Returns a room with the runs `large` and `small`, and a report of the first in `site`.
fn room_with_site() -> Room {
    let room = Room::with("{hands: 4, seed: 1, bots: [builtin:call, builtin:fold, builtin:raise]}");
    room.ok("run --out large");
    room.ok("match builtin:call builtin:raise --hands 2 --seed 1 --out small");
    room.ok("report large --out site");
    room
}

/// Adds the user's files to `site`, reports the small run there, and asserts that only those and its own are left.
#[track_caller]
fn assert_replaced_around_users_files(room: &Room) {
    room.ok("report small --out alone");
    let mut expected = contents(room, "alone");
    for name in USERS_FILES {
        room.write(&format!("site/{name}"), r#"{"by": "me"}"#);
        expected.insert(name.to_owned(), r#"{"by": "me"}"#.to_owned());
    }
    room.ok("report small --out site");
    assert_eq!(contents(room, "site"), expected);
    assert!(!room.path("site/matches/2").exists());
}

#[test]
fn a_report_removes_only_what_the_last_one_wrote() {
    assert_replaced_around_users_files(&room_with_site());
}

#[test]
fn a_report_of_the_first_release_is_replaced_though_it_left_no_list() {
    let room = room_with_site();
    fs::remove_dir_all(room.path("site")).unwrap();
    let archive = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/1/site.tar.gz");
    room.shell(&format!("tar xzf {}", shell_words::quote(archive.to_str().unwrap()))).finish().ok();
    assert!(room.path("site/api/matches/2.json").is_file() && !room.path("site/.arena-report").exists());
    assert_replaced_around_users_files(&room);
}

#[test]
fn a_file_that_the_user_wrote_or_changed_is_never_overwritten() {
    let room = room_with_site();
    room.write("site/bots/3.html", "my notes");
    let outcome = room.arena("report small --out site");
    assert_has(&outcome.err, &["site/bots/3.html", "kept because it has been changed"]);
    outcome.ok();

    room.write("site/assets/arena.css", "body { color: red }");
    let before = contents(&room, "site");
    let names = ["site/assets/arena.css is not as a report left it", "site/bots/3.html", "Move them away"];
    room.arena("report large --out site").fails(2, &names);
    assert_eq!(contents(&room, "site"), before);
}

#[test]
fn no_link_is_followed_out_of_the_folder() {
    for linked in ["bots", "index.html", ".arena-report"] {
        let room = room_with_site();
        fs::create_dir(room.path("outside")).unwrap();
        fs::rename(room.path("site").join(linked), room.path("outside").join(linked)).unwrap();
        symlink(room.path("outside").join(linked), room.path("site").join(linked)).unwrap();
        let before = ["site", "outside"].map(|dir| contents(&room, dir));
        room.arena("report small --out site").fails(2, &[&format!("site/{linked} is a link")]);
        assert_eq!(["site", "outside"].map(|dir| contents(&room, dir)), before);
    }

    // The new report needs nothing behind this link, and what the last one wrote there is out of its reach.
    let room = room_with_site();
    fs::rename(room.path("site/matches/3"), room.path("outside")).unwrap();
    symlink(room.path("outside"), room.path("site/matches/3")).unwrap();
    let before = contents(&room, "outside");
    room.ok("report small --out site");
    assert!(!before.is_empty() && contents(&room, "outside") == before);
}

#[test]
fn a_list_that_names_a_file_outside_is_refused() {
    let room = room_with_site();
    fs::copy(room.path("site/index.html"), room.path("copy.html")).unwrap();
    let list = fs::read_to_string(room.path("site/.arena-report")).unwrap();
    room.write("site/.arena-report", list.replace("  index.html", "  ../copy.html"));
    room.arena("report small --out site").fails(2, &[".arena-report is not as a report left it"]);
    assert!(room.path("copy.html").is_file());
}
