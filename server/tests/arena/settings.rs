//! Each key changes what is played and is stored, however the file was typed or saved.

use std::os::unix::fs::symlink;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{Room, assert_has, list, unruly};

const BOTS: &str = "bots:\n  - name: a\n    run: builtin:random\n  - name: b\n    run: builtin:call\n";

fn stored(room: &Room, dir: &str) -> Value {
    let db = rusqlite::Connection::open(room.path(dir).join("run.sqlite")).unwrap();
    serde_json::from_str(
        &db.query_row("SELECT settings FROM run", [], |row| row.get::<_, String>(0)).unwrap(),
    )
    .unwrap()
}

#[test]
fn every_key_of_a_game_changes_the_hands() {
    let room = Room::new();
    let digest = |keys: &str| {
        let game = format!("--game '{{{keys}}}' --hands 150 --seed 1 --no-duplicate");
        room.json(&format!("match builtin:random builtin:random builtin:call {game}"))["digest"].clone()
    };
    let houses = [
        "",
        "preset: lowball",
        "preset: lowball, draws: [2]",
        "stack: 900",
        "blinds: [25, 100]",
        "straddle: 200",
        "ante: 10",
        "big_blind_ante: 10",
        "betting: fixed-limit",
        "betting: fixed-limit, cap: 2",
        "betting: fixed-limit, muck: true",
    ];
    assert_eq!(houses.map(digest).iter().duplicates().count(), 0);
}

#[test]
fn quads_scoop_changes_who_wins() {
    // In this deal the second seat is dealt four of a kind.
    let results = [false, true].map(|scoop| {
        let room = Room::new();
        let game = format!("--game '{{preset: kkamkkami-1, quads_scoop: {scoop}}}' --seed 5648");
        room.ok(&format!("match 'unruly --declare 2' 'unruly --declare 2' --hands 1 --no-duplicate {game}"));
        room.ok("replay --hand 1")
    });
    assert_has(&results[0], &["unruly wins 200"]);
    assert_has(&results[1], &["unruly-2 wins 200 for the scoop"]);
}

#[test]
fn every_key_is_stored_and_those_in_force_are_shown() {
    let room = Room::with(
        "game: {preset: kkamkkami-3, seats: 3, stack: 5000, blinds: [10, 20], straddle: 40, ante: 5,
  betting: fixed-limit, cap: 3, draws: [2, 1], quads_scoop: true, muck: true}
hands: 9
seed: 42
tables: 3
duplicate: false
decision_time: 7s
time_bank: 90s
max_batch: 5
max_matches: 8
bots:
- {name: a, run: [unruly, --play, mixed], dir: tmp, stateless: true, max_instances: 2, startup_time: 2m}
- {name: b, run: unruly, persistent: true, startup_time: off}
- builtin:call",
    );
    let summary = room.ok("run --out run");
    let game = "fixed-limit, cap 3, draws 2-1, 3 seats, blinds 10/20, straddle 40, ante 5, stacks 5,000, quads scoop";
    assert_has(
        &summary,
        &[game, "9 hands, without duplicate, at 3 tables, 7s a decision with a bank of 1m 30s"],
    );
    let stored = stored(&room, "run");
    for (pointer, value) in [
        ("/game/preset", json!("kkamkkami-3")),
        ("/game/seats", json!(3)),
        ("/game/stack", json!(5000)),
        ("/game/blinds", json!([10, 20])),
        ("/game/straddle", json!(40)),
        ("/game/ante", json!(5)),
        ("/game/big_blind_ante", json!(0)),
        ("/game/betting", json!("fixed-limit")),
        ("/game/cap", json!(3)),
        ("/game/draws", json!([2, 1])),
        ("/game/quads_scoop", json!(true)),
        ("/game/muck", json!(true)),
        ("/hands", json!(9)),
        ("/seed", json!("42")),
        ("/tables", json!(3)),
        ("/duplicate", json!(false)),
        ("/clock", json!({"decision_time": "7s", "time_bank": "1m 30s", "max_batch": 5})),
        ("/max_matches", json!(8)),
        ("/bots/0/name", json!("a")),
        ("/bots/0/run", json!({"program": ["unruly", "--play", "mixed"]})),
        ("/bots/0/dir", json!(room.path("tmp"))),
        ("/bots/0/stateless", json!(true)),
        ("/bots/0/max_instances", json!(2)),
        ("/bots/0/startup_time", json!("2m")),
        ("/bots/1/persistent", json!(true)),
        ("/bots/1/startup_time", Value::Null),
    ] {
        assert_eq!(stored.pointer(pointer), Some(&value), "{pointer}");
    }
}

