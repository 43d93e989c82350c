//! The referee and the runner inside other programs than `arena`.

use std::path::Path;

use crate::common::{Room, assert_has};

#[path = "../../../crates/runner/examples/builtin_match.rs"]
#[expect(dead_code, reason = "only the example's own program calls its `main`")]
mod builtin_match;

#[test]
fn the_runners_example_plays_and_stores_the_match_that_the_program_plays() {
    let room = Room::new();
    let arena = Path::new(env!("CARGO_BIN_EXE_arena"));
    let digest = builtin_match::play_match(arena, &room.path("embedded")).unwrap();
    let report = room.ok("match builtin:tight builtin:loose --hands 200 --seed 42");
    assert_has(&report, &[&format!("Digest  {digest}\n")]);
    assert_eq!(room.verify("embedded"), "200 hands, 0 failed");
}

#[test]
fn the_referees_example_prints_the_digest_of_arena_match() {
    let room = Room::new();
    let example = Path::new(env!("CARGO_BIN_EXE_arena")).with_file_name("examples").join("one_match");
    let embedded = room.shell(&example.display().to_string()).finish();
    let (run_digest, match_digest) = embedded.out.split_once("Match").unwrap();
    let command = "match builtin:call builtin:fold --hands 1000 --seed 42";
    assert_has(&room.ok(command), &[run_digest]);
    assert_eq!(match_digest.trim(), room.json(command)["digest"]);
}
