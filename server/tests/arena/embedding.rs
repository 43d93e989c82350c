//! The referee as a library plays what the program does.

use std::path::Path;

use crate::common::Room;

#[test]
fn the_referees_example_prints_the_digest_of_arena_match() {
    let room = Room::new();
    let example = Path::new(env!("CARGO_BIN_EXE_arena")).with_file_name("examples").join("one_match");
    let embedded = room.shell(&example.display().to_string()).finish();
    let report = room.json("match builtin:call builtin:fold --hands 1000 --seed 42");
    assert_eq!(embedded.out.trim(), report["digest"], "{}", embedded.err);
}
