//! `arena check`.

use felt_arena_proto::v1::Turn;

use crate::common::{Room, assert_has};

/// The names of the lines with this mark.
fn marked(report: &str, mark: &str) -> Vec<String> {
    report.lines().filter(|line| line.starts_with(mark)).map(|line| line[6..24].trim().to_owned()).collect()
}

#[test]
fn a_sound_bot_passes_every_case() {
    let report = Room::new().ok("check 'unruly --play mixed' --game '{seats: 4}' --decision-time 1m");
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
        ("--sin crash", "a free check", "out of cheese"),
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
    let fickle = room.ok("check 'unruly --play fickle' --hands 10 --decision-time 1m");
    assert_eq!(marked(&fickle, "note"), ["reproducible"]);
    assert_has(&room.ok("check 'unruly --play learn' --hands 10"), &["its answers depend on earlier hands"]);
    let narrow = room.ok("check 'unruly --play muddled --tables 1 --games holdem' --hands 10");
    let skipped = ["side pots", "draws", "declarations", "several tables", "keeps tables apart"];
    assert_eq!(marked(&narrow, "skip"), skipped);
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
fn the_only_bot_of_a_file_is_checked_by_its_name() {
    let room = Room::with("bots: [{name: mine, run: builtin:call}]");
    assert_has(&room.ok("check mine --hands 2"), &["it plays every game,"]);
}

#[test]
fn a_bot_that_does_not_exit_is_told_so() {
    let outcome = Room::new().arena("check \"sh -c 'unruly --games holdem; exit 3'\" --hands 2");
    assert_eq!(marked(&outcome.out, "FAIL"), ["a clean exit"]);
}

/// Checks a bot in a file with these settings, and returns the report and every turn that the bot was sent.
fn check_in_file(settings: &str) -> (String, Vec<Turn>) {
    let bots = "bots: [{name: mine, run: unruly --diary d}, {run: builtin:call, copies: 3}]";
    let room = Room::with(&format!("{settings}\n{bots}"));
    let report = room.ok("check mine --hands 5");
    let turns = room.diaries("d").iter().flat_map(|visit| visit.turns().into_iter().cloned()).collect();
    (report, turns)
}

/// Returns whether a seat began the hand with other chips than another did. Only a first turn tells.
fn has_uneven_stacks(turn: &Turn) -> bool {
    let chips = |seat: usize| turn.seats[seat].stack + turn.seats[seat].bet;
    turn.round == 0 && (1..turn.seats.len()).any(|seat| chips(seat) != chips(0))
}

#[test]
fn a_bot_is_checked_only_at_the_table_of_its_game() {
    for (settings, seats) in [
        ("game: holdem", 2),
        ("game: mit", 2),
        ("format: ring\ngame: {seats: 2}", 2),
        ("game: {seats: 3}", 3),
    ] {
        let (report, turns) = check_in_file(settings);
        assert!(turns.len() > 100 && turns.iter().all(|turn| turn.seats.len() == seats), "{settings}");
        let passed = marked(&report, "ok");
        assert_eq!(passed.contains(&"side pots".to_owned()), seats > 2, "{report}");
        assert!(passed.contains(&"a short all-in".to_owned()), "{report}");
    }
}

#[test]
fn heads_up_stacks_differ_only_where_they_carry_over() {
    assert!(!check_in_file("game: holdem").1.iter().any(has_uneven_stacks));
    assert!(check_in_file("format: ring\ngame: {seats: 2}").1.iter().any(has_uneven_stacks));
}

#[test]
fn a_flaw_with_side_pots_fails_only_where_stacks_carry_over() {
    for (format, mark) in [("ladder", "note"), ("ring", "FAIL")] {
        let bots = "bots: [{name: mine, run: unruly --sin crash}, {run: builtin:call, copies: 3}]";
        let room = Room::with(&format!("format: {format}\ngame: {{seats: 4}}\n{bots}"));
        let report = room.arena("check mine --hands 2").out;
        assert!(marked(&report, mark).contains(&"side pots".to_owned()), "{report}");
    }
}