#[test]
fn flags_take_the_place_of_keys() {
    let room =
        Room::with(&format!("Hands: 50\nseed: 1\ntables: 9\nduplicate: true\ndecision-time: 3s\n{BOTS}"));
    room.ok("run --hands 4 --seed 2 --tables 2 --no-duplicate --decision-time off --time-bank 1s --out run");
    let stored = stored(&room, "run");
    assert_eq!(
        json!(["hands", "seed", "tables", "duplicate"].map(|key| &stored[key])),
        json!([4, "2", 2, false])
    );
    assert_eq!(stored["clock"]["decision_time"], Value::Null);
}

#[test]
fn a_mistake_in_a_key_that_is_not_used_stops_nothing() {
    let room = Room::with(&format!("hands: many\nserve: {{grcae: 1s}}\n{BOTS}"));
    room.ok("run --hands 4");
    room.arena("serve --listen 0").fails(2, &["arena.yaml:2", "did you mean `grace`?"]);
}

#[test]
fn a_map_takes_the_merged_keys_that_it_does_not_set_in_any_spelling() {
    let room = Room::with(
        "hands: 2
bots:
- &first {name: a, run: builtin:call, Startup-Time: 5s, max_instances: 1,000}
- {<<: *first, NAME: b, startup_time: 7s}",
    );
    room.ok("run --out run");
    let second = &stored(&room, "run")["bots"][1];
    assert_eq!(
        json!(["name", "startup_time", "max_instances"].map(|key| &second[key])),
        json!(["b", "7s", 1000])
    );
}

#[test]
fn a_match_has_the_fewest_tables_that_anyone_asks_for() {
    for (bot, setting, tables) in [(0, 8, 1), (3, 8, 3), (1024, 8, 8)] {
        let room = Room::new();
        let bots = format!("'unruly --diary seen' 'unruly --tables {bot}'");
        assert_eq!(
            room.json(&format!("match {bots} --hands 40 --tables {setting} --no-duplicate"))["tables"],
            tables
        );
        assert_eq!(room.only_diary("seen").turns().iter().map(|turn| turn.table).unique().count(), tables);
    }
}

#[test]
fn a_large_field_plays_a_sample_with_every_bot_equally_often_in_each_seat() {
    for (most, matches) in [(100, 35), (14, 14)] {
        let bots = ["builtin:call"; 7].join(", ");
        let room = Room::with(&format!("game: {{seats: 3}}\nhands: 3\nmax_matches: {most}\nbots: [{bots}]"));
        let report = room.json("run");
        assert_eq!(list(&report["matches"]).len(), matches);
        let places =
            room.hands(&report).into_iter().flat_map(|hand| hand.players.into_iter().enumerate()).counts();
        assert!(places.len() == 21 && places.values().all_equal());
    }
}

#[test]
fn the_ladder_that_ships_runs_on_built_in_bots() {
    let room = Room::with(include_str!("../../../arena.yaml"));
    let summary = room.ok("run --hands 20");
    assert_has(&summary, &["21 matches", "bb/100", "95% interval", "Each row's bb/100 against each column"]);
    assert!(!summary.contains("Faults"), "{summary}");
}

