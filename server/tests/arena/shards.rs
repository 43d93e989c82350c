//! A run that is played in shards and merged is the run of one machine. `.ci/slurm` tests `--slurm` on a real Slurm.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::common::{Room, assert_has, eventually, list, named, results_of};

const LEARNER: &str = "{name: mine, run: unruly --play learn --tables 16}";
const SEEDED: &str = "seed: 1\nluck_correction: false";

/// Plays all the shards at once, into `s/1` and so on.
fn play_shards(room: &Room, count: u32) {
    let start = |shard| room.start(&format!("run --shard {shard}/{count} --out s/{shard}"));
    for shard in (1..=count).map(start).collect::<Vec<_>>() {
        shard.finish().ok();
    }
}

/// Returns the number that a query finds in the store in `dir`, or 0 if it fails.
fn number_in(room: &Room, dir: &str, sql: &str) -> u64 {
    let flags = rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY;
    let db = rusqlite::Connection::open_with_flags(room.path(dir).join("run.sqlite"), flags);
    db.and_then(|db| db.query_row(sql, [], |row| row.get(0))).unwrap_or(0)
}

/// Returns the name and checksum of each file under `dir`.
fn checksums(room: &Room, dir: &str) -> String {
    room.shell(&format!("cd {dir} && find . -type f -exec cksum {{}} + | sort")).finish().ok()
}

/// Checks that the shards in `s` merge into the run that one machine plays, and returns its report.
#[track_caller]
fn merges_as_on_one_machine(room: &Room) -> Value {
    let merged = results_of(room.json("merge s --out merged"));
    assert_eq!(merged, results_of(room.json("run --out alone")));
    let timed = |dir| number_in(room, dir, "SELECT sum(decisions) FROM times");
    assert!(timed("merged") > 0 && timed("merged") == timed("alone"));
    assert_has(&room.ok("audit merged"), &["0 failed"]);
    merged
}

#[test]
fn legs_of_stateless_bots_are_cut_and_the_merged_ladder_grows() {
    let faulty = "{name: mine, run: 'unruly --mix 1,5,2,1', stateless: true}";
    let room = Room::with(&format!("seed: 1\nhands: 5000\nbots: [builtin:random, {faulty}]"));
    let plan = room.json("plan --shards 5");
    assert!(list(&plan["shards"]).iter().any(|shard| shard["legs"][0]["skip"] == 1024), "{plan:#}");
    play_shards(&room, 5);
    let merged = merges_as_on_one_machine(&room);
    assert!(named(&merged["standings"], "mine")["faults"].as_u64() > Some(100));
    let first_fault = |dir| number_in(&room, dir, "SELECT sum(hand) FROM faults");
    assert_eq!(first_fault("merged"), first_fault("alone"));
    assert_eq!(room.verify("merged"), "5000 hands, 0 failed");

    let grown = room.arena("run --rounds 2 --out merged --json");
    assert_has(&grown.err, &["keeping 1 match"]);
    assert_eq!(grown.json()["digest"], room.json("run --rounds 2 --out alone")["digest"]);
}

#[test]
fn other_legs_stay_whole_with_their_forfeits_and_logs() {
    let bots = format!("[builtin:random, {LEARNER}, 'unruly --sin crash --after 700 --tables 4']");
    let room = Room::with(&format!("{SEEDED}\nhands: 2200\nbots: {bots}"));
    assert_has(&room.arena("plan --shards 7").err, &["only 6 shards", "`stateless`"]);
    play_shards(&room, 7);
    assert_eq!(list(&merges_as_on_one_machine(&room)["forfeits"]).len(), 4);
    assert_has(&checksums(&room, "merged/logs"), &["2-mine/match-3-leg-2.log"]);
    assert_eq!(checksums(&room, "merged/logs"), checksums(&room, "alone/logs"));
}

#[test]
fn persistent_bots_ring_games_and_linked_tournaments_stay_in_one_shard() {
    let persistent = LEARNER.replace('}', ", persistent: true}");
    let events =
        "[{name: satellite, tickets: {to: main, count: 2}}, {name: side}, {name: main, bots: [call]}]";
    for (format, bot, most, why) in [
        ("hands: 300\nrounds: 2".to_owned(), &*persistent, "13 shards", "persistent bot"),
        ("format: ring\nhands: 200".to_owned(), LEARNER, "1 shard", "ring game"),
        (format!("format: tournament\nrepeat: 3\nevents: {events}"), LEARNER, "2 shards", "tickets"),
    ] {
        let room = Room::with(&format!(
            "{SEEDED}\n{format}\nbots: [{bot}, builtin:call, {{run: builtin:random, copies: 2}}]"
        ));
        assert_has(&room.arena("plan").err, &[most, why]);
        play_shards(&room, 3);
        merges_as_on_one_machine(&room);
    }
}

