//! With `on_crash: restart` a bot that crashes gives up the hands in play, and is started again.

use itertools::Itertools;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::common::{Room, SHORT_CLOCK, assert_has, list, named};

const ONE_LEG: &str = "--on-crash restart --no-duplicate --seed 1";

#[track_caller]
fn passes_audit_and_replay(room: &Room, dir: &str, bot: &str, name: &str) {
    assert_has(&room.ok(&format!("audit {dir}")), &[", 0 failed"]);
    let replay = room.json(&format!("replay {dir} --bot '{bot}' --as {name}"));
    assert!(replay["differing"] == 0 && replay["decisions"].as_u64() > Some(0), "{replay:#}");
}

#[test]
fn a_bot_that_crashes_once_plays_on_and_every_report_says_so() {
    let room = Room::new();
    let bot = "'unruly --diary seen --sin crash --after 30 --once crashed'";
    let report = room.json(&format!("match {bot} builtin:call --hands 1500 {ONE_LEG} --out run"));
    let [restart] = list(&report["restarts"]) else { panic!("{report:#}") };
    assert_eq!((&restart["name"], &restart["code"]), (&json!("unruly"), &json!("disconnected")));
    assert_eq!((&restart["exit"], &restart["hands_given_up"]), (&json!("exited with status 3"), &json!(10)));
    assert_has(restart["output"].as_str().unwrap(), &["out of cheese"]);
    let own = named(&report["bots"], "unruly");
    assert_eq!(
        (&own["restarts"], &own["forfeited"], &own["hands"]),
        (&json!(1), &json!(false), &json!(1500))
    );
    assert_eq!(report["forfeits"], json!([]));

    let [old, new] = &room.diaries("seen")[..] else { panic!("two processes") };
    assert!(!old.starts()[0].resumed && new.starts()[0].resumed && new.ends().len() == 1);
    assert_eq!(new.noted("scratch"), ["0"]);
    let last_seen = old.turns().iter().map(|turn| turn.hand).max().unwrap();
    assert!(new.turns().iter().all(|turn| turn.hand > last_seen));
    assert!(new.results().iter().map(|result| result.hand).sorted().eq(last_seen + 1..=1500));
    assert_eq!(room.files("run/logs/1-unruly"), ["match-1-leg-1.log", "match-1-leg-1.restart-1.log"]);

    assert_has(
        &room.ok("standings run"),
        &["1 restart", "unruly crashed and was restarted 1 time", "10 hands in play", "| out of cheese"],
    );
    assert_has(&room.ok(&format!("replay run --hand {}", restart["hand"])), &["the referee played for it"]);
    assert_eq!(room.verify("run"), "1500 hands, 0 failed");
    let (_view, pages) = room.pages("view run");
    pages.settle();
    assert_has(&pages.ok("/"), &["1 restart", "restarted in leg 1", "exited with status 3"]);
    assert_eq!(pages.json("matches/1")["restarts"], report["restarts"]);
}

#[test]
fn a_crash_on_bad_cards_scores_exactly_as_a_fold_does() {
    let room = Room::new();
    let play = |sin: &str| {
        let flags = "--on-crash restart --max-restarts 40 --hands 30 --seed 3";
        room.json(&format!("match 'unruly --sin {sin}' builtin:raise {flags}"))
    };
    let crashing = play("crash-on-bad-cards");
    let folding = play("fold-on-bad-cards");
    assert!(crashing["bots"][0]["restarts"].as_u64() > Some(10));
    assert_eq!(crashing["digest"], folding["digest"]);
    for figure in ["chips", "bb_per_100", "ci95", "all_in_bb_per_100"] {
        assert_eq!(crashing["bots"][0][figure], folding["bots"][0][figure]);
    }
}