#[test]
fn a_file_reads_the_same_however_it_was_typed_or_saved() {
    let clean = format!(
        "game:\n  preset: holdem\n  blinds: [500, 1000]\n  stack: 10000\nhands: 1000\nseed: 42\n{BOTS}"
    );
    let room = Room::with(&clean);
    let digest = room.json("run")["digest"].clone();
    let game = |line: &str| format!("game: {line}\n{}", &clean[clean.find("hands").unwrap()..]).into_bytes();
    for text in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("---\n# mine\n\n{}...\n", clean.replace('\n', "  \n")).into_bytes(),
        clean.replace("holdem", "Holdem").replace("builtin:call", "Builtin:Call").into_bytes(),
        clean
            .replace("42", "\"42\"")
            .replace("hands: 1000", "hands: 1,000")
            .replace("10000", "10,000")
            .into_bytes(),
        game("{stack: 10,000, blinds: [500, 1,000]}"),
        game("{blinds: [500,1,000],stack: 10,000}"),
        game("{blinds: 500/1000, stack: 10_000}"),
    ] {
        room.write("arena.yaml", &text);
        assert_eq!(room.json("run")["digest"], digest, "{}", String::from_utf8_lossy(&text));
    }
}

#[test]
fn a_seed_is_its_text() {
    for seed in ["007", "1e3", "true", "0x10", "1.50", "123456789012345678901234567890", "깜깜이 ♠"] {
        let room = Room::with(&format!("seed: {seed}\nhands: 2\n{BOTS}"));
        let report = room.json("run");
        assert_eq!(report["seed"], seed);
        assert_eq!(room.json(&format!("run --seed '{seed}'"))["digest"], report["digest"]);
    }
}

#[test]
fn paths_with_spaces_reach_the_right_program_in_the_right_folder() {
    let room = Room::new();
    room.write(
        "my ladder/arena.yaml",
        "hands: 2\nduplicate: false\nbots:
- {name: bare, run: ./my bots/the bot --diary bare}
- {name: quoted, run: \"'./my bots/the bot' --diary 'a diary'\"}
- {name: listed, run: [./the bot, --diary, 'a $list;'], dir: my bots}
- {name: script, run: sh my bots/start it.sh}",
    );
    room.write("my ladder/my bots/start it.sh", "exec unruly --diary script");
    symlink(unruly(), room.path("my ladder/my bots/the bot")).unwrap();
    room.ok("run 'my ladder/arena.yaml' --out 'my run'");
    for (dir, diary) in [("", "bare"), ("", "a diary"), ("/my bots", "a $list;"), ("", "script")] {
        let diaries = room.diaries(&format!("my ladder{dir}/{diary}"));
        assert_eq!(diaries[0].noted("dir"), [room.path(format!("my ladder{dir}")).to_str().unwrap()]);
    }
    assert_eq!(stored(&room, "my run")["bots"][0]["run"]["program"][0], "./my bots/the bot");

    room.write("my ladder/my", "another build");
    room.arena("run 'my ladder/arena.yaml'").fails(2, &["arena.yaml:4", "two meanings"]);
}

#[test]
fn odd_names_stay_text() {
    let names = ["../../up", "it's \"x\" \\ $(y)", "<b>깜깜이 ♠</b>", "a,b", "007"];
    let bots = names.map(|name| json!({"name": name, "run": "unruly"}));
    let room = Room::with(&json!({"hands": 2, "duplicate": false, "bots": bots}).to_string());
    assert_has(&room.ok("run --out run"), &names);
    let report = json!({"dir": "run"});
    assert!(
        room.hands(&report).iter().flat_map(|hand| &hand.players).unique().sorted().eq(names.iter().sorted())
    );
    assert_eq!(room.verify("run"), "20 hands, 0 failed");
    assert_has(&room.ok("replay run --match 5 --hand 1"), &names[1..3]);
    assert_has(&room.ok("replay run --match 'a,b,007' --hand 1"), &["Match 10 of 10"]);
    assert_has(&room.ok("replay run --match 007 --hand 1"), &["Match 4 of 10"]);
    assert_eq!(
        (room.files("run/logs").len(), room.files("")),
        (5, ["arena.yaml", "hands.phhs", "run", "tmp"].map(String::from).into())
    );
}
