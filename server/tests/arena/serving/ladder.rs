//! Tests of a host's ladder.

use itertools::Itertools;
use rustix::process::Signal;
use serde_json::Value;

use super::SHORT_MATCHES;
use crate::common::{Room, assert_has, eventually, named};

fn by_name(standings: &[Value], name: &str) -> Value {
    named(&standings.to_vec().into(), name).clone()
}

#[test]
fn launched_and_remote_bots_play_each_repetition_of_every_pairing_on_its_own_seed() {
    let room = Room::with(&format!("{SHORT_MATCHES}rounds: 2\nbots: [builtin:fold, builtin:raise]"));
    let host = room.serve();
    let _bot = host.seat(&room.token("mine --owner ann"), "unruly --diary mine");
    host.until_logged("a match is closed", 6);

    let matches = host.matches();
    assert!(
        matches.iter().map(|played| &played.players).counts().values().eq([&2; 3])
            && matches.iter().map(|played| &played.seed).all_unique()
    );
    assert!(matches.iter().all(
        |played| played.hands == 60 && (played.legs == 1) == played.players.contains(&"mine".to_owned())
    ));
    let hash_flags =
        room.only_diary("mine").starts().iter().map(|start| format!("--hash {}", start.seed_hash)).join(" ");
    assert_eq!(room.ok(&format!("audit {hash_flags}")), "360 hands in 6 matches, 0 failed\n");
    assert_has(&room.arena("audit --hash abc").out, &["no seed here has the hash `abc`", "1 failed"]);
    assert_eq!(room.verify(""), "360 hands, 0 failed");

    let standings = host.standings();
    let fold = by_name(&standings, "fold");
    let mine = by_name(&standings, "mine");
    assert_eq!(mine["owner"], "ann");
    assert_eq!(mine["hands"], 240);
    assert_eq!(mine["opponents"], 2);
    assert_eq!(fold["matches"], 4);
    assert_eq!(standings.iter().map(|bot| bot["chips"].as_i64().unwrap()).sum::<i64>(), 0);
    assert!((fold["bb_per_100"].as_f64().unwrap() - fold["chips"].as_f64().unwrap() / 240.0).abs() < 1e-6);
    // A match is counted just after its line is logged.
    let counts_all = |metrics: &String| metrics.contains("arena_matches_total 6");
    let metrics = eventually("the count of the matches", || Some(host.get("/metrics")).filter(counts_all));
    assert_has(&metrics, &["arena_bots_connected 1"]);
    assert_has(&host.get("/healthz"), &["200 OK"]);
    host.stop();
}

#[test]
fn a_rate_does_not_follow_the_pairing_with_the_most_hands() {
    // Whoever is there plays, so `early` has many matches with one opponent and few with the other.
    let room = Room::with(&format!(
        "{SHORT_MATCHES}rounds: 6\nbots: [{{name: early, run: builtin:raise}}, builtin:fold]"
    ));
    let host = room.serve();
    host.until_logged("a match is closed", 6);
    let bots = "[{name: early, run: builtin:raise}, builtin:fold, {name: late, run: builtin:raise}]";
    room.write("arena.yaml", format!("{SHORT_MATCHES}rounds: 1\nbots: {bots}"));
    host.process.signal(Signal::HUP);
    host.until_logged("a match is closed", 8);
    let standings = host.standings();
    let rates =
        ["early", "late", "fold"].map(|name| by_name(&standings, name)["bb_per_100"].as_f64().unwrap());
    assert_eq!(rates, [37.5, 37.5, -75.0]);
}

#[test]
fn the_file_is_read_again_and_a_new_version_starts_a_new_record() {
    let file = |version| {
        format!(
            "{SHORT_MATCHES}rounds: 1\nbots: [builtin:call, {{name: mine, run: unruly, version: {version}}}, \
             {{name: broken, run: unruly, build: 'false'}}]"
        )
    };
    let room = Room::with(&file(1));
    let host = room.serve();
    let token = room.token("far");
    let first = host.seat(&token, "ARENA_VERSION=a exec unruly");
    host.until_logged("a match is closed", 3);
    host.until_logged("bot `broken` was not built", 1);

    for wrong in ["bots: [", "game: badugi"] {
        room.write("arena.yaml", wrong);
        let before = host.logged("the file is not taken").len();
        host.process.signal(Signal::HUP);
        host.until_logged("the file is not taken", before + 1);
    }
    room.write("arena.yaml", file(2));
    host.process.signal(Signal::HUP);
    host.until_logged("a match is closed", 5);
    let _second = host.seat(&token, "ARENA_VERSION=b exec unruly");
    first.finish().fails_with("another connection with this token");
    host.until_logged("a match is closed", 7);

    let standings = host.standings();
    let names = standings
        .iter()
        .map(|bot| (bot["name"].as_str().unwrap(), bot["place"].is_u64()))
        .sorted()
        .collect_vec();
    assert_eq!(names, [("call", true), ("far", true), ("far@a", false), ("mine", true), ("mine@1", false)]);
    assert_eq!(by_name(&standings, "mine")["version"], "2");
    assert_eq!(by_name(&standings, "mine@1")["hands"], 120);
}

