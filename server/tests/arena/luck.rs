//! The luck correction, as a user meets it.

use serde_json::Value;

use crate::common::{Room, assert_has, list};

fn play(arguments: &str) -> String {
    Room::new().ok(&format!("{arguments} --seed 1"))
}

fn report(arguments: &str) -> Value {
    Room::new().json(&format!("{arguments} --seed 1"))
}

fn width(interval: &Value) -> f64 {
    interval[1].as_f64().unwrap() - interval[0].as_f64().unwrap()
}

#[test]
fn the_correction_narrows_the_interval_and_leaves_the_raw_figures() {
    const MATCH: &str = "match builtin:tight builtin:loose --hands 2200";
    let on = report(MATCH);
    let off = report(&format!("{MATCH} --no-luck-correction"));
    assert_eq!(on["method"], "duplicate+luck_correction");
    assert_eq!(off["method"], "duplicate");
    assert_eq!(on["digest"], off["digest"]);
    let bot = &on["bots"][0];
    let raw = &off["bots"][0];
    assert_eq!(bot["chips"], raw["chips"]);
    assert_eq!(bot["raw_bb_per_100"], raw["bb_per_100"]);
    assert_eq!(bot["raw_ci95"], raw["ci95"]);
    assert!(width(&bot["ci95"]) < 0.9 * width(&raw["ci95"]), "{bot}");
    assert!(
        (bot["bb_per_100"].as_f64().unwrap() + on["bots"][1]["bb_per_100"].as_f64().unwrap()).abs() < 1e-9
    );
}

#[test]
fn a_bot_against_itself_scores_exactly_zero() {
    for bot in report("match builtin:loose builtin:loose --hands 400")["bots"].as_array().unwrap() {
        assert_eq!(bot["ci95"], serde_json::json!([0.0, 0.0]));
    }
}

#[test]
fn one_hand_has_a_rate_and_no_interval() {
    let report = report("match builtin:raise builtin:call --hands 1 --no-duplicate");
    assert_eq!(report["method"], "luck_correction");
    assert!(report["bots"][0]["bb_per_100"].is_f64() && report["bots"][0]["ci95"].is_null(), "{report}");
}

#[test]
fn the_report_names_the_method() {
    for (flags, method) in [
        ("--game holdem", "corrected for luck"),
        ("--game badugi", "corrected for luck"),
        ("--no-luck-correction", "luck correction is off"),
    ] {
        let text = play(&format!("match builtin:call builtin:fold --hands 20 {flags}"));
        assert!(text.contains(method) && text.contains("in duplicate"), "{text}");
        assert_eq!(text.contains(" raw "), flags.starts_with("--game"), "{text}");
    }
}

#[test]
fn a_ring_game_is_corrected_too_and_still_sums_to_zero() {
    let report =
        Room::with("format: ring\nhands: 600\nbots: [{run: builtin:random, copies: 3}]").json("run --seed 1");
    assert_eq!(report["method"], "luck_correction");
    let sum = |figure: &dyn Fn(&Value) -> f64| list(&report["standings"]).iter().map(figure).sum::<f64>();
    assert!(sum(&|bot| bot["bb_per_100"].as_f64().unwrap()).abs() < 1e-6);
    assert!(sum(&|bot| width(&bot["ci95"])) < 0.8 * sum(&|bot| width(&bot["raw_ci95"])), "{report:#}");
}

#[test]
fn other_games_and_mixes_are_corrected() {
    for game in ["omaha", "stud", "horse"] {
        let report =
            report(&format!("match builtin:tight builtin:loose --hands 400 --no-duplicate --game {game}"));
        let bot = &report["bots"][0];
        assert_eq!(report["method"], "luck_correction");
        assert!(width(&bot["ci95"]) < 0.85 * width(&bot["raw_ci95"]), "{game}: {bot}");
    }
}

#[test]
fn a_match_against_the_solver_is_scored_by_aivat_and_names_the_strategy() {
    let room = Room::new();
    let report = room.json("match builtin:loose builtin:solver --hands 600 --seed 1 --out run");
    let bot = &report["bots"][0];
    assert_eq!(report["method"], "duplicate+aivat");
    assert!(width(&bot["ci95"]) < 0.55 * width(&bot["raw_ci95"]), "{bot}");
    let version = report["known_strategy"]["version"].as_str().unwrap();
    assert_has(
        &room.ok("standings run"),
        &[&format!("Against solver, the correction is AIVAT, with its strategy {version}")],
    );
}

#[test]
fn a_solvers_file_is_kept_with_the_run_and_other_play_falls_back() {
    let room = Room::new();
    room.ok("solve --game leduc --out own.strategy --iterations 50");
    let played =
        room.json("match solver:own.strategy builtin:random --game leduc --hands 400 --seed 1 --out run");
    room.ok("solve --game leduc --out own.strategy --iterations 3");
    let scored = || room.json("standings run")["matches"][0].clone();
    assert_eq!(scored()["method"], "duplicate+aivat");
    assert_eq!(scored()["bots"], played["bots"]);

    let other = std::fs::read(room.path("own.strategy")).unwrap();
    let store = rusqlite::Connection::open(room.path("run/run.sqlite")).unwrap();
    store.execute("UPDATE strategies SET file = ?", [other]).unwrap();
    drop(store);
    assert_eq!(scored()["method"], "duplicate+luck_correction");
    assert_has(&room.ok("standings run"), &["own did not play its strategy"]);
}
