//! What surrounds a launch: other bots that fail too, the program's own file, proxies, and scripts from Windows.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::common::{Room, assert_has, eventually, list};

const ARENA: &str = env!("CARGO_BIN_EXE_arena");
const HEALTHY: &str = "{name: healthy, run: 'echo >> starts; exec unruly'}";

fn starts(room: &Room) -> usize {
    fs::read(room.path("starts")).unwrap_or_default().len()
}

fn write_script(room: &Room, name: &str, text: &str) {
    room.write(name, text);
    fs::set_permissions(room.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn one_run_names_every_bot_that_does_not_start() {
    let broken = "{name: one, run: 'exit 3;'}, {name: two, run: unruly --games badugi}, \
        {name: many, run: 'sleep 600', startup_time: 300ms, copies: 150}";
    for format in [
        "hands: 2",
        "format: ring",
        "format: tournament",
        "format: tournament\nevents: [{name: a}, {name: b}]",
    ] {
        let room = Room::with(&format!("{format}\nbots: [{HEALTHY}, {broken}]"));
        let outcome = room.arena("run");
        outcome.fails(1, &["3 bots cannot play: `one`, `two`, `many`", "status 3", "not holdem", "no hello"]);
        assert_eq!((outcome.err.matches("no hello").count(), starts(&room)), (1, 1), "{}", outcome.err);
    }
}

#[test]
fn match_and_test_name_every_bot_that_does_not_start() {
    let room = Room::new();
    let bots = "'exit 3;' 'sleep 0.2; exit 4'";
    room.arena(&format!("match {bots}")).fails(1, &["2 bots cannot play", "status 3", "status 4"]);
    room.arena(&format!("test {bots}")).fails(1, &["2 bots cannot play: `new`, `old`"]);
    room.arena(&format!("test {bots} --against 'exit 5;'")).fails(1, &["3 bots cannot play", "status 5"]);
}

#[test]
fn failed_builds_and_failed_starts_are_named_together() {
    let room = Room::with(&format!(
        "bots: [{{name: a, run: unruly, build: 'exit 3;'}}, {HEALTHY}, {{name: b, run: 'exit 4;', build: 'true'}},
                {{name: c, run: unruly, build: 'exit 5;'}}, remote]"
    ));
    room.arena("run").fails(
        1,
        &["3 bots cannot play: `a`, `b`, `c`", "bot `a` was not built", "bot `b` did not start", "status 5"],
    );
    assert_eq!((starts(&room), room.files("runs"), room.files("tmp")), (1, vec![], vec![]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_goes_on_with_its_own_program_when_that_is_replaced_or_deleted() {
    for (change, sandbox) in [("mv other arena", false), ("mv other arena", true), ("rm arena", true)] {
        // Every launch comes after the build, which waits until the program has changed.
        let room = Room::with(&format!(
            "game: mit\nhands: 4\nsandbox: {sandbox}\nbots:\n- builtin:call\n\
             - {{protocol: mit, dir: old, run: ./legacy_bot}}\n\
             - {{name: gate, run: unruly, build: '{change}', sandbox: false}}"
        ));
        fs::set_permissions(room.path(""), fs::Permissions::from_mode(0o755)).unwrap();
        write_script(&room, "other", "#!/bin/sh\nexit 9\n");
        let copy = format!(
            "mkdir old && cp \"$(command -v legacy_bot)\" old && cp {} arena",
            shell_words::quote(ARENA)
        );
        let report = room.shell(&format!("{copy} && exec ./arena run --json")).finish().json();
        assert_eq!(report["hands"], 12);
        assert!(list(&report["forfeits"]).is_empty(), "{report:#}");
    }
}

#[test]
fn a_proxy_is_kept_for_all_but_the_referee() {
    let check = "test \"$http_proxy $no_grpc_proxy $no_proxy\" = \
        \"http://proxy.invalid own.invalid,127.0.0.1 own.invalid,$ARENA_ADDRESS\"";
    let arena = shell_words::quote(ARENA);
    for keys in ["", "sandbox: true, env: {http_proxy: , no_proxy: }"] {
        let room =
            Room::with(&format!("hands: 2\nbots: [builtin:call, {{dir: bot, run: sh bot.sh, {keys}}}]"));
        room.write("bot/bot.sh", format!("set -ex\n{check}\nexec {arena} bot call"));
        let variables = "env -u no_grpc_proxy http_proxy=http://proxy.invalid no_proxy=own.invalid";
        room.shell(&format!("{variables} {arena} run")).finish().ok();
    }
}

#[test]
fn a_script_from_windows_is_named_as_the_cause() {
    let line_ends = "has Windows line ends";
    let mark = "begins with a byte order mark";
    for (keys, text, cause) in [
        ("run: ./start.sh", "#!/bin/sh\r\nexec unruly\r\n", line_ends),
        ("run: ./start.sh", "#!/usr/bin/env sh\r\nexec unruly\r\n", line_ends),
        ("run: ./start.sh, sandbox: true", "#!/bin/sh\r\nexec unruly\r\n", line_ends),
        ("run: sh start.sh", "exec unruly\r\n", line_ends),
        ("run: cd . && exec env A=1 bash -e start.sh", "exec unruly\r\n", line_ends),
        ("run: sh outer.sh", "#!/bin/sh\r\nexec unruly\r\n", line_ends),
        ("run: 'acpc:./start.sh'", "#!/bin/sh\r\nexec legacy_bot\r\n", line_ends),
        ("run: unruly, build: sh start.sh", "cd .\r\ntrue\r\n", line_ends),
        ("run: sh made, build: sh start.sh", "echo exec unruly > made\r\n", line_ends),
        ("run: sh start.sh", "\u{feff}exec unruly\n", mark),
        ("run: ./start.sh", "\u{feff}#!/usr/bin/awk -f\nBEGIN { system(\"unruly\") }\n", mark),
    ] {
        let room = Room::with(&format!("hands: 2\nbots:\n- builtin:call\n- {{dir: bot, {keys}}}"));
        write_script(&room, "bot/start.sh", text);
        room.write("bot/outer.sh", "# It starts the bot.\nexec ./start.sh \"$@\"\n");
        room.arena("run").fails(1, &[&format!("start.sh` {cause}")]);
    }
}

#[test]
fn line_ends_that_do_no_harm_are_not_blamed() {
    let room = Room::new();
    write_script(&room, "bot.awk", "#!/usr/bin/awk -f\r\nBEGIN { exit 3 }\r\n");
    let outcome = room.arena("match 'awk -f bot.awk' builtin:call");
    outcome.fails(1, &["did not start"]);
    assert!(!outcome.err.contains("Windows"), "{}", outcome.err);
}

#[test]
fn a_sandboxed_bot_learns_nothing_of_scripts_outside_its_folder() {
    let room = Room::with("bots: [builtin:call, {dir: bot, run: sh start.sh, sandbox: true}]");
    room.write("private.sh", "true\r\n");
    room.write("bot/start.sh", "sh ../private.sh");
    let outcome = room.arena("run");
    outcome.fails(1, &["did not start"]);
    assert!(!outcome.err.contains("Windows"), "{}", outcome.err);
}

#[test]
#[cfg(target_os = "linux")]
fn no_command_panics_when_its_output_cannot_be_written() {
    let room = Room::with("hands: 4\nseed: 1\nbots: [builtin:call, builtin:random]");
    room.ok("run --out run");
    room.write("hands.phhs", room.ok("export run"));
    let arena = shell_words::quote(ARENA);
    for command in [
        "--help",
        "no-such-command",
        "run",
        "match builtin:call no-such-bot",
        "test builtin:call builtin:fold --max-hands 4",
        "plan",
        "standings run",
        "stats run",
        "hands run",
        "replay run --hand 1",
        "report run --out site",
        "spot run --hand 1",
        "export run",
        "verify hands.phhs",
        "audit run",
        "token list",
        "games",
        "schema",
        "proto",
        "man",
        "completions bash",
        "completions zsh",
        "completions fish",
        "bot call",
    ] {
        let outcome = room.shell(&format!("exec {arena} {command} > /dev/full 2> /dev/full")).finish();
        assert!(matches!(outcome.code, Some(0..=2)), "{command}: {:?}", outcome.code);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_host_goes_on_when_its_output_cannot_be_written() {
    for flag in ["", "--json"] {
        let room = Room::with("hands: 20\nrounds: 3\nsandbox: false\nbots: [builtin:tight, builtin:loose]");
        let host = room.start(&format!("serve --listen 0 {flag} > /dev/full 2> /dev/full"));
        let has_played = || room.arena("standings runs/served").out.contains("3 matches closed");
        eventually("three matches", || has_played().then_some(()));
        host.signal(rustix::process::Signal::TERM);
        host.finish().ok();
        assert_has(&room.ok("audit runs/served"), &[", 0 failed"]);
    }
}
