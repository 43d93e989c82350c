//! `arena stats`.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{Room, assert_has, list, named};

fn stats(room: &Room, name: &str) -> Value {
    room.json(&format!("stats --as {name}"))["bots"][0].clone()
}

#[test]
fn every_section_adds_up_to_the_score() {
    let room = Room::with("hands: 300\nseed: 42\nbots: [builtin:tight, builtin:random, builtin:call]");
    let report = room.json("run");
    let score = named(&report["standings"], "tight");
    let stats = stats(&room, "tight");
    for rate in ["bb_per_100", "raw_bb_per_100"] {
        assert!((stats[rate].as_f64().unwrap() - score[rate].as_f64().unwrap()).abs() < 1e-6, "{rate}");
    }
    for section in ["by_position", "by_opponent", "by_street", "by_showdown", "by_starting_hand"] {
        for field in ["hands", "chips"] {
            let sum: i64 = list(&stats[section]).iter().map(|line| line[field].as_i64().unwrap()).sum();
            assert_eq!(score[field], sum, "{field} {section}");
        }
    }

    let hands = room.hands(&report);
    let own = hands.iter().filter(|hand| hand.players.iter().any(|name| name == "tight")).collect_vec();
    let on_button = own.iter().filter(|hand| hand.seat_of("tight") == 1).map(|hand| hand.payoff(1));
    assert_eq!(named(&stats["by_position"], "BTN")["chips"], on_button.sum::<i64>());
    let shown = own.iter().filter(|hand| hand.actions.iter().any(|action| action.contains(" sm ")));
    assert_eq!(named(&stats["by_showdown"], "showdown")["hands"], shown.count());
    let ace_queen = |hole: &str| hole.contains('A') && hole.contains('Q') && hole[1..2] != hole[3..];
    let with_ace_queen = own.iter().filter(|hand| ace_queen(hand.holes()[hand.seat_of("tight")]));
    assert_eq!(named(&stats["by_starting_hand"], "AQo")["hands"], with_ace_queen.count());

    let costliest = list(&stats["costliest_hands"]);
    assert!(costliest.len() == 5 && costliest.is_sorted_by(|a, b| a["bb"].as_f64() <= b["bb"].as_f64()));
    for costly in costliest {
        assert!(costly["chips"].as_i64() < Some(0) && costly["bb"].as_f64() >= Some(-100.0), "{costly}");
        assert_has(costly["reason"].as_str().unwrap(), &["% of the pot"]);
    }
    let told = room.shell(costliest[0]["command"].as_str().unwrap()).finish().ok();
    let hole = costliest[0]["hole"].as_str().unwrap();
    assert_has(
        &told,
        &[&format!("{} {}", &hole[..2], &hole[2..]), &format!("hand {} ", costliest[0]["hand"])],
    );
}

#[test]
fn habits_are_those_of_the_bots() {
    let room = Room::new();
    let habits =
        |name| ["vpip", "pfr", "three_bet", "aggression"].map(|habit| stats(&room, name)[habit].clone());
    room.ok("match builtin:raise builtin:call --hands 40 --game holdem-limit");
    assert_eq!(
        json!([habits("raise"), habits("call")]),
        json!([[1.0, 1.0, null, 1.0], [1.0, 0.0, 0.0, 0.0]])
    );
    room.ok("match builtin:raise builtin:raise --hands 40 --game badugi");
    assert_eq!(habits("raise")[2], 1.0);
    // In the big blind it checks, which puts in nothing of its own will.
    room.ok("match builtin:call builtin:call --hands 40");
    assert_eq!(habits("call")[0], 0.5);
}

#[test]
fn decision_times_show_a_slow_turn() {
    let room = Room::new();
    room.ok("match 'unruly --think 300 --tables 1' builtin:call --hands 200 --no-duplicate --time-bank 1h");
    let times = &stats(&room, "unruly")["decision_ms"];
    assert!(
        times["max"].as_f64() > Some(100.0) && times["median"].as_f64() < times["max"].as_f64(),
        "{times}"
    );
}

#[test]
fn csv_keeps_names_as_text_and_forfeits_are_marked() {
    let room = Room::with(
        "hands: 40\nbots:\n- {name: '=cmd,\"x\"', run: builtin:call}\n- {name: gone, run: unruly --sin crash}",
    );
    room.ok("run");
    let text = room.ok("stats --format csv");
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!(rows[0].iter().take(5).collect_vec(), ["'=cmd,\"x\"", "all", "all", "40", "40"]);
    assert!(rows.iter().flatten().all(|cell| !cell.starts_with('=')));
    assert_has(&room.ok("stats"), &["40 forfeited", "VPIP"]);
    room.arena("stats --bot gonee").fails(2, &["did you mean `gone`?"]);
}

#[test]
fn ring_games_and_tournaments_have_stats_too() {
    for format in ["format: ring\nhands: 60", "format: tournament\ngame: kkamkkami"] {
        let room = Room::with(&format!("{format}\nbots: [{{run: builtin:random, copies: 3}}]"));
        let report = room.json("run");
        assert_eq!(stats(&room, "random-2")["chips"], named(&report["standings"], "random-2")["chips"]);
    }
}
