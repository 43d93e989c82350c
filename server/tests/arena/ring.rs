//! Ring games. The crate's own tests try the seating and the blinds at length.

use felt_arena_proto::v1::{FaultCode, RingState, notice::Kind};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{BotDiary, Room, assert_has, list, named};

fn ring(keys: &str, bots: &str) -> Room {
    Room::with(&format!("format: ring\nseed: 7\n{keys}\nbots: [{bots}]"))
}

/// Those that it was told of, without repeats.
fn states(visit: &BotDiary) -> Vec<RingState> {
    let state = |kind| if let Kind::RingStatus(status) = kind { Some(status.state()) } else { None };
    visit.notices().into_iter().filter_map(state).dedup().collect()
}

#[track_caller]
fn assert_books_balance(report: &Value) {
    for account in list(&report["standings"]).iter().chain([&report["books"]]) {
        let [bought, cashed, held, won] =
            ["bought_in", "cashed_out", "on_table", "chips"].map(|key| account[key].as_i64().unwrap_or(0));
        assert!(bought + won == cashed + held, "{account}");
    }
}

#[test]
fn the_example_runs_and_its_seed_fixes_the_game() {
    let room = Room::with(include_str!("../../../examples/ring.yaml"));
    let report = room.json("run --hands 40");
    assert_eq!(
        (&report["format"], &report["hands"], &report["tables"]),
        (&json!("ring"), &json!(40), &json!(2))
    );
    assert_eq!(named(&report["standings"], "tight-4")["hands"], 20);
    assert_books_balance(&report);
    assert_eq!(room.json("run --hands 40 --tables 2 --jobs 1")["digest"], report["digest"]);
    assert_ne!(room.json("run --hands 40 --seed 43")["digest"], report["digest"]);
    assert_has(
        &room.ok("run --hands 40"),
        &["A ring game of 40 hands at 2 tables", "buy-ins", "= cashed out 0 + on"],
    );
}

#[test]
fn stacks_carry_over_and_every_hand_verifies() {
    for (game, fee) in [
        ("{ante: 10, straddle: 200}", 110),
        ("{big_blind_ante: 100}", 100),
        ("{preset: deuce-to-seven}", 100),
        ("{preset: kkamkkami-2, blinds: [50, 100]}", 100),
        ("{preset: badugi-hilo, ante: 100}", 100),
    ] {
        let restless = "unruly --play mixed --ask fee,5:out,8:back,20:out,27:back,40:out,44:back";
        let bots = format!("{{name: restless, run: '{restless}'}}, {{run: unruly --play mixed, copies: 4}}");
        let room = ring(&format!("game: {game}\nhands: 60\nbuy_in: [300, 1000]"), &bots);
        let report = room.json("run");
        assert_books_balance(&report);
        assert!(report["books"]["buy_ins"].as_u64() > Some(5), "{game}: nobody went broke");
        assert_eq!(room.verify(""), "60 hands, 0 failed", "{game}");

        let hands = room.hands(&report);
        let own = hands.iter().filter(|hand| hand.players.contains(&"restless".into()));
        let own = own.map(|hand| (hand, hand.seat_of("restless"))).collect_vec();
        for (&(hand, seat), &(next, next_seat)) in own.iter().tuple_windows() {
            let left = hand.finishing_stacks[seat];
            assert_eq!(next.starting_stacks[next_seat], if left == 0 { 1000 } else { left });
        }
        let paid = |&(hand, seat): &(&crate::common::Phh, usize)| {
            seat > 1 && hand.antes[seat] + hand.fees.get(seat).unwrap_or(&0) == fee
        };
        assert!(own.iter().any(paid), "{game}");
    }
}

#[test]
fn a_seat_that_is_left_goes_to_the_waiting_list() {
    let bots = "{name: guest, run: unruly --diary seen --ask 10:leave, copies: 3}, {name: stayer, run: unruly, copies: 2}";
    let room = ring("game: {seats: 2}\ntables: 1\nhands: 20", bots);
    let report = room.json("run");
    assert_books_balance(&report);
    assert_eq!((&report["hands"], &report["tables"]), (&json!(20), &json!(1)));
    assert!(
        room.hands(&report)[10..]
            .iter()
            .all(|hand| hand.players.iter().all(|name| name.starts_with("stayer")))
    );
    assert!(report["books"]["cashed_out"].as_u64() > Some(0));

    // Three copies are three processes. One that waits has an empty batch before each hand, until it leaves.
    let diaries = room.diaries("seen");
    assert_eq!((diaries.len(), states(&diaries[0])), (3, vec![RingState::WaitingList]));
    assert_eq!((diaries[0].batches().len(), diaries[0].turns().len()), (11, 0));
}

#[test]
fn a_wrong_request_is_a_fault_and_changes_no_chips() {
    let play = |asks| {
        let bots =
            format!("{{name: mine, run: 'unruly --diary seen --ask {asks}'}}, builtin:call, builtin:call");
        let room = ring("hands: 12", &bots);
        (room.json("run"), room.only_diary("seen"))
    };
    let (right, visit) = play("5000,2:700,4:out,6:back");
    assert_eq!(named(&right["standings"], "mine")["bought_in"], 5700);
    use RingState::*;
    assert_eq!(states(&visit), [Newcomer, Playing, SittingOut, Newcomer, Playing]);

    let (wrong, visit) = play("3999,20001,5000,1:-5,1:back,2:700,3:9223372036854775807,4:out,6:back");
    assert_eq!((&wrong["digest"], &wrong["books"]), (&right["digest"], &right["books"]));
    let faults = json!({"buy_in_out_of_range": 4, "wrong_request": 1});
    assert_eq!(named(&wrong["standings"], "mine")["faults_by_code"], faults);
    assert_eq!(visit.faults().iter().filter(|fault| fault.code() == FaultCode::BuyInOutOfRange).count(), 4);
}

#[test]
fn a_bot_that_crashes_is_cashed_out_and_the_game_goes_on() {
    let room =
        ring("hands: 20", "{name: mine, run: unruly --sin crash --after 9}, builtin:call, builtin:call");
    let report = room.json("run");
    assert_books_balance(&report);
    let last = &report["standings"][2];
    let forfeit = &report["forfeits"][0];
    assert_eq!(
        (&last["name"], &last["forfeited"], &last["on_table"]),
        (&json!("mine"), &json!(true), &json!(0))
    );
    assert_eq!((&forfeit["hand"], &forfeit["code"]), (&last["hands"], &json!("disconnected")));
    assert_eq!(room.verify(""), "20 hands, 0 failed");
}

#[test]
fn replay_tells_who_sat_down_and_what_they_bought() {
    let room = ring("game: {seats: 2}\nhands: 4", "{run: builtin:call, copies: 4}");
    let player = room.hands(&room.json("run"))[1].players[0].clone();
    let lines = [format!("{player} sits down at table 2"), format!("{player} buys 10,000 chips")];
    assert_has(&room.ok("replay --hand 2"), &["Ring game, hand 2, table 2", &lines[0], &lines[1]]);
    assert!(!room.ok(&format!("replay --hand 4 --bot unruly --as {player}")).contains("buys"));
}