#[test]
fn a_bot_that_always_crashes_uses_up_its_restarts_and_forfeits_however_many_tables_it_asks_for() {
    let room =
        Room::with("on_crash: restart\nhands: 200\nbots: [unruly --sin crash, builtin:fold, builtin:raise]");
    let report = room.json("run --out run");
    let last = list(&report["standings"]).last().unwrap();
    assert_eq!(
        (&last["name"], &last["forfeited"], &last["restarts"]),
        (&json!("unruly"), &json!(true), &json!(12))
    );
    assert_has(report["forfeits"][0]["detail"].as_str().unwrap(), &["it had had its 3 restarts"]);
    assert_has(&room.ok("audit run"), &[", 0 failed"]);
}

#[test]
fn a_bot_that_hangs_is_restarted_with_no_new_time_bank() {
    let room = Room::new();
    let bot = "'unruly --diary seen --sin hang --after 2 --once hung'";
    let clock = SHORT_CLOCK.replace("--time-bank 0s", "--time-bank 200ms");
    let report = room.json(&format!("match {bot} builtin:call --hands 10 {ONE_LEG} {clock}"));
    assert_eq!((&report["restarts"][0]["code"], &report["forfeits"]), (&json!("unresponsive"), &json!([])));
    let [old, new] = &room.diaries("seen")[..] else { panic!("two processes") };
    assert_has(old.noted("end")[0], &["will be started again", "3 times in a row"]);
    assert_eq!([old, new].map(|process| process.starts()[0].clock.unwrap().time_bank_ms), [200, 0]);
}

#[test]
fn a_flood_or_strict_play_gets_no_restart() {
    let room = Room::new();
    let report = room.json(&format!("match 'unruly --sin flood' builtin:call --hands 10 {ONE_LEG}"));
    assert_eq!((&report["forfeits"][0]["code"], &report["restarts"]), (&json!("flooding"), &json!([])));
    room.arena(&format!(
        "match 'unruly --diary seen --sin crash' builtin:call --hands 10 {ONE_LEG} --strict"
    ))
    .fails(1, &["strict play has stopped", "exited with status 3"]);
    room.only_diary("seen");
}

#[test]
fn a_restart_that_fails_is_a_forfeit() {
    for (second_start, cause) in [("exit 7", "exited with status 7"), ("exec unruly --tables 1", "10 tables")]
    {
        let room = Room::new();
        room.write("bot.sh", format!("mkdir \"$TMPDIR/began\" || {second_start}\nexec unruly --sin crash"));
        let report = room.json(&format!("match 'sh bot.sh' builtin:call --hands 1500 {ONE_LEG} --out run"));
        let [forfeit] = list(&report["forfeits"]) else { panic!("{report:#}") };
        assert_has(forfeit["detail"].as_str().unwrap(), &["could not be started again", cause]);
        assert_eq!((&forfeit["exit"], &report["restarts"]), (&json!("exited with status 3"), &json!([])));
        assert_has(&room.ok("audit run"), &["1,500 hands in 1 match, 0 failed"]);
    }
}

#[test]
fn ring_games_tournaments_and_ladders_go_on_after_restarts_and_replay_with_them() {
    // The bot learns, and crashes after so many turns, so a replay must restart it where the run did.
    let bot = "unruly --play learn --sin crash --after 60";
    for format in ["format: ring\nhands: 150", "format: tournament\nrepeat: 20", "hands: 200"] {
        let room = Room::with(&format!(
            "{format}\nseed: 1\non_crash: restart\nmax_restarts: 9\nbots: [{bot}, builtin:call, builtin:random]"
        ));
        let report = room.json("run --out run");
        let own = named(&report["standings"], "unruly");
        assert!(own["restarts"].as_u64() > Some(0) && own["forfeited"] == false, "{report:#}");
        assert_has(&room.ok("standings run"), &["unruly crashed and was restarted"]);
        passes_audit_and_replay(&room, "run", bot, "unruly");
    }
}

