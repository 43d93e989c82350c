//! Tournaments and satellites. The crate's own tests try the seating and the places at length.

use felt_arena_proto::v1::{Finish, TableMove, notice::Kind};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    common::{Room, assert_has, list, named},
    remote::{attach, invitation},
};

/// With short stacks and short levels.
fn tournament(game: &str, keys: &str, bots: &str) -> Room {
    Room::with(&format!(
        "format: tournament\nseed: 7\ngame: {{stack: 1000, {game}}}\nlevel_hands: 2\n{keys}\nbots: [{bots}]"
    ))
}

fn column(rows: &Value, key: &str) -> Vec<Value> {
    list(rows).iter().map(|row| row[key].clone()).collect()
}

#[test]
fn the_sit_and_go_example_is_fixed_by_its_seed_at_any_number_of_tables() {
    let example = include_str!("../../../examples/tournament.yaml");
    let room = Room::with(&example.replace("repeat: 500", "repeat: 4"));
    let report = room.json("run");
    assert_eq!(room.json("run --tables 3")["digest"], report["digest"]);
    assert_eq!(column(&report["tournaments"], "digest").iter().unique().count(), 4);
    for each in list(&report["tournaments"]) {
        assert_eq!((&each["pool"], &each["places"][0]["prize"]), (&json!(600), &json!(390)));
        assert_eq!(column(&each["places"], "name").iter().unique().count(), 6);
    }
    for bot in list(&report["standings"]) {
        let own = list(&report["tournaments"])
            .iter()
            .map(|each| named(&each["places"], bot["name"].as_str().unwrap()));
        let mean = |key: &str| own.clone().map(|place| place[key].as_f64().unwrap()).sum::<f64>() / 4.0;
        assert_eq!(bot["average_place"], mean("place"));
        assert_eq!(bot["roi"], (mean("prize") - 100.0) / 100.0);
        for figure in ["average_place_ci95", "in_the_money_ci95", "roi_ci95"] {
            assert!(bot[figure][0].as_f64() < bot[figure][1].as_f64(), "{bot}");
        }
    }

    room.write("arena.yaml", example.replace("repeat: 500", "repeat: 2"));
    assert_eq!(list(&room.json("run")["tournaments"]), &list(&report["tournaments"])[..2]);
    assert_has(&room.ok("run"), &["played 2 times, with 95% intervals", "in the money", "return"]);
}

#[test]
fn the_satellite_example_sends_three_to_the_main_event() {
    let room = Room::with(include_str!("../../../examples/satellite.yaml"));
    let report = room.json("run");
    let holders = |event: usize, key: &str| {
        let places = list(&report["tournaments"][event]["places"]).iter().filter(|place| place[key] == true);
        places.map(|place| place["name"].to_string()).sorted().collect_vec()
    };
    assert_eq!((holders(0, "won_ticket").len(), holders(0, "won_ticket")), (3, holders(1, "had_ticket")));
    assert_eq!(column(&report["tournaments"], "pool"), [3000, 12_000]);
    assert_eq!(room.verify(""), format!("{} hands, 0 failed", report["hands"]));
    assert_has(
        &room.ok("replay --match main --hand 1"),
        &["Tournament 2 of 2 (main), level 1", "with a ticket"],
    );
}

#[test]
fn two_tickets_to_one_event_pay_one_entry() {
    let satellite = "{bots: [a], buy_in: 0, tickets: {to: main, count: 2}}";
    let events = format!("repeat: 3\nevents: [{satellite}, {satellite}, {{name: main, bots: [b]}}]");
    let room =
        tournament("", &events, "{name: a, run: unruly --play mixed, copies: 3}, {name: b, run: unruly}");
    let report = room.json("run");
    let all = list(&report["tournaments"]);
    for (repetition, main) in all[6..].iter().enumerate() {
        let winners = [0, 3]
            .into_iter()
            .flat_map(|event| column(&all[event + repetition]["places"], "name").into_iter().take(2));
        let entrants = winners.unique().count() + 1;
        assert_eq!((list(&main["places"]).len(), &main["pool"]), (entrants, &json!(100 * entrants)));
    }
}

#[test]
fn every_hand_verifies_in_every_kind_of_game() {
    for (game, keys) in [
        ("seats: 3", "antes_from_level: 1"),
        ("seats: 2", "antes: big-blind\nantes_from_level: 1"),
        ("preset: badugi, seats: 4", "antes: big-blind\nantes_from_level: 2"),
        ("preset: kkamkkami-3", ""),
    ] {
        let room = tournament(game, &format!("repeat: 6\n{keys}"), "{run: unruly --play mixed, copies: 7}");
        let report = room.json("run");
        assert!(column(&report["standings"], "faults").iter().all(|faults| faults == 0));
        assert_eq!(room.verify(""), format!("{} hands, 0 failed", report["hands"]), "{game}");
        assert!(room.hands(&report).iter().any(|hand| hand.antes.iter().any(|&ante| ante > 0)));
    }
}

