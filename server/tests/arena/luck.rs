//! The luck correction, as a user meets it.

use serde_json::Value;

use crate::common::{Room, list};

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
        ("--game badugi", "this game has no luck correction"),
        ("--no-luck-correction", "luck correction is off"),
    ] {
        let text = play(&format!("match builtin:call builtin:fold --hands 20 {flags}"));
        assert!(text.contains(method) && text.contains("in duplicate"), "{text}");
        assert_eq!(text.contains(" raw "), flags == "--game holdem", "{text}");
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
