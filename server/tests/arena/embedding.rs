//! The runner inside a program other than `arena`, as this test program is.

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
