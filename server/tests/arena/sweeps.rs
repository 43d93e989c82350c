//! Experiments in one file: `opponents`, `params`, and bots that are taken by their names.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{Room, assert_has, list, named};

const TERMS: &str =
    "hands: 200\nseed: 42\nluck_correction: false\nopponents: [builtin:tight, builtin:random]\n";

fn sweep_of(values: &str) -> String {
    let run = r#"exec unruly --mix 0,$(awk "BEGIN { print 1 - $RAISE }"),$RAISE"#;
    format!("{TERMS}bots: [{{name: mine, run: '{run}', params: {{RAISE: {values}}}}}]")
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn eight_values_against_two_opponents_are_sixteen_matches() {
    let room = Room::with(&sweep_of("[0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1]"));
    let report = room.json("run --out sweep");
    assert_eq!(list(&report["matches"]).len(), 16);
    for played in list(&report["matches"]) {
        let is_mine =
            list(&played["bots"]).iter().map(|bot| bot["name"].as_str().unwrap().starts_with("mine-RAISE="));
        assert_eq!(is_mine.collect_vec(), [true, false]);
    }
    let is_opponent = list(&report["standings"]).iter().map(|bot| bot["opponent"] == true);
    assert_eq!(is_opponent.dedup_with_count().collect_vec(), [(8, false), (2, true)]);

    let sweep = &report["sweeps"][0];
    assert_eq!([&sweep["name"], &sweep["varied"]], [&json!("mine"), &json!(["RAISE"])]);
    assert_eq!(sweep["best"], report["standings"][0]["name"]);
    assert_eq!(sweep["values"][1]["params"], json!({"RAISE": "0.1"}));
    assert!(list(&sweep["values"]).iter().map(|value| value["chips"].as_i64()).unique().count() > 4);

    let text = room.ok("standings sweep");
    assert_has(&text, &["Each value of mine", "from the best", "best\n", "The opponents have no places"]);
    let csv = room.ok("standings sweep --format csv");
    let rows = csv.lines().map(|line| line.split(',').collect_vec()).collect_vec();
    assert_eq!(rows.len(), 11);
    for row in &rows[1..9] {
        let cells: HashMap<&str, &str> = rows[0].iter().copied().zip(row.iter().copied()).collect();
        let value = named(&sweep["values"], cells["name"]);
        assert_eq!(value["params"]["RAISE"], cells["RAISE"]);
        for field in ["bb_per_100", "difference"] {
            assert!((number(&value[field]) - cells[field].parse::<f64>().unwrap()).abs() < 1e-9, "{field}");
        }
    }

    let (_view, pages) = room.pages("view sweep");
    pages.settle();
    assert_eq!(pages.json("standings")["sweeps"][0]["best"], sweep["best"]);
    assert_has(&pages.ok("/"), &["paired difference from the best", "class=\"figures sweep\""]);
}

#[test]
fn a_difference_is_paired_deal_by_deal() {
    let room = Room::with(&sweep_of("[0.2, 0.3]"));
    let report = room.json("run --out sweep");
    let sweep = &report["sweeps"][0];
    let other = list(&sweep["values"]).iter().find(|value| value["name"] != sweep["best"]).unwrap();

    let mut by_deal: HashMap<u64, f64> = HashMap::new();
    for line in room.ok("export sweep --format jsonl --rows hands").lines() {
        let row: Value = serde_json::from_str(line).unwrap();
        let sign = f64::from(row["name"] == other["name"]) - f64::from(row["name"] == sweep["best"]);
        // A bot has four hands of each deal, and the big blind is 100.
        *by_deal.entry(row["deal"].as_u64().unwrap()).or_default() += sign * number(&row["chips"]) / 4.0;
    }
    let mean = by_deal.values().sum::<f64>() / 100.0;
    let variance = by_deal.values().map(|sample| (sample - mean).powi(2)).sum::<f64>() / 99.0;
    let margin = 1.984_217 * (variance / 100.0).sqrt();
    assert!((number(&other["difference"]) - mean).abs() < 1e-6);
    assert!((number(&other["difference_ci95"][1]) - (mean + margin)).abs() < 1e-3 * margin);
}

#[test]
fn a_sweep_grows_by_the_matches_of_its_new_values() {
    let room = Room::with(&sweep_of("[0.5]"));
    room.ok("run --out sweep");
    room.write("arena.yaml", sweep_of("[0.25, 0.5]"));
    let grown = room.json("run --out sweep");
    assert_eq!(grown["kept_matches"], json!([3, 4]));
    assert_eq!(grown["sweeps"], room.json("run")["sweeps"]);
    assert_has(&room.ok("audit sweep"), &["0 failed"]);

    room.write("arena.yaml", sweep_of("0.5"));
    room.ok("run --out single");
    room.write("arena.yaml", sweep_of("0.25"));
    assert_eq!(room.json("run --out single")["kept_matches"], json!([]));
}

#[test]
fn every_combination_is_entered_and_at_larger_tables_opponents_fill_the_seats() {
    let bots =
        "bots: [{name: a, run: unruly, params: {X: [1, 2], Y: [p, q], Z: fixed}, build: 'echo $X >>built'}]";
    let opponents = "opponents: [builtin:call, builtin:fold, builtin:raise]";
    let room = Room::with(&format!("hands: 6\ngame: {{seats: 3}}\n{opponents}\n{bots}"));
    let report = room.json("run");
    let names = list(&report["sweeps"][0]["values"]).iter().map(|value| value["name"].as_str().unwrap());
    assert_eq!(names.collect_vec(), ["a-X=1-Y=p", "a-X=1-Y=q", "a-X=2-Y=p", "a-X=2-Y=q"]);
    assert_eq!(list(&report["matches"]).len(), 4 * 3);
    assert_eq!(std::fs::read_to_string(room.path("built")).unwrap(), "\n", "one build, without the params");
}

#[test]
fn mistakes_in_a_sweep_are_named() {
    let entry = |keys: &str| format!("{TERMS}bots: [{{run: unruly, {keys}}}]");
    let thousand = format!("[{}]", (0..1000).join(", "));
    let cases = [
        (entry("params: [1, 2]"), "`params` must be a map"),
        (entry("params: {X: []}"), "`X` has no values"),
        (entry("params: {X: [1, 1]}"), "`X` lists `1` twice"),
        (entry("params: {X: [[1]]}"), "text of 1 to 200 characters"),
        (entry("params: {ARENA_X: 1}"), "the referee's to set"),
        (entry("params: {X: 1}, env: {X: 2}"), "in both `env` and `params`"),
        (entry(&format!("params: {{X: {thousand}, Y: {thousand}}}")), "more than 2,000 combinations"),
        (entry("name: tight") + "\nranking: run-off", "a run-off needs bots that play each other"),
        (entry("name: a") + "\ngame: {seats: 4}", "must fill the other 3 seats, and has 2 bots"),
        (entry("name: a") + "\nformat: ring", "`opponents` has no meaning in a ring game"),
        (TERMS.to_owned(), "there are no `bots`"),
    ];
    for (settings, message) in cases {
        Room::with(&settings).arena("run").fails(2, &["arena.yaml:", message]);
    }
}

const NAMED: &str = "game: {preset: omaha, seats: 3}\nhands: 999\nbots:
- {name: mine, dir: mine, run: sh bot.sh, env: {STYLE: raise}, stateless: true, max_instances: 1}
- {name: learner, run: unruly, persistent: true}
- {name: swept, run: unruly, params: {X: [1, 2]}}";

fn room_with_named_bots() -> Room {
    let room = Room::with(NAMED);
    room.write("mine/bot.sh", "echo >>../starts.log; exec unruly --play $STYLE");
    room
}

#[test]
fn a_match_takes_bots_by_name_with_all_their_keys_and_the_files_game() {
    let room = room_with_named_bots();
    let flags = "--hands 20 --seed 1";
    let by_name = room.json(&format!("match MINE builtin:fold {flags}"));
    let by_command = room.json(&format!("match 'unruly --play raise' builtin:fold --game omaha {flags}"));
    assert_eq!(by_name["digest"], by_command["digest"]);
    assert_eq!(by_name["bots"][0]["name"], "mine");
    room.ok(&format!("rerun {}", by_name["dir"]));

    let twice = room.json(&format!("match mine mine swept-X=2 --game holdem {flags}"));
    assert_eq!([&twice["bots"][1]["name"], &twice["game"]["preset"]], ["mine-2", "holdem"]);
    assert_eq!(room.json(&format!("match learner mine {flags}"))["duplicate"], false);
    room.arena("match swept mine").fails(2, &["`swept` stands for `swept-X=1` and `swept-X=2`"]);
    room.arena("test learner mine").fails(2, &["`learner` is persistent"]);

    room.write("arena.yaml", "bots: [");
    room.ok(&format!("match unruly builtin:call {flags}"));
    room.arena("match mine builtin:call").fails(2, &["arena.yaml:"]);
}

#[test]
fn a_test_starts_a_stateless_bot_once_for_all_its_stages() {
    let room = room_with_named_bots();
    let outcome = room.arena("test mine builtin:raise --game holdem --margin 0 --max-hands 2000 --json");
    let report: Value = serde_json::from_str(&outcome.out).unwrap();
    assert!(list(&report["looks"]).len() >= 3, "{report:#}");
    assert_eq!(std::fs::read_to_string(room.path("starts.log")).unwrap(), "\n");
}
