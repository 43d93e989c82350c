//! The warnings at the top of a report, and the bots' CPU times.

use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::common::{Room, assert_has, eventually, list, named};

/// This bot takes a second to save once its stream has ended.
const SAVER: &str = "unruly; sleep 1; echo whole > model";

fn kinds(report: &Value) -> Vec<&str> {
    list(&report["warnings"]).iter().map(|warning| warning["kind"].as_str().unwrap()).collect()
}

fn cpu_seconds(report: &Value, name: &str) -> f64 {
    named(&report["cpu_times"], name)["seconds"].as_f64().unwrap()
}

#[test]
fn a_bot_that_is_repaired_on_most_turns_is_named_first_in_every_report() {
    let room = Room::new();
    let bots = "'acpc:legacy_bot --say r1 {game}' builtin:call --game acpc-nolimit --seed 1";
    let text = room.ok(&format!("match {bots} --hands 10 --out run"));
    let warning = "legacy_bot was repaired on 40 of its 40 turns";
    assert!(text.starts_with(&format!("Warning: {warning}")), "{text}");
    assert!(room.ok("standings run").starts_with(&format!("Warning: {warning}")));
    let found = &room.json("standings run")["warnings"][0];
    assert_eq!(
        json!([found["name"], found["kind"], found["repairs"], found["turns"]]),
        json!(["legacy_bot", "mostly_repaired", 40, 40])
    );
    assert!(room.arena(&format!("test {bots} --max-hands 10")).out.starts_with("Warning: new was repaired"));

    let (_view, pages) = room.pages("view run");
    pages.settle();
    assert_has(&pages.ok("/"), &[warning]);
}

#[test]
fn a_bot_that_is_repaired_on_fewer_turns_is_not() {
    let room = Room::new();
    room.write("old/commands.json", r#"{"run": ["legacy_bot", "--say", "K"]}"#);
    // Its check is illegal only on the button, where it becomes a fold.
    let report = room.json("match mit:old builtin:call --game mit --hands 10 --seed 1");
    assert_eq!(named(&report["bots"], "old")["repairs"], 5);
    assert_eq!(kinds(&report), [""; 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn timeouts_are_put_down_to_the_load_only_if_the_bot_was_waiting_for_a_core() {
    let room = Room::new();
    let flags = "builtin:call --hands 1 --no-duplicate --decision-time 1s --time-bank 0s --json";
    let asleep = room.arena(&format!("match 'unruly --sin late' {flags}")).json();
    assert!(asleep["bots"][0]["faults_by_code"]["timeout"].is_u64(), "{asleep:#}");
    assert_eq!(kinds(&asleep), [""; 0]);

    let arena = shell_words::quote(env!("CARGO_BIN_EXE_arena"));
    let core = rustix::thread::sched_getcpu();
    // The referee's clock stands still while it has no core itself, so the bot thinks for far longer than it may.
    let busy = format!(
        "for hog in 1 2 3; do taskset -c {core} sh -c 'while test ! -e over -a -d tmp; do :; done' & done
         taskset -c {core} {arena} match 'unruly --busy --think 60000' {flags}; touch over; wait"
    );
    let crowded = room.shell(&busy).finish().json();
    let warning = &crowded["warnings"][0];
    assert_eq!(json!([warning["kind"], warning["cores"]]), json!(["overloaded", 1]), "{crowded:#}");
    assert!(warning["load"].as_u64() >= Some(3), "{warning}");
    assert_has(&room.ok("standings"), &["The machine was overloaded, with a load of up to"]);
}

#[test]
fn a_bot_that_is_killed_while_it_saves_is_named_with_the_remedy() {
    let room = Room::new();
    let outcome =
        room.arena("match 'unruly; sleep 600' builtin:call --hands 4 --shutdown-time 100ms --out run");
    assert_eq!(outcome.err.matches("was killed").count(), 1, "{}", outcome.err);
    assert_has(&outcome.ok(), &["was killed 2 times", "100ms", "`shutdown_time`", "--shutdown-time"]);
    let found = &room.json("standings run")["warnings"][0];
    assert_eq!(
        json!([found["kind"], found["kills"], found["shutdown_seconds"]]),
        json!(["killed_at_end", 2, 0.1])
    );
}

#[test]
fn a_bot_that_has_forfeited_gets_no_shutdown_time_and_no_warning() {
    let report = Room::new().json(
        "match 'unruly --sin crash; exec sleep 600' builtin:call --hands 2 --no-duplicate --shutdown-time 1h",
    );
    assert_eq!((list(&report["forfeits"]).len(), kinds(&report)), (1, vec![]));
}

#[test]
fn every_command_waits_for_a_bot_to_save() {
    let saver = SAVER.replace("sleep 1", "sleep 2.5");
    let entry = format!("{{name: mine, run: '{saver}', persistent: true, shutdown_time: 1m}}");
    let commands = [
        ("hands: 4", "run".to_owned()),
        ("format: ring\nhands: 4", "run".to_owned()),
        ("format: tournament\nlevels: [[2500, 5000]]", "run".to_owned()),
        ("", format!("match '{saver}' builtin:call --hands 4 --no-duplicate --shutdown-time 1m")),
        ("", format!("test '{saver}' builtin:call --max-hands 4 --shutdown-time 1m")),
    ];
    let running = commands.map(|(format, command)| {
        let room = Room::with(&format!("{format}\nbots: [{entry}, builtin:raise]"));
        (room.start(&command), room)
    });
    for (command, room) in running {
        let outcome = command.finish();
        assert!(
            room.path("model").exists() && !outcome.out.contains("Warning"),
            "{}{}",
            outcome.out,
            outcome.err
        );
    }
}

#[test]
fn a_persistent_bot_may_save_when_its_run_or_its_host_is_stopped() {
    let saver = SAVER.replace("unruly", "unruly --diary seen");
    let entry = format!("{{name: mine, run: '{saver}', persistent: true, shutdown_time: 1m}}");
    let room = Room::with(&format!("hands: 20\nrounds: 1\nsandbox: false\nbots: [{entry}, builtin:call]"));
    let host = room.serve();
    host.until_logged("a match is closed", 1);
    host.stop();
    fs::remove_file(room.path("model")).unwrap();

    let run = room.start("run --hands 1,000,000,000");
    eventually("the bot's turn", || {
        (room.diaries("seen").iter().filter(|visit| !visit.messages.is_empty()).count() == 2).then_some(())
    });
    run.signal(Signal::INT);
    run.finish().fails(1, &["interrupted"]);
    assert!(room.path("model").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn cpu_time_is_that_of_all_a_bots_processes_and_not_of_its_sleep() {
    // The kernel ends the loop after one second of CPU time, however busy the machine is.
    let burn = "sh -c 'ulimit -S -t 1; while :; do :; done'";
    let arena = shell_words::quote(env!("CARGO_BIN_EXE_arena"));
    for keys in ["stateless: true", "sandbox: true"] {
        let room = Room::with(&format!(
            "hands: 4\nduplicate: false\nbots:\n- {{name: burner, dir: bot, run: sh bot.sh, {keys}}}\n\
             - {{name: sleeper, run: 'sleep 1; exec unruly'}}"
        ));
        room.write("bot/bot.sh", format!("ulimit -c 0; {burn}\n{arena} bot call"));
        let report = room.json("run --out run");
        assert!((0.9..1.8).contains(&cpu_seconds(&report, "burner")), "{keys}: {report:#}");
        assert!(cpu_seconds(&report, "sleeper") < 0.5, "{report:#}");
        assert_has(&room.ok("standings run"), &["\nCPU     burner ", "s, sleeper 0."]);
    }
}
