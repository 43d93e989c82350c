//! A run that was stopped goes on, and ends as an unbroken one.

use rustix::process::Signal;
use serde_json::Value;

use crate::common::{Room, assert_has, eventually, named, results_of};

const LEARNER: &str = "{name: mine, run: unruly --play learn --tables 16}";

fn stored(room: &Room) -> u64 {
    let db = rusqlite::Connection::open_with_flags(
        room.path("cut/run.sqlite"),
        rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY,
    );
    db.and_then(|db| db.query_row("SELECT sum(hands) FROM blocks", [], |row| row.get(0))).unwrap_or(0)
}

/// Kills the command as soon as it has stored more hands, this many times, and then lets it finish.
#[track_caller]
fn broken(room: &Room, command: &str, kills: usize) -> (Value, String) {
    for _ in 0..kills {
        let before = stored(room);
        let referee = room.start(&format!("{command} --out cut"));
        eventually("more hands", || (stored(room) > before).then_some(()));
        referee.signal(Signal::KILL);
        assert_eq!(referee.finish().out, "", "the run was too short to be stopped");
    }
    let last = room.arena(&format!("{command} --out cut --json"));
    (serde_json::from_str(&last.out).expect(&last.err), last.err)
}

#[track_caller]
fn ends_as_unbroken(settings: &str, command: &str) {
    let room = Room::with(settings);
    let (resumed, err) = broken(&room, command, 2);
    assert!(!err.contains("warning"), "{err}");
    let unbroken: Value = serde_json::from_str(&room.arena(&format!("{command} --json")).out).unwrap();
    assert_eq!(results_of(resumed), results_of(unbroken));
    assert_has(&room.ok("audit cut"), &["0 failed"]);
}

#[test]
fn a_ladder_goes_on() {
    ends_as_unbroken(
        &format!(
            "hands: 6000\nseed: 1\nluck_correction: false\nbots: [builtin:random, builtin:call, {LEARNER}]"
        ),
        "run",
    );
}

#[test]
fn a_persistent_bot_learns_its_earlier_matches_again() {
    let learner = LEARNER.replace('}', ", persistent: true}");
    ends_as_unbroken(
        &format!(
            "hands: 1000\nrounds: 4\nseed: 1\nluck_correction: false\nbots: [{learner}, builtin:random]"
        ),
        "run",
    );
}

#[test]
fn a_ring_game_goes_on_with_what_was_asked_and_who_had_gone() {
    let bots = "[{run: builtin:random, copies: 20}, 'unruly --play learn --ask 6000,40:out,90:back', 'unruly --sin crash --after 20']";
    let room = Room::with(&format!(
        "format: ring\ngame: {{seats: 3}}\nhands: 5000\nseed: 1\nluck_correction: false\nbots: {bots}"
    ));
    let (resumed, _) = broken(&room, "run", 2);
    let unbroken = room.json("run");
    for field in ["digest", "standings"] {
        assert_eq!(resumed[field], unbroken[field]);
    }
    assert_eq!(named(&resumed["standings"], "unruly-2")["forfeited"], true);
}

#[test]
fn tournaments_go_on_with_their_tickets() {
    let events = "[{name: satellite, tickets: {to: main, count: 2}}, {name: main, bots: [call]}]";
    ends_as_unbroken(
        &format!(
            "format: tournament\nrepeat: 250\nseed: 1\nevents: {events}\nbots: [{{run: builtin:random, copies: 3}}, builtin:call, {LEARNER}]"
        ),
        "run",
    );
}

#[test]
fn a_test_goes_on() {
    ends_as_unbroken(
        "",
        "test 'unruly --play learn' 'unruly --play mixed' --seed 1 --margin 0 --max-hands 8000 --no-luck-correction",
    );
}

#[test]
fn a_live_tournament_keeps_its_levels() {
    let room = Room::with(
        "format: tournament\nlevel_time: 400ms\ngame: {stack: 50000}\nbots: [{run: builtin:fold, copies: 3}]",
    );
    let (report, _) = broken(&room, "run", 2);
    assert_eq!(room.verify("cut"), format!("{} hands, 0 failed", report["hands"]));
    assert_has(&room.ok("audit cut"), &["0 failed"]);
}

