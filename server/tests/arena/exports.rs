//! `export` in the formats of other programs, and `--as`.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use serde_json::Value;

use crate::common::*;

const RING: &str = "{format: ring, hands: 150, seed: 3, game: {seats: 5, ante: 10, muck: true}, buy_in: [300, 20000], bots: [
    {run: builtin:random, buy_in: 300}, {run: builtin:random, buy_in: 900}, builtin:call, builtin:tight, builtin:fold, builtin:loose]}";

fn rows(room: &Room, flags: &str) -> Vec<Value> {
    let lines = room.ok(&format!("export --format jsonl {flags}"));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn number(row: &Value, column: &str) -> i64 {
    row[column].as_i64().unwrap()
}

#[test]
fn a_row_has_what_the_bot_was_sent_and_what_came_of_it() {
    for game in ["holdem", "kkamkkami-3"] {
        let room = Room::new();
        let bots = "'unruly --diary seen --play mixed' builtin:random builtin:call";
        let report =
            room.json(&format!("match {bots} --game {game} --hands 40 --no-duplicate --tables 1 --seed 1"));
        let all = rows(&room, "");
        let hands = room.hands(&report);
        assert_eq!(report["decisions"], all.len());
        let own = all.iter().filter(|row| row["bot"] == "unruly").cloned().collect_vec();
        assert_eq!(own, rows(&room, "--as UNRULY"));

        for (row, turn) in own.iter().zip_eq(room.only_diary("seen").turns()) {
            use felt_arena_proto::v1::turn::Legal;
            let text = |column: &str| row[column].as_str().unwrap_or_default();
            assert_eq!(
                [text("hole"), text("board"), text("discards")],
                [&turn.hole, &turn.board, &turn.discards]
            );
            assert_eq!(text("stacks"), turn.seats.iter().map(|seat| seat.stack).join(" "));
            assert_eq!(text("history").split(' ').filter(|&word| word != "/").count(), turn.history.len());
            let numbers = ["hand", "seat", "round", "pot"].map(|column| number(row, column));
            assert_eq!(numbers, [turn.hand as i64, turn.seat.into(), turn.round.into(), turn.pot]);
            let legal = ["to_call", "min_raise_to", "max_raise_to", "max_cards"]
                .map(|key| row[key].as_i64().unwrap_or(0));
            let due = match turn.legal.unwrap() {
                Legal::Bet(bet) => ("bet", [bet.to_call, bet.min_raise_to, bet.max_raise_to, 0]),
                Legal::Draw(draw) => ("draw", [0, 0, 0, draw.max_cards.into()]),
                other @ (Legal::Discard(_) | Legal::TurnUp(_)) => panic!("no game here has {other:?}"),
                Legal::Declare(_) => ("declare", [0; 4]),
            };
            assert_eq!((text("turn"), legal), due);
            assert_eq!(number(row, "payoff"), hands[turn.hand as usize - 1].payoff(turn.seat as usize));
        }
    }
}

#[test]
fn csv_has_the_cells_of_jsonl_and_no_formulas() {
    let room = Room::with(
        "{hands: 20, seed: 1, bots: [{name: '=1+1, \"a\"', run: 'unruly --mix 0,0.5,0.5'}, 'unruly --sin raise-too-small']}",
    );
    room.ok("run");
    let text = room.ok("export --format CSV");
    let rows = rows(&room, "");
    let mut csv = csv::Reader::from_reader(text.as_bytes());
    assert!(csv.headers().unwrap().iter().eq(rows[0].as_object().unwrap().keys()));
    for (record, row) in csv.records().zip_eq(&rows) {
        let cells = row.as_object().unwrap().values().map(|value| match value {
            Value::Null => String::new(),
            Value::String(text) if text.starts_with('=') => format!("'{text}"),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        });
        assert_eq!(record.unwrap(), cells.collect_vec());
    }
    assert_has(&text, &["call=0.5 raise:200=0.5", "raise_too_small", "\"'=1+1, \"\"a\"\"\""]);
    assert!(!room.ok("export --format csv --as unruly").contains("=0.5"));
}

#[test]
fn as_a_bot_no_format_has_a_card_that_was_not_shown() {
    let room = Room::new();
    let line = "match builtin:tight builtin:loose builtin:random --game '{muck: true}' --no-duplicate";
    let hands = room.hands(&room.json(&format!("{line} --hands 60 --seed the-secret")));
    for (format, opening) in [("phh", "\nvariant"), ("acpc", "\nSTATE"), ("pokerstars", "PokerStars Hand")] {
        let [whole, seen] =
            ["", "--as loose"].map(|flag| room.ok(&format!("export --format {format} {flag}")));
        assert!(!seen.contains("the-secret"));
        let [whole, seen] = [whole, seen]
            .map(|text| text.split(opening).skip(1).map(|hand| hand.replace(' ', "")).collect_vec());
        for ((hand, whole), seen) in hands.iter().zip_eq(whole).zip_eq(seen) {
            for (seat, hole) in hand.holes().into_iter().enumerate() {
                let is_shown = hand.actions.iter().any(|action| action.ends_with(&format!("sm {hole}")));
                assert!(whole.contains(hole));
                assert_eq!(
                    seen.contains(hole),
                    is_shown || seat == hand.seat_of("loose"),
                    "{hole} in {seen}"
                );
            }
        }
    }
    assert_eq!(room.verify("--as loose"), "60 hands, 0 failed");
    room.arena("export --as lose").fails(2, &["--as", "did you mean `loose`?"]);
}

#[test]
fn as_a_bot_a_draw_game_hides_the_discards_and_still_verifies() {
    let room = Room::new();
    let bots = format!("builtin:loose{}", " builtin:random".repeat(5));
    room.ok(&format!("match {bots} --game '{{preset: deuce-to-seven, cap: 1}}' --hands 120 --seed 1"));
    let hands = Phh::all_in(&room.ok("export --as loose"));
    for hand in &hands {
        let own = format!("p{} ", hand.seat_of("loose") + 1);
        let private =
            hand.actions.iter().filter(|action| action.starts_with("d dh") || action.contains(" sd "));
        private.for_each(|action| assert_eq!(action.contains(&own), !action.contains("??"), "{action}"));
    }
    assert!(hands.iter().flat_map(|hand| &hand.actions).any(|action| action.contains("sd ??")));
    assert_eq!(room.verify("--as loose"), "120 hands, 0 failed");
    assert!(rows(&room, "--as loose").iter().any(|row| row["thrown"].is_string()));
}

#[test]
fn as_a_bot_only_its_own_hands_are_written() {
    let room = Room::with(RING);
    let hands = room.hands(&room.json("run"));
    let own = hands
        .iter()
        .filter(|hand| hand.players.contains(&"call".to_owned()))
        .map(|hand| hand.hand)
        .collect_vec();
    assert!(own.len() < hands.len());
    assert_eq!(Phh::all_in(&room.ok("export --as call")).iter().map(|hand| hand.hand).collect_vec(), own);
}

#[test]
fn an_acpc_log_adds_up_to_the_report() {
    let room = Room::with(
        "{game: acpc-limit, hands: 40, bots: [{name: 'a: b|c', run: builtin:random}, builtin:call]}",
    );
    let chips = number(named(&room.json("run")["standings"], "call"), "chips");
    let log = room.ok("export --format acpc");
    let mut totals = BTreeMap::new();
    for (state, hand) in log.lines().filter(|line| line.starts_with("STATE:")).zip_eq(0..40) {
        let (_, id, _, _, values, names) = state.split(':').collect_tuple().unwrap();
        assert_eq!(id, hand.to_string());
        for (name, value) in names.split('|').zip_eq(values.split('|')) {
            *totals.entry(name).or_insert(0) += value.parse::<i64>().unwrap();
        }
    }
    assert_eq!(totals, [("a__b_c", -chips), ("call", chips)].into());
    assert_has(&log, &["# maxRaises = 3 4 4 4\n", &format!("\nSCORE:{}|{chips}:a__b_c|call\n", -chips)]);
}

/// Adds up a hand as a tracker does, and returns each player's result.
fn track(hand: &str) -> HashMap<&str, i64> {
    let (play, summary) = hand.split_once("*** SUMMARY ***\n").unwrap();
    let dollars = |text: &str| -> Vec<i64> {
        text.split('$')
            .skip(1)
            .map(|rest| rest.split([' ', ')', '.', '/']).next().unwrap().parse().unwrap())
            .collect()
    };
    let mut stacks = HashMap::new();
    let mut results = HashMap::new();
    let mut bets = HashMap::new();
    let mut collected = 0;
    for line in play.lines().skip(2) {
        let amounts = dollars(line);
        if let Some((_, name)) =
            line.strip_prefix("Seat ").and_then(|seat| seat.split([':', '(']).map(str::trim).next_tuple())
        {
            stacks.insert(name, amounts[0]);
        } else if line.starts_with("***") && !line.contains("HOLE") {
            bets.clear();
        } else if let Some((_, name)) = line.split_once(" returned to ") {
            *results.get_mut(name).unwrap() += amounts[0];
        } else if let Some((name, _)) = line.split_once(" collected ") {
            *results.entry(name).or_default() += amounts[0];
            collected += amounts[0];
        } else if let Some((name, action_text)) = line.split_once(": ").filter(|_| !amounts.is_empty()) {
            let highest = bets.values().copied().max().unwrap_or(0);
            let bet = bets.entry(name).or_insert(0);
            let paid = if action_text.starts_with("raises") { amounts[1] - *bet } else { amounts[0] };
            assert!(!action_text.starts_with("raises") || amounts[0] + highest == amounts[1], "{hand}");
            *bet += if action_text.contains("ante") { 0 } else { paid };
            *results.entry(name).or_default() -= paid;
            assert_eq!(stacks[name] + results[name] == 0, action_text.ends_with(" and is all-in"), "{hand}");
        }
    }
    let pots = dollars(summary.split(" |").next().unwrap());
    assert!(
        pots[0] == collected && (pots.len() == 1 || pots[1..].iter().sum::<i64>() == collected),
        "{hand}"
    );
    results
}

#[test]
fn pokerstars_text_adds_up_with_walks_returned_bets_and_side_pots() {
    let limit = "{game: holdem-limit, hands: 20, seed: 1, bots: [builtin:fold, builtin:random]}";
    let deep = "{format: ring, hands: 9, seed: 1, buy_in: [300, 900], bots: [builtin:raise,
        {run: builtin:raise, buy_in: 300}, {run: builtin:call, buy_in: 500}, builtin:call]}";
    for (settings, parts) in [
        (RING, &["No Limit ($50/$100 USD)", "mucks hand", "posts the ante $10"][..]),
        (deep, &["from main pot", "from side pot-2", "Main pot $1200. Side pot-1 $600. Side pot-2 $200."]),
        (
            limit,
            &[
                "Hold'em Limit ($100/$200 USD)",
                "fold: folds\nUncalled bet ($50) returned to random\nrandom collected $100",
            ],
        ),
    ] {
        let room = Room::with(settings);
        let hands = room.hands(&room.json("run"));
        let text = room.ok("export --format pokerstars");
        assert_has(&text, parts);
        for (told, hand) in text.split_terminator("\n\n\n\n").zip_eq(&hands) {
            let results = track(told);
            for (seat, name) in hand.players.iter().enumerate() {
                assert_eq!(results[name.as_str()], hand.payoff(seat), "{told}");
            }
        }
        assert!(
            text.lines()
                .filter_map(|line| line.strip_prefix("PokerStars Hand #"))
                .map(|id| &id[..15])
                .all_unique()
        );
    }
}

#[test]
fn a_format_refuses_what_it_cannot_express() {
    let room = Room::new();
    room.ok("match builtin:call builtin:call --game badugi --hands 2");
    for format in ["acpc", "pokerstars"] {
        room.arena(&format!("export --format {format}")).fails(2, &[format, "badugi", "`--format phh`"]);
    }
    room.write("arena.yaml", RING);
    room.ok("run --out ring --hands 5");
    room.arena("export ring --format acpc").fails(2, &["stacks that carry over", "`--format phh`"]);
}
