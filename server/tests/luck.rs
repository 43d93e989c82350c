//! The luck correction, as a user meets it.

use std::process::Command;

use serde_json::Value;

fn play(args: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut arena = Command::new(env!("CARGO_BIN_EXE_arena"));
    let output = arena.args(args.split(' ')).args(["--seed", "1"]).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn report(args: &str) -> Value {
    serde_json::from_str(&play(&format!("{args} --json"))).unwrap()
}

fn width(interval: &Value) -> f64 {
    interval[1].as_f64().unwrap() - interval[0].as_f64().unwrap()
}

#[test]
fn the_correction_narrows_the_interval_and_leaves_the_raw_figures() {
    const MATCH: &str = "match builtin:tight builtin:loose --hands 2200";
    let (on, off) = (report(MATCH), report(&format!("{MATCH} --no-luck-correction")));
    assert_eq!([&on["method"], &off["method"]], ["duplicate+luck_correction", "duplicate"]);
    assert_eq!(on["digest"], off["digest"]);
    let (bot, raw) = (&on["bots"][0], &off["bots"][0]);
    assert_eq!(
        [&bot["chips"], &bot["raw_bb_per_100"], &bot["raw_ci95"]],
        [&raw["chips"], &raw["bb_per_100"], &raw["ci95"]]
    );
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
