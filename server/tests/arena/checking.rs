//! `arena check`.

use crate::common::{Room, assert_has};

/// The names of the lines with this mark.
fn marked(report: &str, mark: &str) -> Vec<String> {
    report.lines().filter(|line| line.starts_with(mark)).map(|line| line[6..24].trim().to_owned()).collect()
}

#[test]
fn a_sound_bot_passes_every_case() {
    let report = Room::new().ok("check 'unruly --play mixed'");
    let passed = "the hello, ordinary hands, a free check, no raise allowed, a short all-in, side pots, a walk, draws, \
        declarations, several tables, reproducible, keeps tables apart, speed, a clean exit";
    assert_eq!(marked(&report, "ok").join(", "), passed, "{report}");
}

#[test]
fn each_flaw_fails_its_own_line_with_the_remedy() {
    let room = Room::new();
    for (flaw, line, remedy) in [
        ("--sin free-fold", "a free check", "Check when `to_call` is 0"),
        ("--sin raise-not-allowed", "no raise allowed", "`can_raise`"),
        ("--sin raise-past-all-in", "a short all-in", "`raise_clamped`"),
        ("--sin card-not-held", "draws", "only cards from `hole`"),
        ("--sin no-declaration", "declarations", "the kind of turn"),
        ("--sin twice", "ordinary hands", "one reply for each turn"),
        ("--sin crash", "side pots", "out of cheese"),
        ("--play muddled", "keeps tables apart", "`turn.memory`"),
        ("--protocol 9", "the hello", "protocol_version 9"),
    ] {
        let outcome = room.arena(&format!("check 'unruly {flaw}' --hands 15"));
        assert!(
            outcome.code == Some(1) && marked(&outcome.out, "FAIL").contains(&line.to_owned()),
            "{flaw}\n{}",
            outcome.out
        );
        assert_has(&outcome.out, &[remedy]);
    }
}

#[test]
fn chance_memory_and_a_narrow_hello_are_told_and_are_no_failure() {
    let room = Room::new();
    assert_eq!(marked(&room.ok("check 'unruly --play fickle' --hands 10"), "note"), ["reproducible"]);
    assert_has(&room.ok("check 'unruly --play learn' --hands 10"), &["its answers depend on earlier hands"]);
    let narrow = room.ok("check 'unruly --play muddled --tables 1 --games holdem' --hands 10");
    assert_eq!(marked(&narrow, "skip"), ["draws", "declarations", "several tables", "keeps tables apart"]);
}

#[test]
fn a_bot_in_the_file_is_checked_on_the_files_terms() {
    let room = Room::with(
        "game: badugi-hilo\nbots: [builtin:call, {name: mine, run: unruly --play learn --diary d, stateless: true}]",
    );
    let outcome = room.arena("check mine --hands 10");
    assert_eq!(
        (marked(&outcome.out, "FAIL"), marked(&outcome.out, "skip").contains(&"a walk".to_owned())),
        (vec!["reproducible".to_owned()], true)
    );
    assert!(
        room.diaries("d").iter().all(|visit| visit.starts()[0].rules.as_ref().unwrap().game == "badugi-hilo")
    );
}

#[test]
fn a_bot_that_does_not_exit_is_told_so() {
    let outcome = Room::new().arena("check \"sh -c 'unruly --games holdem; exit 3'\" --hands 2");
    assert_eq!(marked(&outcome.out, "FAIL"), ["a clean exit"]);
}
