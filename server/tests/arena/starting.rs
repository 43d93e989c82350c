//! A bot that never connects is an error, not a result.

use crate::common::{Room, assert_has};

/// Asserts that a match with this bot fails with these parts in its message, and leaves nothing behind.
#[track_caller]
fn assert_refused(bot: &str, flags: &str, parts: &[&str]) {
    let room = Room::new();
    let outcome = room.arena(&format!("match builtin:call \"{bot}\" --hands 4 {flags}"));
    outcome.fails(1, parts);
    assert_has(&outcome.err, &["Nothing was rated"]);
    room.arena("export").fails(2, &["there is no run"]);
    assert_eq!(room.files("tmp"), [""; 0]);
}

#[test]
fn a_bot_that_never_starts_is_named_with_its_status_and_last_output() {
    assert_refused("no-such-bot --fast", "", &["bot `no-such-bot` did not start", "status 127", "PATH"]);
    assert_refused(
        "echo no module named torch >&2; exit 7",
        "",
        &["did not start", "status 7", "| no module named"],
    );
    assert_refused("true", "", &["bot `true` did not start", "status 0", "printed nothing"]);
    assert_refused("kill -9 \\$\\$", "", &["signal 9"]);
}

#[test]
fn a_bot_that_says_no_hello_has_only_its_startup_time() {
    for bot in ["unruly --sin mute", "sleep 600"] {
        let room =
            Room::with(&format!("bots: [builtin:call, {{name: shy, run: {bot}, startup_time: 200ms}}]"));
        room.arena("run").fails(1, &["bot `shy` did not start", "no hello within 200ms", "`startup_time`"]);
    }
}

#[test]
fn starting_is_not_on_the_decision_clock() {
    let room = Room::new();
    let report = room.json("match 'sleep 1; unruly --diary seen' builtin:call --hands 2 --no-duplicate --decision-time 10ms --time-bank 1h");
    assert_eq!(report["bots"][0]["faults"], 0);
    assert_eq!(room.only_diary("seen").batches()[0].time_bank_ms, 3_600_000);
}

#[test]
fn a_wrong_hello_is_refused_with_the_reason() {
    assert_refused("unruly --protocol 2", "", &["bot `unruly` is refused", "protocol_version 2"]);
    assert_refused(
        "unruly --token guess",
        "",
        &["bot `unruly` did not start", "Unauthenticated", "ARENA_TOKEN"],
    );
    assert_refused(
        "unruly --sin replies-first",
        "",
        &["did not start", "InvalidArgument", "must be a Hello"],
    );
    assert_refused("unruly --games", "--game badugi", &["bot `unruly` is refused", "`holdem`, not badugi"]);
    assert_refused("unruly --games badugi", "--game badugi-hilo", &["is refused", "not badugi-hilo"]);
    assert_refused("unruly --games holdem-limit", "", &["is refused", "not holdem"]);

    let room = Room::new();
    room.arena("match builtin:call 'unruly --diary seen --games draw' --no-duplicate").fails(1, &["refused"]);
    let visit = room.only_diary("seen");
    assert!(visit.messages.is_empty() && visit.noted("end")[0].starts_with("FailedPrecondition"));
}

#[test]
fn a_hello_may_list_the_game_its_family_or_nothing_for_holdem() {
    for (games, game) in [("", "holdem-limit"), ("draw kkamkkami", "깜깜이"), ("kkamkkami-1", "kkamkkami-1")]
    {
        assert_eq!(
            Room::new().json(&format!("match 'unruly --games {games}' builtin:call --hands 2 --game {game}"))
                ["hands"],
            2
        );
    }
}

#[test]
fn a_broken_bot_at_the_end_of_a_ladder_stops_it_before_the_first_hand() {
    for last in ["exit 7;", "unruly --games badugi"] {
        let room = Room::with(&format!(
            "bots: [unruly --diary seen, builtin:call, builtin:fold, {{name: last, run: '{last}'}}]"
        ));
        room.arena("run").fails(1, &["bot `last`", "Nothing was rated"]);
        assert!(room.diaries("seen").iter().all(|visit| visit.messages.is_empty() && !visit.is_alive()));
    }
}

#[test]
fn a_bot_that_fails_to_start_a_later_leg_leaves_the_run_unrated() {
    let room = Room::with("bots: [builtin:call, builtin:fold, {name: once, run: mkdir used && unruly}]");
    room.arena("run --hands 10 --jobs 1")
        .fails(1, &["bot `once` did not start", "Nothing was rated", "To go on:"]);
    assert_eq!(room.verify(""), "15 hands, 0 failed");
}
