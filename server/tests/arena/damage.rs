//! A store that is damaged, or from a later version, gets a message and never a panic.

use std::fs;

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use rusqlite::Connection;

use crate::common::{Room, assert_has};

/// A run, and its store's bytes.
fn played(flags: &str) -> (Room, Vec<u8>) {
    let room = Room::new();
    let bots = "'unruly --play mixed --sin no-action' builtin:random builtin:call";
    room.ok(&format!("match {bots} --seed 1 --no-duplicate --out run {flags}"));
    let store = fs::read(room.path("run/run.sqlite")).unwrap();
    (room, store)
}

fn restore(room: &Room, store: &[u8]) -> Connection {
    room.write("run/run.sqlite", store);
    Connection::open(room.path("run/run.sqlite")).unwrap()
}

#[test]
fn a_file_that_is_no_whole_store_is_refused() {
    let (room, store) = played("--hands 4");
    for bytes in [&b""[..], b"not a database", &store[..100], &store[..store.len() / 2]] {
        room.write("run/run.sqlite", bytes);
        for command in ["export run", "replay run --hand 1"] {
            room.arena(command).fails(2, &["run: the store is damaged", "restore it"]);
        }
    }
}

#[test]
fn rows_that_make_no_sense_are_refused() {
    let (room, store) = played("--hands 4");
    let setting = |key, value| format!("UPDATE run SET settings = json_set(settings, '$.{key}', {value})");
    for change in [
        "DELETE FROM run",
        "DELETE FROM matches",
        "UPDATE matches SET legs = 0",
        "UPDATE matches SET bots = '[0, 9]'",
        "UPDATE matches SET deals = -1",
        "UPDATE blocks SET records = substr(records, 1, 30)",
        "UPDATE blocks SET first = 1",
        &setting("game.preset", "'bridge'"),
        &setting("clock.max_batch", "0"),
    ] {
        restore(&room, &store).execute_batch(change).unwrap();
        for command in ["export run", "replay run --hand 1"] {
            let outcome = room.arena(command);
            assert!(matches!(outcome.code, Some(1 | 2)), "{change}: {command}");
            assert_has(&outcome.err, &["damaged"]);
        }
    }
    restore(&room, &store).execute_batch(&setting("seed", "'2'")).unwrap();
    room.arena("replay run --hand 1 --bot builtin:call --as call").fails(1, &["does not follow"]);
}

#[test]
fn no_number_in_the_stored_settings_makes_the_audit_panic() {
    for format in ["hands: 4", "format: ring\nhands: 4", "format: tournament\nlevels: [[2500, 5000]]"] {
        let room = Room::with(&format!("{format}\nseed: 1\nbots: [builtin:raise, builtin:call]"));
        room.ok("run --out run");
        let store = fs::read(room.path("run/run.sqlite")).unwrap();
        let sql = "SELECT fullkey FROM run, json_tree(settings) WHERE type = 'integer'";
        let numbers: Vec<String> = {
            let db = restore(&room, &store);
            let mut numbers = db.prepare(sql).unwrap();
            numbers.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
        };
        assert!(numbers.contains(&"$.game.stack".to_owned()));
        for (number, value) in
            numbers.iter().flat_map(|number| [0, -1, u32::MAX.into(), i64::MAX].map(|value| (number, value)))
        {
            let change = "UPDATE run SET settings = json_set(settings, ?, ?)";
            restore(&room, &store).execute(change, (number, value)).unwrap();
            let outcome = room.arena("audit run");
            assert!(matches!(outcome.code, Some(0..=2)), "{number} = {value}: {}", outcome.err);
        }
    }
}

#[test]
fn a_finished_run_that_has_lost_hands_does_not_export_as_whole() {
    let (room, store) = played("--hands 1100");
    restore(&room, &store).execute_batch("DELETE FROM blocks WHERE first >= 1024").unwrap();
    let outcome = room.arena("export run");
    assert_eq!(outcome.code, Some(1));
    assert_has(&outcome.err, &["damaged"]);
}

/// The checksum would catch a chance flip, so the changed hand is packed again to get past it.
#[test]
fn no_mutation_of_a_hands_bytes_causes_a_panic() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for game in ["holdem", "kkamkkami-2"] {
        let (room, store) = played(&format!("--hands 1 --game {game}"));
        let db = restore(&room, &store);
        let packed: Vec<u8> = db.query_row("SELECT records FROM blocks", [], |row| row.get(0)).unwrap();
        let record = zstd::decode_all(&packed[..]).unwrap();
        let mut told = 0;
        db.execute_batch("PRAGMA synchronous = OFF").unwrap();
        for at in 0..record.len() {
            let mut changed = record.clone();
            changed[at] = if rng.random() { rng.random_range(0..16) } else { rng.random() };
            db.execute("UPDATE blocks SET records = ?", [zstd::encode_all(&changed[..], 1).unwrap()])
                .unwrap();
            if room.arena("replay run --hand 1").code == Some(0) {
                told += 1;
                room.ok("export run");
                // The table's part of the record, from which the hand is dealt again, comes after the play.
                if at > record.len() / 2 && game == "holdem" {
                    let fed = room.arena("replay run --hand 1 --bot builtin:call --as call");
                    assert!(matches!(fed.code, Some(0..=2)), "byte {at}: {}", fed.err);
                }
            }
        }
        assert!((1..record.len()).contains(&told));
    }
}
