//! Who is charged for what time. The arithmetic has its own tests, in which no time passes.

use std::{thread, time::Duration};

use felt_arena_proto::v1::Clock;
use itertools::Itertools;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::common::{BotDiary, PATIENT_CLOCK, Room, assert_has, list};

const HOUR_MS: u64 = 3_600_000;

#[track_caller]
fn assert_no_faults(report: &Value) {
    assert!(list(&report["bots"]).iter().all(|bot| bot["faults"] == 0), "{report:#}");
}

#[test]
fn the_bank_pays_for_a_slow_decision_and_is_not_refilled() {
    let room = Room::new();
    let clock = "--decision-time 10ms --time-bank 1h --tables 1 --no-duplicate";
    assert_no_faults(
        &room.json(&format!("match 'unruly --diary seen --think 800' builtin:call --hands 5 {clock}")),
    );
    let visit = room.only_diary("seen");
    assert_eq!(visit.starts()[0].clock, Some(Clock { decision_ms: 10, time_bank_ms: HOUR_MS, max_batch: 1 }));
    let bank: Vec<_> = visit.batches().iter().map(|batch| batch.time_bank_ms).collect();
    assert!(bank[0] == HOUR_MS && bank[1] < HOUR_MS && bank.is_sorted_by(|a, b| a >= b), "{bank:?}");
}

#[test]
fn answering_in_parts_or_asking_for_a_batch_earns_more_than_one_decisions_time() {
    // Each has 40 turns in its first batch, and takes six seconds for them.
    let bots = "'unruly --think 150 --parts' 'unruly --think 150 --max-batch 40'";
    assert_no_faults(&Room::new().json(&format!("match {bots} --hands 80 --no-duplicate {PATIENT_CLOCK}")));
}

#[test]
fn a_hang_is_found_after_one_decision_or_the_batch_that_the_host_grants() {
    let room = Room::with(
        "max_batch: 4\ndecision_time: 20ms\ntime_bank: off\nduplicate: false\nhands: 400
bots: [unruly --sin hang, unruly --sin hang --max-batch 1000 --diary seen]",
    );
    let report = room.json("run");
    let faults = list(&report["matches"][0]["bots"]).iter().map(|bot| bot["faults_by_code"].clone());
    let expected = [3, 12].map(|timeouts| json!({"timeout": timeouts, "unresponsive": 1}));
    assert_eq!(faults.collect::<Vec<_>>(), expected);
    assert_eq!(room.only_diary("seen").starts()[0].clock.unwrap().max_batch, 4);
}

#[test]
fn a_stopped_referee_charges_nobody() {
    let room = Room::new();
    let bots = "'unruly --diary seen --sin wait' builtin:call";
    let referee = room
        .start(&format!("match {bots} --hands 20 --no-duplicate --json --decision-time 3s --time-bank 0s"));
    room.until_waiting("seen");
    referee.signal(Signal::STOP);
    thread::sleep(Duration::from_secs(4));
    referee.signal(Signal::CONT);
    // A reply that is already there is never late, so it is held back until the referee has woken.
    thread::sleep(Duration::from_millis(100));
    room.write("seen/go", "");
    assert_no_faults(&referee.finish().json());
}

#[test]
fn a_round_trip_waits_for_no_delayed_acknowledgement() {
    // This bot has nothing to say to every second batch. Without TCP_NODELAY the next is then held back until
    // the bot's system acknowledges, 40 ms later, every time. With it one takes a millisecond or so, and no
    // load slows down nearly all of them.
    let room = Room::new();
    let bots = "'unruly --diary seen --sin ahead' builtin:call";
    assert_no_faults(&room.json(&format!("match {bots} --hands 100 --tables 1 --no-duplicate")));
    let visit = room.only_diary("seen");
    let times = visit.noted("micros").into_iter().map(|time| time.parse::<i64>().unwrap());
    let waits = times.step_by(2).tuple_windows().map(|(before, after)| after - before).sorted().collect_vec();
    assert!(waits[waits.len() / 5] < 35_000, "{waits:?}");
}

#[test]
fn more_jobs_than_cores_get_a_warning() {
    let room = Room::new();
    let jobs = thread::available_parallelism().unwrap().get() + 1;
    assert_has(
        &room.arena(&format!("match builtin:call builtin:call --hands 2 --jobs {jobs}")).err,
        &["warning", "--jobs"],
    );
    assert!(!room.arena("match builtin:call builtin:call --hands 2 --jobs 1").err.contains("warning"));
}

/// Whether two bots that have one turn each, in the same step, thought at the same time.
fn think_together(flags: &str, jobs: u32) -> bool {
    let room = Room::new();
    let bot = format!("'unruly --diary seen --think 1500 {flags}'");
    assert_no_faults(&room.json(&format!("match {bot} {bot} --hands 2 --no-duplicate --jobs {jobs}")));
    let span = |visit: &BotDiary| {
        visit.noted("thought")[0].split(' ').map(|time| time.parse::<u64>().unwrap()).collect_tuple().unwrap()
    };
    let (one, other): ((u64, u64), (u64, u64)) =
        room.diaries("seen").iter().map(span).collect_tuple().unwrap();
    one.0 < other.1 && other.0 < one.1
}

#[test]
fn busy_bots_take_turns_at_a_core_and_bots_that_wait_do_not() {
    // On a busy machine a bot's first batch may be held up. The bot then seems to wait, and gives up its core.
    assert!((0..5).any(|_| !think_together("--busy", 1)));
    assert!(think_together("--busy", 2));
    assert!(think_together("", 1));
}

#[test]
fn the_report_names_each_limit_of_the_clock() {
    for (keys, clock) in [
        ("decision_time: off", "no clock"),
        ("decision_time: off\ntime_budget: 1m", "1m a match"),
        (
            "decision_time: 2s\ntime_bank: 5s\ntime_budget: 1m",
            "2s a decision with a bank of 5s, and 1m a match",
        ),
    ] {
        let room = Room::with(&format!("{keys}\nhands: 2\nbots: [builtin:call, builtin:fold]"));
        assert_has(&room.ok("run"), &[clock]);
    }
}