#[test]
fn the_hand_of_a_crash_can_be_sent_to_the_bot_again() {
    let room = Room::new();
    let bot = "'unruly --sin crash-on-bad-cards'";
    let report = room.json(&format!("match {bot} builtin:raise --hands 4 {ONE_LEG} --max-restarts 9"));
    let hand = &report["restarts"][1]["hand"];
    let replay = room.arena(&format!("replay --hand {hand} --bot {bot} --as unruly"));
    assert_has(&(replay.out + &replay.err), &[&format!("out of cheese in hand {hand}")]);
}

#[test]
fn a_test_goes_on_after_a_restart() {
    let flags = "--on-crash restart --seed 1 --max-hands 500 --json";
    let outcome = Room::new()
        .arena(&format!("test 'unruly --sin crash --after 9 --once crashed' builtin:call {flags}"));
    let report: Value = serde_json::from_str(&outcome.out).unwrap();
    assert_eq!((&report["verdict"], &report["hands"]), (&json!("undecided"), &json!(500)));
    assert_eq!((&report["bots"][0]["restarts"], list(&report["restarts"]).len()), (&json!(1), 1));
}

#[test]
fn shards_restart_their_bots_as_one_machine_does() {
    let room = Room::with(
        "on_crash: restart\nseed: 1\nhands: 120\nbots: [unruly --play learn --sin crash --after 150, builtin:call]",
    );
    let shards = [1, 2].map(|shard| room.start(&format!("run --shard {shard}/2 --out s/{shard}")));
    let alone = room.json("run");
    for shard in shards {
        shard.finish().ok();
    }
    let merged = room.json("merge s --out merged");
    assert!(!list(&merged["restarts"]).is_empty());
    assert_eq!((&merged["digest"], &merged["restarts"]), (&alone["digest"], &alone["restarts"]));
    assert_has(&room.ok("audit merged"), &[", 0 failed"]);
}

#[test]
fn a_host_restarts_its_launched_bots() {
    let room =
        Room::with("on_crash: restart\nhands: 60\nbots: [unruly --sin crash --after 80, builtin:call]");
    let host = room.serve();
    host.until_logged("a match is closed", 1);
    let standings = Value::from(host.standings());
    let own = named(&standings, "unruly");
    assert_eq!((&own["restarts"], &own["forfeits"], &own["hands"]), (&json!(2), &json!(0), &json!(60)));
    // What a bot printed is not for the public.
    assert!(!host.get("/api/matches/1").contains("out of cheese"));
    host.stop();
    assert_has(&room.ok("standings runs/served"), &["restarts"]);
    assert_has(&room.ok("audit runs/served"), &[", 0 failed"]);
    room.write("arena.yaml", "hands: 60\nbots: [builtin:call]");
    room.arena("serve --listen 0").fails(2, &["another `on_crash`"]);
}

#[test]
fn a_run_that_is_stopped_keeps_its_restarts_and_its_terms() {
    // Each process of the first bot crashes after 900 turns. The second bot holds the run up once, after a restart.
    let bots = "'unruly --play learn --sin crash --after 900' 'unruly --diary other --sin wait --after 1500'";
    let command = format!("match {bots} --hands 1200 {ONE_LEG} --decision-time off");
    for signal in [Signal::INT, Signal::TERM] {
        let room = Room::new();
        let running = room.start(&format!("{command} --out cut"));
        room.until_waiting("other");
        running.signal(signal);
        running.finish().fails(1, &["interrupted"]);
        room.write("other/go", "");
        assert_has(&room.ok("audit cut"), &[", 0 failed"]);

        room.arena(&format!("{} --out cut", command.replace("restart", "forfeit")))
            .fails(2, &["another `on_crash`"]);
        room.arena(&format!("{command} --max-restarts 9 --out cut")).fails(2, &["another `max_restarts`"]);
        let resumed = room.json(&format!("{command} --out cut"));
        let unbroken = room.json(&command);
        assert_eq!(list(&unbroken["restarts"]).len(), 3);
        for field in ["digest", "bots", "restarts", "forfeits"] {
            assert_eq!(resumed[field], unbroken[field], "{field}");
        }
        assert_has(&room.ok("audit cut"), &[", 0 failed"]);
    }
}
