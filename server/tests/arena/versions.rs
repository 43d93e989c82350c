//! Every figure is of the version of a bot that it is given for.

use std::fs;

use itertools::Itertools;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::common::{Room, assert_has, list, named};

const TERMS: &str = "hands: 20\nseed: 42\n";
/// The bot plays in the style that its module `style` gives, wherever that is.
const SCRIPT: &str = "import os\nfrom style import STYLE\nos.execvp('unruly', ['unruly', '--play', STYLE])\n";

fn ladder_of(entries: &str) -> Room {
    Room::with(&format!("{TERMS}bots: [{entries}, builtin:fold, builtin:call]"))
}

/// Plays into the same folder again, and returns the numbers of the matches that were kept.
#[track_caller]
fn kept(room: &Room) -> Value {
    room.json("run --out ladder")["kept_matches"].take()
}

#[test]
fn a_change_to_anything_that_a_bot_loads_has_its_matches_played_again() {
    let by_path = format!("import sys; sys.path.insert(0, '../common')\n{SCRIPT}");
    let from_data = SCRIPT.replace("from style import STYLE", "STYLE = open('style.txt').read().split()[1]");
    let by_a_made_up_name =
        SCRIPT.replace("from style import STYLE", "STYLE = __import__('sty' + 'le').STYLE");
    let cases = [
        ("run: python3 -B bot.py", "bot.py", SCRIPT, "style.py"),
        ("run: python3 -B -m bot", "bot.py", SCRIPT, "style.py"),
        (
            "run: python3 -B -m mine",
            "mine/__main__.py",
            &SCRIPT.replace("from style", "from .style"),
            "mine/style.py",
        ),
        ("run: python3 -B bot.py", "bot.py", SCRIPT, "style/__init__.py"),
        ("run: cd src && exec python3 -B bot.py", "src/bot.py", SCRIPT, "src/style.py"),
        ("run: python3 -B bot.py, env: {PYTHONPATH: lib/x}", "bot.py", SCRIPT, "lib/x/style.py"),
        ("run: python3 -B bot.py, dir: mine", "mine/bot.py", &by_path, "common/style.py"),
        ("run: python3 -B bot.py, dir: mine", "mine/bot.py", &by_a_made_up_name, "mine/style.py"),
        ("run: python3 -B bot.py", "bot.py", &from_data, "style.txt"),
        ("run: sh start.sh", "start.sh", ". ./style.sh; exec unruly --play $STYLE", "style.sh"),
    ];
    for (entry, script, text, module) in cases {
        let room = ladder_of(&format!("{{name: mine, {entry}}}"));
        let write_style = |style: &str| match module.ends_with(".txt") {
            true => room.write(module, format!("style {style}")),
            false => room.write(module, format!("STYLE='{style}'\n")),
        };
        room.write(script, text);
        write_style("call");
        let before = room.json("run --out ladder");
        assert_eq!(kept(&room), json!([1, 2, 3]), "{entry}");

        write_style("raise");
        let outcome = room.arena("run --out ladder --json");
        assert_has(&outcome.err, &["`mine` has changed, in ", module.rsplit('/').next().unwrap()]);
        let after = outcome.json();
        assert_eq!(after["kept_matches"], json!([3]), "{entry}");
        assert_ne!(after["digest"], before["digest"], "{entry}");

        write_style("call");
        let back = room.json("run --out ladder");
        assert_eq!(
            [&back["digest"], &back["kept_matches"]],
            [&before["digest"], &json!([1, 2, 3])],
            "{entry}"
        );
    }
}

#[test]
fn what_is_not_the_bots_own_changes_nothing() {
    let room = ladder_of("python3 -B bot.py, python3 -B fold.py");
    room.write("bot.py", format!("open('trace.txt', 'a').write('fold')\n{SCRIPT}"));
    room.write("style.py", "STYLE = 'call'");
    room.write("fold.py", "import os; os.execvp('unruly', ['unruly'])");
    let first = room.arena("run --out ladder");
    assert!(!first.err.contains("warning"), "{}", first.err);
    assert_has(
        &first.ok(),
        &["Watched bot: bot.py and style.py; not trace.txt, which changed during play\n"],
    );

    room.write("plot.py", "import pandas");
    room.write("results.json", "{}");
    room.ok("report ladder --out site");
    assert_has(&room.ok("run --out ladder"), &["Kept    6 of 6 matches", "match 1: bot, fold\n"]);
    room.write("fold.py", "import os; os.execvp('unruly', ['unruly', '--play', 'raise'])");
    assert_eq!(kept(&room), json!([2, 3, 6]));

    room.write("trace.txt", "not from the bot");
    assert_has(
        &room.arena("run --out ladder").err,
        &["are kept although `trace.txt` has changed", "`files`"],
    );
}

#[test]
fn a_match_is_not_reported_again_for_a_bot_that_has_changed() {
    let room = Room::new();
    room.write("bot.py", SCRIPT);
    room.write("style.py", "STYLE = 'call'");
    let command = "match 'python3 -B -m bot' builtin:call --hands 20 --out one";
    let report = room.json(command);
    assert_eq!(report["watched"][0]["files"], json!(["bot.py", "style.py"]));
    assert_eq!(room.json(command)["kept_matches"], json!([1]));
    room.write("style.py", "STYLE = 'raise'");
    room.arena(command).fails(2, &["has changed, in `style.py`", "--out"]);
}