#[test]
fn a_bot_is_told_what_it_plays_for_and_replay_tells_it_the_same() {
    let bots = "{name: mine, run: unruly --diary seen --play mixed, copies: 5}";
    let room = tournament("seats: 3", "prizes: [300, 200]", bots);
    let report = room.json("run");
    let hands = room.hands(&report);
    let places = &report["tournaments"][0]["places"];
    for visit in room.diaries("seen") {
        let player = visit.starts()[0].player as usize;
        let notices = visit.notices();
        let name = format!("mine-{}", player + 1);
        for turn in visit.turns() {
            let view = turn.tournament.as_ref().unwrap();
            let hand = &hands[turn.hand as usize - 1];
            assert_eq!(
                (u64::from(view.level), view.level_hands_left),
                (hand.round.div_ceil(2), 1 + hand.round % 2)
            );
            assert_eq!(view.stacks[player], hand.starting_stacks[hand.seat_of(&name)]);
            assert_eq!(view.players_left as usize, view.stacks.iter().filter(|&&stack| stack > 0).count());
            assert_eq!((view.stacks.iter().sum(), &view.prizes[..]), (5000, &[300, 200][..]));
        }
        let tables = hands.iter().filter(|hand| hand.players.contains(&name)).map(|hand| hand.table).dedup();
        let moves = tables.map(|table| Kind::TableMove(TableMove { tournament: 1, table }));
        let [place, prize] = ["place", "prize"].map(|key| named(places, &name)[key].as_i64().unwrap());
        let finish = Kind::Finish(Finish { tournament: 1, place: place as u32, prize, ticket: false });
        assert_eq!(notices, moves.chain([finish]).collect_vec());

        let last = *visit.turns().last().unwrap();
        room.ok(&format!("replay --hand {} --as {name} --bot 'unruly --diary {name}'", last.hand));
        assert_eq!(room.only_diary(&name).turns().last().unwrap().tournament, last.tournament);
    }
    let story = room.ok(&format!("replay --hand {}", hands.len()));
    assert_has(&story, &["finishes in place 1, for 300", "finishes in place 2, for 200"]);
}

#[test]
fn a_bot_that_crashes_is_blinded_away_and_ranks_last() {
    let room =
        tournament("", "repeat: 3", "{name: mine, run: unruly --sin crash}, {run: builtin:fold, copies: 2}");
    let report = room.json("run");
    assert_eq!(
        (&report["standings"][2]["name"], &report["standings"][2]["entries"]),
        (&json!("mine"), &json!(3))
    );
    assert_eq!(column(&report["forfeits"], "name"), ["mine"]);
    assert_eq!(room.verify(""), format!("{} hands, 0 failed", report["hands"]));
}

#[test]
fn a_request_is_a_fault_in_a_tournament() {
    let [plain, asking] = ["", "--ask 5000"].map(|flag| {
        tournament("", "", &format!("{{name: mine, run: unruly {flag}}}, builtin:call")).json("run")
    });
    assert_eq!(asking["digest"], plain["digest"]);
    assert_eq!(named(&asking["standings"], "mine")["faults_by_code"], json!({"wrong_request": 1}));
}

#[test]
fn without_a_start_a_remote_bot_is_waited_for() {
    let room = tournament("", "", "remote, builtin:random");
    let referee = room.start("run --json");
    attach(&room, &invitation(&referee, 0), "").finish().ok();
    assert_eq!(
        referee.finish().json()["digest"],
        tournament("", "", "unruly, builtin:random").json("run")["digest"]
    );
}

#[test]
fn at_a_set_start_an_absent_bot_is_blinded_away_and_a_late_one_never_enters() {
    let bots = "{name: absent, run: remote}, {name: late, run: remote, late_entry: 1}, builtin:raise";
    let room = tournament("", "start: 50ms", bots);
    let report = room.json("run");
    assert_eq!(column(&report["tournaments"][0]["places"], "name"), ["raise", "absent"]);
    assert_eq!(report["tournaments"][0]["pool"], 200);
}

/// The first hand waits for a launched bot, while a remote one with these keys connects.
fn join_during_the_first_hand(keys: &str) -> (Room, Value) {
    let bots = format!("unruly --diary busy --sin wait, builtin:call, {{name: guest, run: remote{keys}}}");
    let room = tournament("", "start: now\ndecision_time: off", &bots);
    let referee = room.start("run --json");
    let invitation = invitation(&referee, 0);
    room.until_waiting("busy");
    // Once one of the two has been turned away, the other is known to be in.
    let guests = [(); 2].map(|()| attach(&room, &invitation, "--diary seen"));
    crate::common::eventually("a guest", || guests.iter().find(|guest| guest.err().contains("in use")));
    room.write("busy/go", "");
    let report = referee.finish().json();
    assert_eq!(report["tournaments"][0]["pool"], 300);
    (room, report)
}

#[test]
fn a_remote_bot_that_comes_after_the_start_takes_its_seat() {
    let (room, report) = join_during_the_first_hand("");
    assert_eq!(room.hands(&report)[0].players.len(), 3);
    let visit = room.diaries("seen").pop().unwrap();
    assert!(!visit.turns().is_empty());
    assert_eq!(visit.notices()[0], Kind::TableMove(TableMove { tournament: 1, table: 1 }));
}

#[test]
fn a_remote_bot_registers_late_with_a_full_stack() {
    let (room, report) = join_during_the_first_hand(", late_entry: 1");
    let hands = room.hands(&report);
    assert_eq!((hands[0].players.len(), hands[1].starting_stacks[hands[1].seat_of("guest")]), (2, 1000));
}
