//! MIT's bots of each year: which of them play, which are refused, and what is said of their skeletons.

use std::fs;

use serde_json::json;

use crate::common::{Room, assert_has, list, named};

const MATCH: &str = "match mit:old builtin:raise --game mit --hands 20 --seed 1 --out run";
const RUNNER: &str = "for clause in packet: handle(clause[0], 'T', 'P', 'H', 'D', 'Q')";

/// Returns a room whose folder `old` has a bot that writes a line to `starts` each time it is started.
fn room_with_bot(flags: &str) -> Room {
    let room = Room::new();
    room.write("old/run.sh", format!("echo >> ../starts\nexec legacy_bot {flags} \"$@\"\n"));
    room.write("old/commands.json", json!({"run": ["sh", "run.sh"]}).to_string());
    room
}

fn starts(room: &Room) -> usize {
    fs::read(room.path("starts")).unwrap_or_default().len()
}

#[test]
fn a_bot_of_2025_makes_its_own_decisions_and_the_report_says_what_is_not_played() {
    for has_skeleton in [true, false] {
        let room = room_with_bot("--year 2025 --hand-log ../hits");
        if has_skeleton {
            room.write("old/skeleton/runner.py", format!("{RUNNER}\nhandle('G', 'Y')"));
        }
        let report = room.json(MATCH);
        let old = named(&report["bots"], "old");
        assert_eq!([&old["faults"], &old["repairs"]], [0, 0], "{report:#}");
        assert_eq!(fs::read_to_string(room.path("hits")).unwrap().lines().count(), 20);
        // One process plays each leg, and a bot with no skeleton is tried once for the whole run.
        assert_eq!(starts(&room), if has_skeleton { 2 } else { 5 });

        assert_eq!(report["warnings"][0]["kind"], "twist_not_played");
        let text = room.ok("standings run");
        assert!(text.starts_with("Warning: old was written for MIT Pokerbots 2025"), "{text}");
        assert_has(&text, &["no bounty is paid"]);
    }
}

#[test]
fn a_skeleton_of_a_year_that_cannot_play_is_refused_before_it_is_started() {
    for (year, file, text) in [
        ("2021", "skeleton/states.py", "NUM_BOARDS = 3"),
        ("2024", "javabot/skeleton/ActionType.java", "enum ActionType { FOLD_ACTION_TYPE, BID_ACTION_TYPE }"),
        ("2026", "libs/skeleton/include/skeleton/runner.h", "proceed({Action::Type::DISCARD, card});"),
    ] {
        let room = room_with_bot("");
        room.write(&format!("old/{file}"), text);
        room.arena(MATCH).fails(2, &["bot `old` cannot play", &format!("MIT Pokerbots {year}")]);
        assert_eq!((starts(&room), room.files("run")), (0, vec![]));
    }
}

#[test]
fn a_bot_of_such_a_year_with_no_skeleton_is_refused_by_its_replies() {
    for year in ["2021", "2024", "2026"] {
        let room = room_with_bot(&format!("--year {year}"));
        room.arena(MATCH).fails(1, &["bot `old`", &format!("MIT Pokerbots {year}"), "Nothing was rated"]);
        room.arena("export run").fails(2, &["no run.sqlite"]);
    }
}

#[test]
fn a_skeleton_with_other_constants_gets_warnings() {
    let room = room_with_bot("");
    room.write("old/skeleton/runner.py", RUNNER);
    room.write(
        "old/skeleton/states.py",
        "NUM_ROUNDS = 1000\nSTARTING_STACK = 400\nBIG_BLIND = 2\nSMALL_BLIND = 1",
    );
    let outcome = room.arena(&format!("{MATCH} --json"));
    assert!(!outcome.err.contains("warning"), "{}", outcome.err);
    assert!(list(&outcome.json()["warnings"]).is_empty());

    room.write(
        "old/skeleton/states.py",
        "NUM_ROUNDS = 500\nSTARTING_STACK = 200\nBIG_BLIND = 4\nSMALL_BLIND = 1",
    );
    let stakes =
        "`skeleton/states.py` has STARTING_STACK = 200 where the game has 400, and BIG_BLIND = 4 where";
    for command in [
        "match mit:old builtin:call --game mit --hands 20",
        "test mit:old builtin:call --game mit --max-hands 20",
    ] {
        let outcome = room.arena(command);
        assert_has(&outcome.err, &[stakes, "NUM_ROUNDS = 500, and the bot will get 10 hands"]);
        assert!(outcome.out.starts_with("Warning: ") && outcome.out.contains(stakes), "{}", outcome.out);
    }
}
