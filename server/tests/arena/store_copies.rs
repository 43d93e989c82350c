//! A store is read wherever it is copied to, and is migrated only by a command that plays into it.

use std::{fs, path::Path};

use felt_arena_store::RunReader;
use rusqlite::{Connection, OpenFlags};
use rustix::process::Signal;
use sha2::{Digest, Sha256};

use crate::common::{Outcome, Room, assert_has};

const KINDS: [&str; 4] = ["ladder", "ring", "tournament", "served"];
const READING_COMMANDS: [&str; 8] = [
    "standings copy",
    "export copy",
    "audit copy",
    "stats copy",
    "hands copy",
    "replay copy --match 1 --hand 1",
    "report copy --out site",
    "backup copy --out backup",
];
const SMALL_HOST: &str = "hands: 20\nrounds: 2\nsandbox: false\nbots: [builtin:tight, builtin:random]";

/// Returns a room whose folder `copy` has a stored run of format 1.
fn room_with_format_1(kind: &str) -> Room {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/1").join(kind);
    let room = Room::new();
    room.shell(&format!("cp -R {} copy", shell_words::quote(stored.to_str().unwrap()))).finish().ok();
    room
}

fn format_of(room: &Room) -> i32 {
    let db = Connection::open_with_flags(room.path("copy/run.sqlite"), OpenFlags::SQLITE_OPEN_READ_ONLY);
    db.unwrap().pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

/// Runs `arena` with the folder `copy` mounted read-only, which binds root too.
fn with_read_only_copy(room: &Room, arguments: &str) -> Outcome {
    let arena = shell_words::quote(env!("CARGO_BIN_EXE_arena"));
    room.shell(&format!("bwrap --dev-bind / / --ro-bind copy \"$PWD/copy\" {arena} {arguments}")).finish()
}

fn copy_from_host(room: &Room, files: &[&str]) {
    for file in files {
        room.write(&format!("copy/{file}"), fs::read(room.path("runs/served").join(file)).unwrap());
    }
}

#[test]
fn reading_a_store_of_format_1_leaves_it_as_it_is() {
    for kind in KINDS {
        let room = room_with_format_1(kind);
        let before = (fs::read(room.path("copy/run.sqlite")).unwrap(), room.files("copy"));
        room.ok("standings copy");
        room.ok("audit copy");
        assert!((fs::read(room.path("copy/run.sqlite")).unwrap(), room.files("copy")) == before, "{kind}");
    }
}

#[test]
fn playing_into_a_store_of_format_1_migrates_it_under_an_open_reader() {
    let room = room_with_format_1("ladder");
    let first_match = room.ok("export copy --match 1");
    let mut reader = RunReader::open(&room.path("copy")).unwrap();
    assert!(reader.usage_by_bot().unwrap().is_empty());

    room.ok("run copy/arena.yaml --out copy --rounds 2");
    assert_eq!(format_of(&room), 2);
    assert_eq!(room.ok("export copy --match 1"), first_match);
    assert_has(&room.ok("audit copy"), &[", 0 failed"]);

    reader.catch_up().unwrap();
    assert_eq!(reader.usage_by_bot().unwrap().len(), 3);
}

#[test]
fn a_migration_that_fails_changes_nothing() {
    let room = room_with_format_1("ladder");
    let db = Connection::open(room.path("copy/run.sqlite")).unwrap();
    db.execute_batch("CREATE TRIGGER fail BEFORE INSERT ON run BEGIN SELECT raise(FAIL, 'no room'); END")
        .unwrap();
    let tables = || db.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get::<_, u32>(0));
    let before = tables().unwrap();

    room.arena("run copy/arena.yaml --out copy --rounds 2").fails_with("no room");
    assert_eq!((format_of(&room), tables().unwrap()), (1, before));
    assert_eq!(room.json("standings copy")["hands"], 120);
}

#[test]
fn shards_of_format_1_merge() {
    let room = room_with_format_1("shards");
    room.ok("merge copy --out merged");
    let hash = fs::read_to_string(room.path("copy/export.sha256")).unwrap();
    assert_eq!(hex::encode(Sha256::digest(room.ok("export merged"))), hash.trim());
}

#[test]
#[cfg(target_os = "linux")]
fn every_kind_of_run_in_write_ahead_mode_is_read_in_a_read_only_folder() {
    for kind in KINDS {
        let room = room_with_format_1(kind);
        let hands = room.ok("export copy");
        let db = Connection::open(room.path("copy/run.sqlite")).unwrap();
        db.execute_batch("PRAGMA journal_mode = WAL").unwrap();
        drop(db);
        for command in READING_COMMANDS {
            let outcome = with_read_only_copy(&room, command);
            assert!(!outcome.err.contains("may lack"), "{}", outcome.err);
            outcome.ok();
        }
        assert_eq!(room.ok("export backup"), hands, "{kind}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_stopped_hosts_store_is_whole_by_itself() {
    let room = Room::with(SMALL_HOST);
    let host = room.serve();
    host.until_logged("a match is closed", 2);
    host.stop();
    copy_from_host(&room, &["run.sqlite"]);

    let outcome = with_read_only_copy(&room, "export copy");
    assert!(!outcome.err.contains("may lack"), "{}", outcome.err);
    assert_eq!(outcome.ok(), room.ok("export runs/served"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_hosts_store_is_whole_with_its_log_and_says_so_without_it() {
    let room = Room::with(SMALL_HOST);
    let host = room.serve();
    host.until_logged("a match is closed", 2);
    host.process.signal(Signal::KILL);
    host.process.finish();

    copy_from_host(&room, &["run.sqlite"]);
    let outcome = with_read_only_copy(&room, "standings copy");
    assert_eq!(outcome.err.matches("may lack its last hands").count(), 1, "{}", outcome.err);

    copy_from_host(&room, &["run.sqlite-wal"]);
    let outcome = with_read_only_copy(&room, "export copy");
    assert!(!outcome.err.contains("may lack"), "{}", outcome.err);
    let hands = outcome.ok();
    assert!(!hands.is_empty() && hands == room.ok("export runs/served"));
}

#[test]
fn a_copy_whose_tables_are_all_in_the_missing_log_says_so() {
    let room = Room::new();
    let db = Connection::open(room.path("run.sqlite")).unwrap();
    db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA application_id = 0x46656c74").unwrap();
    room.shell("mkdir copy && cp run.sqlite copy").finish().ok();
    room.arena("standings copy").fails(2, &["is empty", "run.sqlite-wal"]);
}
