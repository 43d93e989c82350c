//! `build` and `env` on a bot's entry.

use std::fs;

use crate::common::{Room, assert_has};

fn room_with_bot(entry: &str) -> Room {
    Room::with(&format!("hands: 20\nseed: 1\nbots:\n- builtin:call\n- {entry}\n"))
}

#[test]
fn copies_are_built_once_in_their_folder_and_keep_their_name() {
    let room = room_with_bot("{dir: mine, copies: 2, run: sh made.sh, build: 'echo exec unruly >> made.sh'}");
    room.write("mine/README", "");
    assert_has(&room.ok("run"), &["mine-1", "mine-2"]);
    assert_eq!(fs::read_to_string(room.path("mine/made.sh")).unwrap(), "exec unruly\n");
}

#[test]
fn a_ladder_notices_what_a_build_or_a_variable_changed() {
    let entry = "{name: mine, run: sh bot.sh, files: [style], build: cp -r src/. ., env: {DEPTH: 1}}";
    let room = room_with_bot(entry);
    room.write("src/bot.sh", "exec unruly --play $(cat style)");
    let plays = |matches: &str| assert_has(&room.arena("run --out ladder").err, &[matches]);
    room.write("src/style", "call");
    plays("in 1 match");
    plays("in 0 matches");
    room.write("src/style", "raise");
    plays("in 1 match");
    room.write("arena.yaml", fs::read_to_string(room.path("arena.yaml")).unwrap().replace("H: 1", "H: 2"));
    plays("in 1 match");
}

#[test]
fn a_failed_build_names_the_bot_shows_its_output_and_rates_nothing() {
    let room = room_with_bot("{name: mine, run: unruly, build: 'echo line 3: oops >&2; exit 4'}");
    room.arena("run").fails(1, &["bot `mine` was not built", "exited with status 4", "| line 3: oops"]);
    assert!(room.files("runs").is_empty());
    let room = room_with_bot("{name: mine, run: unruly, build: 'true', files: [model]}");
    room.arena("run").fails(1, &["bot `mine` was not built", "arena.yaml:5: `model` cannot be read"]);
}

#[test]
fn a_build_is_stopped_at_its_limit_and_leaves_no_process() {
    let background = "setsid sleep 600 & echo $! > pid";
    for (rest, code) in [("; wait', build_time: 2s", 1), ("'", 0)] {
        let room = room_with_bot(&format!("{{name: mine, run: unruly, build: '{background}{rest}}}"));
        let outcome = room.arena("run");
        assert_eq!((outcome.code, outcome.err.contains("raise its `build_time`")), (Some(code), code == 1));
        assert_eq!(room.shell("test -s pid && ! kill -0 $(cat pid)").finish().code, Some(0));
    }
}

#[test]
fn variables_reach_the_bot_and_its_build_and_are_written_nowhere() {
    let room = room_with_bot(
        "{build: sh check.sh, run: sh check.sh && unruly, env: {KEY: sesame-1, OWN: , NONE: ''}}",
    );
    room.write("check.sh", "test $KEY$OWN${NONE-unset} = sesame-1sesame-2");
    room.arena("run").fails(2, &["arena.yaml:5: `OWN` has no value"]);
    let arena = shell_words::quote(env!("CARGO_BIN_EXE_arena"));
    room.shell(&format!("OWN=sesame-2 {arena} run --json --out out/run > said 2>&1")).finish().ok();
    assert_eq!(room.shell("grep -r sesame out said").finish().code, Some(1));
}

#[test]
fn wrong_entries_are_refused_without_their_values() {
    for (keys, part) in [
        ("run: x, env: KEY=sesame", "must be a map"),
        ("run: x, env: {KEY=sesame}", "write `NAME: value`"),
        ("run: x, env: {KEY: [sesame]}", "`KEY` must be text"),
        ("run: x, env: {arena_token: sesame}", "the referee's to set"),
        ("run: x, env: {A: sesame, A: b}", "set twice"),
        ("run: x, build: []", "a command or a list"),
        ("run: x, build_time: 1m", "no `build`"),
        ("run: remote, build: make", "does not start a remote bot"),
    ] {
        let outcome = room_with_bot(&format!("{{{keys}}}")).arena("run");
        assert!(!outcome.err.contains("sesame"), "{}", outcome.err);
        outcome.fails(2, &["arena.yaml:5: ", part]);
    }
}
