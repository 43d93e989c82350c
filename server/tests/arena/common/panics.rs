//! Finds the panics of this project's code in what a command has printed.

/// The folders of the workspace whose code must never panic. Test bots are elsewhere, and some panic on purpose.
const OWN_CODE: [&str; 5] = ["crates/", "server/src/", "proto/", "sdk/rust/src/", "fuzz/"];

/// Returns the first line that tells of a panic.
///
/// One in the command itself counts wherever it happened. A built-in bot or an adapter is a process of its own, whose
/// panic is only quoted: after a bar in an error or a report, or as a string in JSON. That counts by its place.
pub fn find<'a>(out: &'a str, err: &'a str) -> Option<&'a str> {
    let is_in_own_code = |line: &&str| {
        let mut places = line.split("panicked at ").skip(1);
        places.any(|place| OWN_CODE.iter().any(|folder| place.starts_with(folder)))
    };
    let is_unquoted = |line: &&str| line.contains("panicked at ") && !line.trim_start().starts_with('|');
    err.lines().find(is_unquoted).or_else(|| err.lines().chain(out.lines()).find(is_in_own_code))
}

#[test]
fn a_panic_of_the_engine_is_found_wherever_it_is_printed() {
    let panic = "thread 'main' panicked at crates/engine/src/hand/pots.rs:48:9:";
    assert!(find("", panic).is_some());
    assert!(find("", &format!("error: a bot did not start\n  | {panic}")).is_some());
    assert!(find(&format!("tight forfeited\n  | {panic}"), "").is_some());
    assert!(find(&format!("  \"output\": \"\\n{panic}\\n\""), "").is_some());
    assert!(find("", "thread 'main' panicked at /rustc/library/core/src/time.rs:1:1:").is_some());
    assert_eq!(find("", "  | thread 'main' panicked at server/examples/unruly/main.rs:9:1:"), None);
}