#[test]
fn a_bot_that_comes_back_in_time_gets_its_open_turns_and_no_fault() {
    let room = Room::with(&format!("{SHORT_MATCHES}rounds: 1\nbots: [builtin:call]\nserve: {{grace: 5m}}"));
    let host = room.serve();
    let token = room.token("mine");
    host.seat(&token, "unruly --diary before --parts --sin crash --after 43").finish();
    host.until_logged("a bot has lost its stream", 1);
    let _bot = host.seat(&token, "unruly --diary after");
    host.until_logged("a match is closed", 1);

    for message in ["a bot has lost its stream", "a bot is back"] {
        assert_eq!(host.logged(message)[0]["bot"], "mine");
    }
    let before = room.only_diary("before");
    let after = room.only_diary("after");
    let lost = *before.batches().last().unwrap();
    let again = after.batches()[0];
    assert!(after.starts()[0].resumed && again.number == lost.number && lost.turns.ends_with(&again.turns));
    assert!(again.turns.iter().any(|turn| turn.id == 44));
    let mine = by_name(&host.standings(), "mine");
    assert_eq!(mine["hands"], 60);
    assert_eq!(mine["faults"], 0);
    assert_eq!(mine["forfeits"], 0);
}

#[test]
fn leaving_keeps_the_loss_and_costs_the_hands_on_the_tables_and_no_more() {
    let room =
        Room::with("hands: 1e6\ntables: 8\nsandbox: false\nbots: [builtin:raise]\nserve: {grace: 100ms}");
    let host = room.serve();
    host.seat(&room.token("mine"), "unruly --play mixed --sin crash --after 300").finish();
    host.until_logged("a match is closed", 1);

    let played = &host.matches()[0];
    let standings = host.standings();
    assert!((30..300).contains(&played.hands) && played.forfeited == [1]);
    let mine = by_name(&standings, "mine");
    assert_eq!(mine["chips"], played.chips[1]);
    assert_eq!(mine["hands"], played.hands);
    assert_eq!(mine["forfeits"], 1);
    assert!(mine["bb_per_100"].is_f64());
    assert_has(&room.ok("audit"), &["0 failed"]);
}

#[test]
fn after_a_kill_launched_bots_go_on_and_a_remote_bot_returns_by_itself_to_a_new_seed() {
    let room = Room::with(
        "hands: 5000\nrounds: 1\ntables: 16\nsandbox: false\nluck_correction: false\n\
         bots: [builtin:random, unruly --play learn]",
    );
    let host = room.serve();
    let _bot = host.seat(&room.token("far"), "exec arena bot call");
    host.until_logged("a match begins", 2);
    eventually("hands of both", || {
        (1..=2)
            .all(|number| room.arena(&format!("replay --match {number} --hand 1")).code == Some(0))
            .then_some(())
    });
    let address = host.address.clone();
    let open = host.matches().into_iter().filter(|played| !played.closed).collect_vec();
    host.process.signal(Signal::KILL);
    host.process.finish();

    let host = room.serve_at(&address);
    let done = |standings: Vec<Value>| {
        standings.iter().all(|bot| bot["hands"].as_u64() >= Some(10_000)).then_some(())
    };
    eventually("every pairing", || done(host.standings()));
    let matches = host.matches();
    assert!(open.iter().all(|was| matches[was.number as usize - 1].closed
        && matches[was.number as usize - 1].seed_hash == was.seed_hash));
    assert!(
        matches.iter().filter(|played| played.legs == 2).map(|played| played.hands).eq([5000])
            && matches.iter().all(|played| played.forfeited.is_empty())
    );
    assert_has(&room.ok("audit"), &["0 failed"]);
    assert!(!host.stop().contains("differently"));
}

#[test]
fn a_duplicate_match_that_is_killed_in_either_leg_ends_with_all_its_hands() {
    // Hand 1 is the first of leg 1, and hand 2 the first of leg 2.
    for hand in [1, 2] {
        let room = Room::with(
            "hands: 8000\nrounds: 1\ntables: 4\nsandbox: false\nluck_correction: false\n\
             bots: [builtin:call, builtin:random]",
        );
        let host = room.serve();
        eventually("the leg's first hands", || {
            (room.arena(&format!("replay --match 1 --hand {hand}")).code == Some(0)).then_some(())
        });
        host.process.signal(Signal::KILL);
        host.process.finish();

        let host = room.serve();
        let hands = eventually("the match's end", || {
            host.matches().first().filter(|played| played.closed).map(|played| played.hands)
        });
        assert_eq!(hands, 8_000, "killed after hand {hand}");
        assert_has(&room.ok("audit"), &["0 failed"]);
    }
}