#[test]
fn a_bot_that_answers_differently_is_reported_and_the_record_stands() {
    let room = Room::new();
    let command =
        "match 'unruly --play fickle' builtin:call --hands 9000 --no-duplicate --no-luck-correction";
    let (report, err) = broken(&room, command, 1);
    assert_has(&err, &["Going on with", "stored decisions were answered differently", "first by `unruly`"]);
    assert_eq!(report["hands"], 9000);
    assert_has(&room.ok("audit cut"), &["9,000 hands", "0 failed"]);
}

#[test]
fn a_remote_bot_never_sees_a_deal_again() {
    let room = Room::new();
    let sit = |flags: &str| {
        let referee = room.start("match remote builtin:call --hands 1200 --tables 50 --seed 1 --decision-time off --no-luck-correction --out cut");
        let variables = eventually("the address", || {
            referee.err().lines().find(|line| line.contains("ARENA_TOKEN")).map(str::to_owned)
        });
        (referee, room.shell(&format!("{variables} unruly {flags}")))
    };
    let (referee, bot) = sit("--diary before --sin wait --after 1100");
    room.until_waiting("before");
    eventually("the hands before the wait", || (stored(&room) > 0).then_some(()));
    referee.signal(Signal::KILL);
    referee.finish();
    bot.signal(Signal::KILL);
    let kept = stored(&room);
    sit("--diary after").0.finish().ok();

    let before = room.only_diary("before");
    let after = room.only_diary("after");
    assert!(
        before.turns().iter().any(|turn| turn.hand > kept)
            && after.turns().iter().all(|turn| turn.hand > kept)
    );
    assert!(
        before
            .turns()
            .iter()
            .all(|seen| after.turns().iter().all(|turn| turn.random_seed != seen.random_seed))
    );
    assert_has(&room.ok("audit cut"), &["1,200 hands", "0 failed"]);
}

#[test]
fn ctrl_c_says_how_to_go_on_and_resume_finds_the_run() {
    let room = Room::new();
    let command = "match builtin:random builtin:call --hands 20000 --tables 16 --no-luck-correction";
    room.arena(&format!("{command} --resume")).fails(2, &["there is no run"]);
    let referee = room.start(&format!("{command} --out cut"));
    eventually("a hand", || (stored(&room) > 0).then_some(()));
    referee.signal(Signal::STOP);
    room.arena(&format!("{command} --out cut")).fails(2, &["another arena is writing"]);
    referee.signal(Signal::INT);
    referee.signal(Signal::CONT);
    referee.finish().fails(1, &["interrupted", "To go on:", "--out cut"]);

    room.shell("mkdir runs && mv cut runs/").finish().ok();
    room.arena(&format!("{command} --resume --game draw")).fails(2, &["another `game`"]);
    room.arena("match builtin:call builtin:call --hands 20000 --tables 16 --resume")
        .fails(2, &["another bot"]);
    let report = room.json(&format!("{command} --resume"));
    assert_eq!(report["digest"], room.json(&format!("{command} --seed {}", report["seed"]))["digest"]);
    assert_eq!(report["digest"], room.json(&format!("{command} --out runs/cut"))["digest"]);
}

#[test]
fn a_store_that_a_kill_left_empty_is_no_obstacle() {
    let room = Room::new();
    room.write("cut/run.sqlite", "");
    room.ok("match builtin:call builtin:call --hands 2 --out cut");
}

#[test]
fn a_full_disk_stops_the_run_and_leaves_a_store_that_goes_on() {
    let room = Room::new();
    let command = "match builtin:random builtin:call --hands 30000 --seed 1 --no-luck-correction";
    let arena = shell_words::quote(env!("CARGO_BIN_EXE_arena"));
    let full = room.shell(&format!("trap '' XFSZ; ulimit -f 600; exec {arena} {command} --out cut")).finish();
    full.fails(1, &["cannot write", "intact", "make room"]);
    assert!(stored(&room) > 0);
    assert_eq!(room.json(&format!("{command} --out cut"))["digest"], room.json(command)["digest"]);
}
