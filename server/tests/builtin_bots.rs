//! The built-in bots, played through the real program.

use std::process::Command;

use felt_arena_engine::{Betting, Preset};
use itertools::Itertools;
use serde_json::Value;

const SIMPLE: [&str; 4] = ["call", "fold", "raise", "random"];
const SENSIBLE: [&str; 2] = ["tight", "loose"];

fn arena() -> Command {
    Command::new(env!("CARGO_BIN_EXE_arena"))
}

/// The report of a match that had no fault.
fn play(bots: &[&str], game: &str, hands: usize, flags: &[&str]) -> Value {
    let dir = tempfile::tempdir().unwrap();
    let mut arena = arena();
    arena.arg("match").args(bots.iter().map(|name| format!("builtin:{name}"))).args(flags);
    arena.args(["--game", game, "--hands", &hands.to_string(), "--seed", "1", "--json", "--out"]);
    let output = arena.arg(dir.path()).output().unwrap();
    assert!(output.status.success(), "{bots:?} at {game}: {}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(report["bots"].as_array().unwrap().iter().all(|bot| bot["faults"] == 0), "{report:#}");
    report
}

/// Each sensible bot must be ahead by more than the 95% interval, in so many hands against each simple one.
/// These matches are too short for the luck correction to learn that a simple bot ignores its cards.
fn sensible_beats_simple(game: &str, hands: [usize; 4]) {
    for (winner, (loser, hands)) in SENSIBLE.into_iter().cartesian_product(SIMPLE.into_iter().zip(hands)) {
        let report = play(&[winner, loser], game, hands, &["--no-luck-correction"]);
        let score = &report["bots"][0];
        assert!(
            score["name"] == winner && score["ci95"][0].as_f64().unwrap() > 0.0,
            "{loser} at {game}: {score}"
        );
    }
}

#[test]
fn tight_and_loose_beat_the_simple_bots_at_holdem() {
    for betting in Betting::ALL {
        let hands = if betting == Betting::FIXED_LIMIT { [400, 60, 2000, 800] } else { [300, 60, 300, 1000] };
        sensible_beats_simple(&format!("{{preset: holdem, betting: {}}}", betting.name()), hands);
    }
}

#[test]
fn tight_and_loose_beat_the_simple_bots_at_every_draw_game() {
    for preset in Preset::all().iter().filter(|preset| preset.game().family().has_draws()) {
        sensible_beats_simple(preset.name, [100, 40, 150, 300]);
    }
}

#[test]
fn tight_beats_the_simple_bots_at_every_other_preset() {
    for preset in Preset::all()
        .iter()
        .filter(|preset| preset.game().family().is_none() || preset.description().is_mixed())
    {
        for loser in ["call", "random"] {
            let report = play(&["tight", loser], preset.name, 3000, &[]);
            assert!(
                report["bots"][0]["ci95"][0].as_f64() > Some(0.0),
                "{loser} at {}: {report:#}",
                preset.name
            );
        }
    }
}

#[test]
fn every_bot_plays_every_game_and_structure() {
    for (preset, turn) in Preset::all().iter().zip(0..) {
        let most_seats = preset.description().max_seats();
        for (betting, turn) in Betting::ALL.into_iter().zip(turn..) {
            // Starting processes is most of the work, so each game has a full table with one of the structures.
            let seats =
                if turn % 3 == 0 { most_seats } else { most_seats.min(SENSIBLE.len() + SIMPLE.len()) };
            let bots: Vec<&str> = SENSIBLE.into_iter().chain(SIMPLE).cycle().take(seats).collect();
            // Short stacks bring all-ins, where the legal raises are at their oddest.
            let name = preset.name;
            let betting = betting.name();
            let stack = [150, 730, 3000][turn / 2 % 3];
            let game = format!("{{preset: {name}, betting: {betting}, stack: {stack}}}");
            assert_eq!(play(&bots, &game, 30, &["--no-duplicate", "--no-luck-correction"])["hands"], 30);
        }
    }
}

#[test]
fn the_bots_keep_nothing_between_turns() {
    let bots = [&SENSIBLE[..], &SIMPLE].concat();
    for game in ["holdem", "kkamkkami-2", "horse"] {
        let [one, many] = ["1", "64"].map(|tables| play(&bots, game, 30, &["--tables", tables]));
        assert_eq!(one["digest"], many["digest"], "{game}");
    }
}

#[test]
fn tight_against_loose_is_seldom_all_in() {
    let dir = tempfile::tempdir().unwrap();
    let arguments = ["match", "builtin:tight", "builtin:loose", "--hands", "1000", "--seed", "1", "--out"];
    assert!(arena().args(arguments).arg(dir.path()).output().unwrap().status.success());
    let export = arena().arg("export").arg(dir.path()).args(["--format", "phh"]).output().unwrap();
    let hands: toml::Table = String::from_utf8(export.stdout).unwrap().parse().unwrap();
    let percent = |holds: fn(&toml::Value) -> bool| {
        100 * hands.values().filter(|hand| holds(hand)).count() / hands.len()
    };

    let stacked = percent(|hand| hand["finishing_stacks"].as_array().unwrap().contains(&0.into()));
    let flops = percent(|hand| hand["actions"].to_string().contains("d db"));
    let showdowns = percent(|hand| hand["actions"].to_string().contains(" sm "));
    assert!(
        stacked < 3 && (30..70).contains(&flops) && (5..30).contains(&showdowns),
        "{stacked} {flops} {showdowns}"
    );
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let output = arena().args(["bot", "tihgt"]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("did you mean `tight`?"));
}
