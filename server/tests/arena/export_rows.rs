//! `export` as a table: a row for each bot and hand, the choice of columns, and names that must stay apart.

use std::path::Path;

use itertools::Itertools;
use rustix::process::Signal;
use serde_json::Value;

use crate::common::{Room, assert_has, eventually, list, named};

fn rows(room: &Room, flags: &str) -> Vec<Value> {
    let lines = room.ok(&format!("export run --format jsonl {flags}"));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Asserts that a bot's rows add up to its figures in a report. A figure that the report lacks is not compared.
#[track_caller]
fn assert_adds_up<'a>(rows: impl IntoIterator<Item = &'a Value>, bot: &Value) {
    let own = rows.into_iter().filter(|row| row["name"] == bot["name"]).collect_vec();
    assert_eq!(own.len(), bot["hands"], "{bot:#}");
    assert_eq!(own.iter().map(|row| row["chips"].as_i64().unwrap()).sum::<i64>(), bot["chips"], "{bot:#}");
    for (column, field) in [
        ("chips", "raw_bb_per_100"),
        ("corrected_chips", "bb_per_100"),
        ("all_in_chips", "all_in_bb_per_100"),
    ] {
        let Some(reported) = bot[field].as_f64() else { continue };
        let big_blinds =
            own.iter().map(|row| row[column].as_f64().unwrap() / row["big_blind"].as_f64().unwrap());
        let rate = 100.0 * big_blinds.sum::<f64>() / own.len() as f64;
        assert!(
            (rate - reported).abs() < 1e-9 * reported.abs().max(1.0),
            "{column} gives {rate} for {bot:#}"
        );
    }
}

fn is_counted(row: &&Value) -> bool {
    row["counted"] == true
}

#[test]
fn hand_rows_add_up_to_the_report_in_every_format() {
    for keys in [
        "hands: 2100",
        "hands: 60\nrounds: 2\nduplicate: false\ngame: holdem-limit",
        "hands: 90\ngame: {seats: 3, straddle: 200}",
        "hands: 40\ngame: kkamkkami-3",
        "hands: 300\nformat: ring\ngame: {seats: 2}",
        "format: tournament\nrepeat: 2\ngame: {stack: 500}",
    ] {
        let room =
            Room::with(&format!("{keys}\nseed: 5\nbots: [builtin:random, builtin:tight, builtin:fold]"));
        let report = room.json("run --out run");
        let all = rows(&room, "--rows hands");
        assert!(all.iter().map(|row| [&row["match"], &row["hand"], &row["name"]]).all_unique());
        list(&report["standings"]).iter().for_each(|bot| assert_adds_up(&all, bot));
        for played in report["matches"].as_array().into_iter().flatten() {
            let own = all.iter().filter(|row| row["match"] == played["match"]);
            list(&played["bots"]).iter().for_each(|bot| assert_adds_up(own.clone(), bot));
        }
        let is_corrected = report["method"].as_str().unwrap().contains("luck_correction");
        assert_eq!(
            all.iter().any(|row| row["chips"].as_f64() != row["corrected_chips"].as_f64()),
            is_corrected
        );

        let chosen =
            all.iter().filter(|row| row["name"] == "tight" && row["match"] == 1).cloned().collect_vec();
        assert_eq!(rows(&room, "--rows hands --as tight --match 1"), chosen);
    }
}

#[test]
fn a_hand_row_describes_the_hand_of_the_history() {
    let room = Room::new();
    let report = room.json("match builtin:fold builtin:random builtin:call --hands 30 --seed 1 --out run");
    let all = rows(&room, "--rows hands");
    let decisions = rows(&room, "--columns hand,seat");
    for (seats, hand) in all.chunks(3).zip_eq(room.hands(&report)) {
        let streets = hand.actions.iter().filter_map(|action| action.strip_prefix("d db ")).join("");
        for (seat, row) in seats.iter().enumerate() {
            assert_eq!(row["hand"], hand.hand);
            assert_eq!(row["deal"], hand.deal);
            assert_eq!(row["name"], hand.players[seat]);
            assert_eq!(row["hole"], hand.holes()[seat]);
            assert_eq!(row["board"].as_str().unwrap_or_default(), streets);
            assert_eq!(row["chips"], hand.payoff(seat));
            let own = decisions.iter().filter(|own| own["hand"] == row["hand"] && own["seat"] == seat);
            assert_eq!(row["decisions"], own.count());
        }
    }
}

#[test]
fn rows_that_the_standings_leave_out_after_a_forfeit_are_marked() {
    let room = Room::with(
        "{hands: 80, seed: 1, bots: [unruly --sin crash --after 30, builtin:random, builtin:call]}",
    );
    let report = room.json("run --out run");
    let all = rows(&room, "--rows hands");
    list(&report["standings"]).iter().for_each(|bot| assert_adds_up(all.iter().filter(is_counted), bot));
    let first = all.iter().filter(|row| row["match"] == 1);
    list(&report["matches"][0]["bots"]).iter().for_each(|bot| assert_adds_up(first.clone(), bot));
    assert_eq!(first.filter(|row| row["forfeited"] == true).count(), report["matches"][0]["forfeited_hands"]);
    assert_has(&room.arena("export run --format csv --rows hands").err, &["leave out 160 rows", "`counted`"]);
}