#[test]
fn a_shard_goes_on_and_a_bot_that_was_killed_with_it_has_not_forfeited() {
    let bot = "{run: unruly --play mixed --diary d --sin wait --after 3000 --tables 16, stateless: true}";
    let room = Room::with(&format!(
        "{SEEDED}\nhands: 6000\nduplicate: false\ndecision_time: off\nbots: [builtin:call, {bot}]"
    ));
    let shard = room.start("run --shard 2/2 --out s/2");
    room.until_waiting("d");
    eventually("stored hands", || (number_in(&room, "s/2", "SELECT count(*) FROM blocks") > 0).then_some(()));
    assert!(!room.files("s/2").iter().any(|name| name.ends_with("-wal")));
    room.arena("run --shard 2/2 --out s/2").fails(2, &["another arena is writing"]);

    // A batch system's signal may reach the bot first.
    let pid = room.files("d")[0].split('.').next().unwrap().parse().unwrap();
    kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).unwrap();
    eventually("the bot's end", || rustix::process::test_kill_process(Pid::from_raw(pid)?).err());
    shard.signal(Signal::TERM);
    shard.finish().fails(1, &["interrupted", "--shard 2/2 --out s/2"]);
    room.arena("merge s --out merged")
        .fails(2, &["s/2: shard 2 of 2 is unfinished", "shard 1 of 2 is missing"]);

    room.write("d/go", "");
    play_shards(&room, 2);
    let merged = room.json("merge s --out merged");
    assert_eq!(merged["standings"], room.json("run")["standings"]);
    assert_has(&room.ok("audit merged"), &["6,000 hands", "0 failed"]);
}

#[test]
fn a_forfeit_in_a_leg_that_was_cut_counts_and_is_warned_of() {
    let bot = "{name: mine, run: unruly --sin crash --after 50, stateless: true}";
    let room = Room::with(&format!("{SEEDED}\nhands: 2048\nduplicate: false\nbots: [builtin:call, {bot}]"));
    play_shards(&room, 2);
    let merged = room.arena("merge s --out merged --json");
    assert_has(&merged.err, &["`mine` forfeited leg 1 of match 1"]);
    assert_eq!(merged.json()["forfeits"], room.json("run")["forfeits"]);
    assert_has(&room.ok("audit merged"), &["0 failed"]);
}

#[test]
fn a_plan_fixes_the_seed_and_builds_once() {
    let bot = "{name: mine, run: unruly, build: sh -c 'echo built >>builds; echo 1 >model', files: [model]}";
    let room = Room::with(&format!("hands: 50\nbots: [builtin:random, {bot}]"));
    room.arena("run --shard 1/2").fails(2, &["no `seed`", "arena plan --out"]);
    let plan = room.json("plan --tables 7 --out \"it's here\"");
    for command in list(&plan["shards"]).iter().map(|shard| &shard["command"]).chain([&plan["merge"]]) {
        room.shell(command.as_str().unwrap()).finish().ok();
    }
    assert_eq!(fs::read_to_string(room.path("builds")).unwrap(), "built\n");
    let merged = room.json("merge \"it's here\"/* --out again");
    let alone = room.shell(&format!("{} --json", merged["command"].as_str().unwrap())).finish().json();
    assert_eq!(alone["digest"], merged["digest"]);
    assert_eq!(alone["matches"][0]["tables"], 7);

    let shard = "run --shard 1/2 --plan \"it's here\"";
    room.arena(shard).fails(2, &["the plan there has another `tables`"]);
    room.write("model", "2");
    room.arena(&format!("{shard} --tables 7")).fails(2, &["another version of the bot `mine`"]);
}

#[test]
fn a_plans_commands_keep_a_value_that_looks_like_a_flag() {
    let plan =
        Room::with("bots: [builtin:random, builtin:call]").json("plan --seed --json --shards=2 --resume");
    assert_has(plan["shards"][0]["command"].as_str().unwrap(), &[" run --seed --json --shard 1/2 --out"]);
}

#[test]
fn without_a_plan_shards_build_in_turn() {
    let bot = "{run: unruly, build: sh -c 'mkdir busy && sleep 0.2 && rmdir busy'}";
    play_shards(&Room::with(&format!("{SEEDED}\nhands: 10\nbots: [builtin:random, {bot}]")), 3);
}