#[test]
fn a_ladder_of_format_1_is_kept_and_is_watched_from_then_on() {
    let room = Room::new();
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/1/scripted");
    room.shell(&format!("cp -R {}/. . && touch style.sh", shell_words::quote(stored))).finish().ok();
    let first = room.arena("run --out ladder --json");
    assert_has(&first.err, &["stored without a record of", "`style.sh`"]);
    assert_eq!(first.json()["kept_matches"], json!([1, 2, 3]));
    assert!(!room.arena("run --out ladder").err.contains("warning"));

    room.write("style.sh", "STYLE=raise\n");
    assert_eq!(kept(&room), json!([3]));
}

#[test]
fn play_stops_rather_than_start_a_bot_whose_code_has_changed() {
    let room = ladder_of("{name: mine, run: sh start.sh, max_instances: 1}");
    // Its second process makes the edit, as if the author had saved a file while it was starting.
    let edit = "[ -e .once ] && [ ! -e .twice ] && touch .twice && echo STYLE=raise >style.sh; touch .once";
    room.write("start.sh", format!("{edit}\n. ./style.sh; exec unruly --play $STYLE"));
    room.write("style.sh", "STYLE=call");
    room.arena("run --out ladder").fails(1, &["`mine` has changed since play began, in `style.sh`"]);

    room.write("style.sh", "STYLE=call");
    assert_eq!(room.json("run --out ladder")["digest"], room.json("run")["digest"]);
}

#[test]
fn a_host_plays_an_edited_bot_only_as_a_new_version() {
    let file = "hands: 20\nrounds: 100\nsandbox: false\nbots: [{name: mine, run: sh start.sh}, builtin:fold]";
    let room = Room::with(file);
    room.write("start.sh", ". ./style.sh; exec unruly --play call --note $NOTE");
    room.write("style.sh", "NOTE=first-version");
    let host = room.serve();
    host.until_logged("a match is closed", 1);
    room.write("style.new", "NOTE=second-version");
    fs::rename(room.path("style.new"), room.path("style.sh")).unwrap();
    host.until_logged("a match was cut short: bot `mine` has changed since play began", 1);
    assert!(!room.ok("export --format csv").contains("second-version"));

    host.process.signal(Signal::HUP);
    host.until_logged("a bot is entered", 3);
    let closed = host.logged("a match is closed").len();
    host.until_logged("a match is closed", closed + 3);
    host.stop();
    let rows = room.ok("export --format csv");
    let notes = rows.lines().filter(|row| row.contains("-version"));
    let versions = notes.map(|row| (row.contains("mine@"), row.contains("first-version"))).unique().sorted();
    assert_eq!(versions.collect_vec(), [(false, false), (true, true)]);
}

/// Returns the cards of every hand that `mine` has played in the ladder.
fn cards_of_mine(room: &Room, report: &Value) -> Vec<String> {
    let hands = room.hands(report).into_iter().filter(|hand| hand.players.iter().any(|name| name == "mine"));
    hands.map(|hand| format!("{:?}", hand.holes())).sorted().dedup().collect()
}

#[test]
fn a_sandboxed_bot_that_may_have_been_told_the_seed_gets_cards_that_nobody_knows() {
    let settings = "sandbox: true\nhands: 20\nbots: [{name: mine, dir: mine, run: sh bot.sh}, builtin:call, builtin:fold]";
    let room = Room::with(settings);
    let script = format!("exec {} bot call\n", env!("CARGO_BIN_EXE_arena"));
    room.write("mine/bot.sh", &script);
    let first = room.json("run --out club");
    let seed = first["seed"].as_str().unwrap();
    let twice = room.json("run --out club --rounds 2");
    assert_eq!(twice["digest"], room.json(&format!("run --rounds 2 --seed {seed}"))["digest"]);
    let known = cards_of_mine(&room, &twice);

    room.write("mine/bot.sh", format!("{script}# {seed}"));
    let outcome = room.arena("run --out club --rounds 2 --json");
    let hash = outcome.err.split("whose hash is ").nth(1).unwrap()[..64].to_owned();
    let changed = outcome.json();
    let cards = cards_of_mine(&room, &changed);
    assert_eq!(cards.len(), 20, "its two opponents are met on the same deals");
    assert!(cards.iter().filter(|cards| known.contains(cards)).count() < 2);
    assert_eq!(changed["kept_matches"], json!([3, 6]));
    assert_has(&room.ok(&format!("audit club --hash {hash}")), &["0 failed"]);
    assert_eq!(room.json("run --out club --rounds 2")["digest"], changed["digest"]);

    // The version that may hold the seed is not trusted with it later either.
    let grown = room.json("run --out club --rounds 3");
    let first_deals = list(&grown["matches"]).iter().map(|played| played["first_deal"].as_u64().unwrap());
    assert_eq!(first_deals.filter(|&deal| deal < 1000).collect_vec(), [1, 11, 21]);
    let again = room.shell(&format!("{} --json", grown["command"].as_str().unwrap())).finish().json();
    assert_eq!(again["digest"], grown["digest"]);
}

#[test]
fn a_file_that_is_not_watched_may_hold_the_seed_too() {
    let room =
        Room::with("sandbox: true\nhands: 20\nbots: [{name: mine, dir: mine, run: sh bot.sh}, builtin:call]");
    room.write("mine/bot.sh", format!("exec {} bot call", env!("CARGO_BIN_EXE_arena")));
    let first = room.json("run --out club");
    room.write("mine/.seed", first["seed"].as_str().unwrap());
    let grown = room.json("run --out club --rounds 2");
    assert_eq!(grown["kept_matches"], json!([1]));
    assert!(grown["matches"][1]["first_deal"].as_u64().unwrap() > 1000);
    assert_eq!(named(&grown["standings"], "mine")["hands"], 40);
}