#[test]
fn hand_rows_of_a_stopped_run_add_up_to_its_statistics() {
    let room = Room::new();
    let waiter = "'unruly --play mixed --sin wait --after 150 --tables 1 --diary diary'";
    let playing = room
        .start(&format!("match builtin:random {waiter} --hands 600 --seed 1 --decision-time off --out run"));
    room.until_waiting("diary");
    eventually("some hands", || (!room.arena("export run").out.is_empty()).then_some(()));
    playing.signal(Signal::KILL);
    playing.finish();

    let all = rows(&room, "--rows hands");
    let stored = room.ok("export run").matches("variant = ").count();
    let warnings = room.arena("export run --format csv --rows hands").err;
    assert_has(&warnings, &["not finished"]);
    assert_eq!(
        warnings.contains(&format!("leave out {} hand", stored - all.len() / 2)),
        stored > all.len() / 2
    );
    if !all.is_empty() {
        list(&room.json("stats run")["bots"]).iter().for_each(|bot| assert_adds_up(&all, bot));
    }
}

#[test]
fn hand_rows_of_a_host_add_up_to_its_hands_and_chips() {
    let room = Room::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/1/served/run.sqlite");
    room.write("run/run.sqlite", std::fs::read(stored).unwrap());
    let all = rows(&room, "--rows hands");
    assert!(!all.is_empty());
    for bot in list(&room.json("standings run")["standings"]) {
        let totals = serde_json::json!({"name": bot["name"], "hands": bot["hands"], "chips": bot["chips"]});
        assert_adds_up(all.iter().filter(is_counted), &totals);
    }
    list(&room.json("stats run")["bots"]).iter().for_each(|bot| assert_adds_up(&all, bot));
}

#[test]
fn decision_rows_warn_of_the_hands_that_they_lack() {
    let room = Room::new();
    let report = room.json("match builtin:fold builtin:raise --hands 20 --out run");
    let warning = |flags: &str| room.arena(&format!("export run --format csv {flags}")).err;
    assert_has(&warning("--as raise"), &["in 10 hands, the bot had no turn", "`--rows hands`"]);
    assert_has(&warning(""), &["in 10 hands, a bot had no turn"]);
    for flags in ["--as fold", "--as raise --without payoff", "--as raise --rows hands"] {
        assert_eq!(warning(flags), "");
    }
    assert_adds_up(&rows(&room, "--as raise --rows hands"), named(&report["bots"], "raise"));
    for (format, opening) in [("phh", "variant = "), ("acpc", "STATE:"), ("pokerstars", "PokerStars Hand")] {
        assert_eq!(room.ok(&format!("export run --format {format} --as raise")).matches(opening).count(), 20);
    }
}

#[test]
fn each_column_is_the_same_alone_as_among_all() {
    let room = Room::new();
    room.ok("match 'unruly --mix 0,0.5,0.5' builtin:random --hands 80 --seed 1 --out run");
    for kind in ["decisions", "hands"] {
        let all = rows(&room, &format!("--rows {kind}"));
        for column in all[0].as_object().unwrap().keys() {
            let alone = rows(&room, &format!("--rows {kind} --columns {column}"));
            assert!(
                alone.iter().zip_eq(&all).all(|(one, row)| *one == serde_json::json!({column: row[column]}))
            );
        }
    }
    let text = room.ok("export run --format csv --rows HANDS --columns 'Name, hand,chips' --without chips");
    assert!(text.starts_with("name,hand\n") && text.lines().count() == 161, "{text}");
}

#[test]
fn wrong_columns_are_refused_before_anything_is_written() {
    let room = Room::new();
    room.ok("match builtin:call builtin:fold --hands 2");
    for (flags, reason) in [
        ("--format csv --columns hand,histroy", "no column `histroy`; did you mean `history`?"),
        ("--format csv --columns corrected_chips", "give `--rows hands`"),
        ("--format csv --columns hand,HAND", "`hand` is given twice"),
        ("--format csv --columns hand,", "no column ``"),
        ("--format jsonl --columns pot --without pot", "no column is left"),
        ("--rows hands", "--format phh has no rows or columns to choose; give `--format csv`"),
    ] {
        room.arena(&format!("export {flags}")).fails(2, &[reason]);
    }
}

#[test]
fn two_names_never_become_one() {
    let names = ["a(1)", "a[1]", "a_1_", "b c", "b|c", "b c ", "=d", "'=d"];
    let bots = names.iter().map(|name| format!("{{name: {name:?}, run: builtin:call}}")).join(", ");
    let room = Room::with(&format!("{{hands: 8, game: {{seats: 8}}, bots: [{bots}]}}"));
    room.ok("run --out run");
    let count = |names: Vec<&str>| names.into_iter().map(str::trim).unique().count();

    let stars = room.arena("export run --format pokerstars");
    let seats =
        stars.out.lines().filter_map(|line| line.strip_suffix(" ($10000 in chips)")?.split_once(": "));
    assert_eq!(count(seats.map(|(_, name)| name).collect()), 8);
    assert_has(&stars.err, &["`a(1)` is written as `a_1_~2`", "`a[1]` is written as `a_1_~3`"]);

    let log = room.ok("export run --format acpc");
    assert_eq!(count(log.trim_end().rsplit(':').next().unwrap().split('|').collect()), 8);

    for (command, column) in [("export run --rows hands", 3), ("export run", 4), ("stats run", 0)] {
        let text = room.ok(&format!("{command} --format csv"));
        let mut csv = csv::Reader::from_reader(text.as_bytes());
        assert_eq!(csv.records().map(|record| record.unwrap()[column].to_owned()).unique().count(), 8);
    }
}

#[test]
fn long_names_stay_apart_in_a_chart() {
    let bot = |name: &str| format!("{{name: the-very-{name}-bot-of-mine, run: builtin:call}}");
    let room = Room::with(&format!("{{format: ring, hands: 4, bots: [{}, {}]}}", bot("old"), bot("new")));
    room.ok("run");
    let (_view, pages) = room.pages("view");
    pages.settle();
    assert_has(&pages.ok("/matches/1"), &[">the-…mine<", ">the-…mine~2<"]);
}