#[test]
fn one_owners_bots_never_share_a_table_of_three() {
    let bots = "[{name: a, run: builtin:call, owner: ann}, builtin:fold, builtin:raise]";
    let room = Room::with(&format!("{SHORT_MATCHES}rounds: 1\ngame: {{seats: 3}}\nbots: {bots}"));
    let host = room.serve();
    let _bot = host.seat(&room.token("b --owner ann"), "unruly");
    host.until_logged("a match is closed", 2);
    assert_eq!(
        host.matches().iter().map(|played| played.players.join(" ")).sorted().collect_vec(),
        ["a fold raise", "fold raise b"]
    );

    room.write(
        "arena.yaml",
        format!(
            "{SHORT_MATCHES}rounds: 1\ngame: {{seats: 3}}\nbots: {bots}\nserve: {{owners_share_tables: true}}"
        ),
    );
    host.process.signal(Signal::HUP);
    host.until_logged("a match is closed", 3);
    assert!(["a", "b"].iter().all(|&name| host.matches()[2].players.contains(&name.to_owned())));
}

#[test]
fn launched_bots_are_sandboxed_unless_the_file_says_otherwise_and_a_broken_one_stops_nobody() {
    let peek = "sh -c 'test ! -e ../runs/served/run.sqlite && exec ./unruly'";
    let room = Room::with(&format!(
        "hands: 20\nrounds: 1\nbots: [builtin:call, {{name: mine, dir: mine, run: {peek}}}, \
         {{name: dead, dir: dead, run: 'false'}}]"
    ));
    room.shell("mkdir mine dead && cp \"$(command -v unruly)\" mine").finish().ok();
    let host = room.serve();
    eventually("the working bots' match", || {
        host.matches().iter().any(|played| played.hands == 20).then_some(())
    });
    assert_has(
        host.until_logged("a match was cut short", 1)[0]["message"].as_str().unwrap(),
        &["`dead` did not start"],
    );
    assert_eq!(by_name(&host.standings(), "mine")["hands"], 20);
}

#[test]
fn a_backup_taken_in_play_is_complete_and_can_be_served() {
    let room = Room::with(&format!("{SHORT_MATCHES}bots: [builtin:random, builtin:call]"));
    let host = room.serve();
    let token = room.token("mine");
    host.until_logged("a match is closed", 2);
    room.arena("serve --listen 0").fails(2, &["another arena is writing"]);
    room.ok("backup --out copy");
    room.arena("backup --out copy").fails(2, &["never overwritten"]);
    host.stop();
    assert_has(&room.ok("audit copy"), &["0 failed"]);

    room.shell("rm -r runs/served && mv copy runs/served").finish().ok();
    let host = room.serve();
    let _bot = host.seat(&token, "unruly");
    host.until_logged("a bot has come", 1);
    assert!(by_name(&host.standings(), "call")["matches"].as_u64() >= Some(2));
}

#[test]
fn the_audit_finds_a_changed_seed_hand_total_or_result() {
    let room = Room::with(&format!("{SHORT_MATCHES}rounds: 2\nbots: [builtin:random, builtin:call]"));
    let host = room.serve();
    host.until_logged("a match is closed", 2);
    host.stop();
    for (nth, (change, found)) in [
        ("UPDATE seeds SET hash = 'abc' WHERE match = 1", "does not have the hash"),
        ("UPDATE seeds SET seed = 'abc' WHERE match = 1", "does not follow from the run's seed"),
        (
            "UPDATE blocks SET records = (SELECT records FROM blocks WHERE match = 2 AND leg = 1) \
             WHERE match = 1",
            "does not follow",
        ),
        ("UPDATE totals SET chips = chips + 1 WHERE match = 1", "its totals"),
        (
            "UPDATE results SET result = (SELECT result FROM results WHERE match = 2) WHERE match = 1",
            "its result in the standings",
        ),
    ]
    .into_iter()
    .enumerate()
    {
        room.ok(&format!("backup --out {nth}"));
        rusqlite::Connection::open(room.path(format!("{nth}/run.sqlite")))
            .unwrap()
            .execute(change, [])
            .unwrap();
        let audit = room.arena(&format!("audit {nth}"));
        assert!(audit.code == Some(1) && !audit.out.contains("match 2:"), "{change}\n{}", audit.out);
        assert_has(&audit.out, &["match 1: ", found]);
    }
}