#[test]
fn merge_names_all_that_is_wrong_and_changes_nothing() {
    let settings = |version| {
        format!(
            "{SEEDED}\nhands: 40\nbots: [builtin:random, builtin:call, {{run: builtin:fold, version: {version}}}]"
        )
    };
    let room = Room::with(&settings(1));
    play_shards(&room, 4);
    room.write("new.yaml", settings(2));
    for (flags, what) in [
        ("--shard 1/4 --seed 2", "another `seed`"),
        ("--shard 1/4 --hands 42", "another `hands`"),
        ("--shard 1/5", "another number of shards, 5"),
        ("--shard 1/4 new.yaml", "another version of the bot `fold`"),
    ] {
        room.ok(&format!("run {flags} --out odd"));
        room.arena("merge odd s --out merged").fails(2, &["odd: it is of another plan than s/1", what]);
        room.arena("run --shard 1/4 --out odd").fails(2, &[what, "never overwritten"]);
        fs::remove_dir_all(room.path("odd")).unwrap();
    }

    room.shell("cp -r s copy && truncate -s 5000 copy/2/run.sqlite && echo { >copy/3/arena-shard.json")
        .finish()
        .ok();
    let mut bytes = fs::read(room.path("copy/1/run.sqlite")).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    room.write("copy/1/run.sqlite", bytes);
    let before = [checksums(&room, "s"), checksums(&room, "copy")];
    room.arena("merge copy/1 copy/2 copy/3 --out merged").fails(
        2,
        &[
            "copy/1: shard 1 of 4 is damaged",
            "copy/2: shard 2 of 4 is damaged",
            "copy/3: its",
            "shards 3-4 of 4 are missing",
        ],
    );
    room.arena("run --shard 1/4 --out copy/1").fails(2, &["damaged; delete it"]);
    room.arena("merge s --out s/1/merged").fails(2, &["never changed"]);
    room.arena("merge tmp --out merged").fails(2, &["tmp: there is no shard here"]);
    assert!(!room.path("merged").exists());

    let twice = room.json("merge copy s s/1 ./s/2/ --out merged");
    assert_eq!(twice["hands"], 120);
    assert_eq!(twice["digest"], room.json("run")["digest"]);
    room.arena("merge s --out merged").fails(2, &["never overwritten"]);
    room.arena("merge merged --out other").fails(2, &["no shard"]);
    room.ok("run --shard 1/4 --out s/1");
    assert_eq!([checksums(&room, "s"), checksums(&room, "copy")], before);
}

#[test]
fn neither_a_shard_nor_half_a_merge_passes_for_a_run() {
    let room = Room::with(&format!("{SEEDED}\nhands: 20\nbots: [builtin:random, unruly]"));
    play_shards(&room, 2);
    room.write("bare/run.sqlite", fs::read(room.path("s/1/run.sqlite")).unwrap());
    for command in ["stats", "replay --hand 1", "view", "audit", "export", "run --out"] {
        for dir in ["s/1", "bare"] {
            room.arena(&format!("{command} {dir}")).fails(2, &["only one shard", "arena merge"]);
        }
    }
    room.arena("run --shard 2/2 --out s/1").fails(2, &["holds shard 1"]);

    // The logs come last, and this is in their way.
    room.write("merged/logs", "");
    room.arena("merge s --out merged").fails(1, &["cannot merge into merged"]);
    room.arena("stats merged").fails(2, &["there is no run.sqlite"]);
    fs::rename(room.path("merged/logs"), room.path("merged/merging.part")).unwrap();
    merges_as_on_one_machine(&room);
}

#[test]
fn wrong_commands_are_refused() {
    let room = Room::with("seed: 1\nbots: [builtin:random, builtin:call]");
    for shard in ["0/2", "3/2", "2", "a/b", "1/0", "1/10001", "1/99999999999"] {
        room.arena(&format!("run --shard {shard}")).fails(2, &["I from 1 to N"]);
    }
    for flags in ["--shards 2", "--plan s", "--slurm --shard 1/2", "--slurm --shards 0", "-- --time=1"] {
        room.arena(&format!("run {flags}")).fails(2, &["--help"]);
    }
    room.arena("run --shard 1/2 --plan tmp").fails(2, &["there is no plan here"]);
    let no_slurm = format!("PATH=tmp {} run --slurm", shell_words::quote(env!("CARGO_BIN_EXE_arena")));
    room.shell(&no_slurm).finish().fails(2, &["there is no `sbatch`"]);
    room.write("arena.yaml", "seed: 1\nbots: [builtin:random, remote]");
    room.arena("plan").fails(2, &["arena.yaml:2", "is remote"]);
    assert_eq!(room.files(""), ["arena.yaml", "tmp"]);
}
