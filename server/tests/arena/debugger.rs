//! Recorded play, sent to a bot again.

use felt_arena_proto::v1::{Spot, Turn, turn::Legal};
use itertools::Itertools;

use crate::common::{Room, assert_has, eventually, list};

const LEARNER: &str = "unruly --play learn";

#[test]
fn a_bot_is_sent_the_recorded_turns_and_its_answers_stand_beside_them() {
    let room = Room::new();
    let bots = "builtin:call 'unruly --play mixed --diary then' builtin:call";
    room.ok(&format!("match {bots} --game kkamkkami-2 --hands 12 --tables 3 --seed 42 --no-duplicate"));
    let then = room.only_diary("then");
    let (hand, turns) = then
        .turns()
        .into_iter()
        .into_group_map_by(|turn| turn.hand)
        .into_iter()
        .max_by_key(|(hand, turns)| (turns.len(), *hand))
        .unwrap();
    let replay =
        |bot: &str| room.arena(&format!("replay --hand {hand} --bot '{bot}' --as unruly --stateless"));

    let same = replay("unruly --play mixed --diary now").ok();
    assert_eq!(same.matches("| now: the same").count(), turns.len());
    assert_has(&same, &[&format!("differs from the record in 0 of {} decisions", turns.len())]);
    let now = room.only_diary("now");
    let without_id = |turn: &Turn| Turn { id: 0, table: 0, ..turn.clone() };
    assert!(now.turns().into_iter().map(without_id).eq(turns.into_iter().map(without_id)));
    assert!(now.turns().iter().all(|turn| turn.table < now.starts()[0].tables));

    assert_has(&replay("builtin:raise").ok(), &["| now: raises to", "<- differs"]);
    assert_has(&replay("unruly --sin raise-too-small").ok(), &["| now: raise_too_small: a raise to"]);
    let crashed = replay("unruly --sin crash");
    assert_eq!(crashed.code, Some(1));
    assert_has(&crashed.out, &["| now: no answer", "exited with status 3", "out of cheese"]);
    replay("false").fails(1, &["did not start"]);
    room.arena("replay --hand 1 --bot unruly --as unrul").fails(2, &["--as", "did you mean `unruly`?"]);
}

#[test]
fn a_bot_with_memory_is_sent_the_recorded_batches_in_every_format() {
    for format in [
        "hands: 300\ntables: 7\nduplicate: false",
        "format: ring\nhands: 150",
        "format: tournament\nrepeat: 5\ntables: 3\nstructure: turbo",
    ] {
        let asks = if format.contains("ring") { "--ask 6000,4:out,9:back" } else { "" };
        let bots =
            format!("[builtin:random, {{name: mine, run: '{LEARNER} {asks} --diary then'}}, builtin:call]");
        let room = Room::with(&format!("game: {{seats: 3}}\nseed: 1\n{format}\nbots: {bots}"));
        room.ok("run");
        let report = room.json(&format!("replay --as mine --bot '{LEARNER} {asks} --diary now'"));
        let then = room.only_diary("then");
        let now = room.only_diary("now");
        assert!(then.without_timing() == now.without_timing(), "{format}");
        assert_eq!((&report["differing"], &report["decisions"]), (&0.into(), &then.turns().len().into()));
    }
}

#[test]
fn a_learner_reaches_a_late_hand_in_the_same_state_only_with_the_earlier_ones() {
    let room = Room::new();
    room.ok(&format!("match '{LEARNER}' builtin:random --hands 400 --tables 5 --seed 1"));
    let differs = |hand, flag| {
        room.ok(&format!("replay --hand {hand} --as unruly --bot '{LEARNER}' {flag}")).contains("<- differs")
    };
    assert!(!(391..=400).any(|hand| differs(hand, "")));
    assert!((391..=400).any(|hand| differs(hand, "--stateless")));
}

#[test]
fn a_persistent_bot_is_sent_its_earlier_matches_too() {
    let room = Room::with(&format!(
        "hands: 60\nseed: 1\nbots: [{{name: mine, run: {LEARNER}, persistent: true}}, builtin:random, builtin:call]"
    ));
    room.ok("run");
    let report = room.json("replay --match mine,call --bot mine");
    assert_eq!(report["differing"], 0);
    assert!(report["decisions"].as_u64() < room.json("replay --bot mine")["decisions"].as_u64());
}

#[test]
fn the_differences_of_a_changed_bot_are_listed_in_order_and_the_first_is_played_on() {
    let room = Room::new();
    room.ok("match unruly builtin:call --hands 30 --seed 1");
    let changed = "replay --as unruly --bot 'unruly --play raise --note why'";
    let report = room.json(&format!("{changed} --all"));
    assert_eq!((&report["decisions"], &report["differing"]), (&120.into(), &120.into()));
    let places = list(&report["differences"])
        .iter()
        .map(|turn| (turn["hand"].as_u64(), turn["decision"].as_u64()))
        .collect_vec();
    assert!(places.len() == 120 && places.is_sorted());
    assert_eq!(
        report["differences"][0],
        serde_json::json!({"match": 1, "hand": 1, "decision": 2, "recorded": "checks or calls", "now": "raises to 200", "note": "why"})
    );

    let text = room.ok(changed);
    assert_has(
        &text,
        &[
            "decision 2 of this hand",
            "| now: raises to 200 “why”  <- differs",
            "120 of 120 decisions",
            "--all",
            "--match 1 --hand 1 --play-on",
        ],
    );
    let played_on = room.shell(text.lines().last().unwrap()).finish().ok();
    assert_has(&played_on, &["Played on from there", "unruly bets 100", "Pot 1,000", "as recorded"]);
    assert!(!room.ok("replay --hand 1 --as unruly --bot unruly --play-on").contains("Played on"));
    room.arena("replay --bot builtin:call").fails(2, &["--as", "unruly, call"]);
    room.arena("replay --as call --bot 'unruly --games badugi'").fails(1, &["it plays `badugi`, not holdem"]);
}

#[test]
fn a_stop_sends_one_turn_alone_with_the_clock_off_once_enter_is_pressed() {
    let room = Room::new();
    room.ok(&format!("match '{LEARNER}' builtin:call --hands 80 --tables 8 --seed 1"));
    room.shell("mkfifo keys").finish().ok();
    let referee = room.start("replay --hand 41 --decision 2 <>keys");
    let variables = eventually("the address", || {
        referee.err().lines().find(|line| line.contains("ARENA_TOKEN")).map(str::to_owned)
    });
    let bot = room.shell(&format!("{variables} {LEARNER} --diary now"));
    eventually("the pause", || referee.err().contains("press Enter").then_some(()));
    assert_has(&referee.err(), &["`turn.hand` is 41", "has 3 events"]);
    assert!(room.only_diary("now").turns().iter().all(|turn| turn.hand != 41));

    room.shell("echo >keys").finish().ok();
    assert_has(&referee.finish().ok(), &["| now: the same", "in 0 of 1 decision"]);
    bot.finish().ok();
    let now = room.only_diary("now");
    let last = &now.batches().last().unwrap().turns;
    assert_eq!(
        (last.len(), last[0].hand, last[0].history.len(), now.starts()[0].clock.unwrap().decision_ms),
        (1, 41, 3, 0)
    );
    room.arena("replay --hand 41 --decision 99").fails(2, &["no decision 99", "this hand has"]);
    room.arena("replay --hand 41 --decision 1 --as unruly").fails(2, &["that one was `call`'s"]);
}

#[test]
fn a_spot_is_the_turn_that_was_sent() {
    for game in ["holdem", "kkamkkami-2"] {
        let room = Room::new();
        room.ok(&format!("match 'unruly --play mixed --diary a' 'unruly --diary b' --game {game} --hands 3 --no-duplicate --tables 1 --seed 3"));
        let diaries = [room.only_diary("a"), room.only_diary("b")];
        let sent = diaries.iter().flat_map(|visit| visit.turns()).filter(|turn| turn.hand == 3).collect_vec();
        for decision in 1..=sent.len() {
            let spot = Spot::from_json(&room.ok(&format!("spot --hand 3 --decision {decision}"))).unwrap();
            assert!(
                sent.iter().any(|&turn| Some(Turn { id: 1, ..turn.clone() }) == spot.turn),
                "{game}, {decision}"
            );
            assert!(spot.played.is_some() && spot.match_start.unwrap().rules.unwrap().game == game);
        }
        room.arena(&format!("spot --hand 3 --decision {}", sent.len() + 1)).fails(2, &["no decision"]);
    }
}

#[test]
fn a_spot_is_set_up_by_hand() {
    let room = Room::new();
    let turn = |flags: &str| Spot::from_json(&room.ok(&format!("spot {flags}"))).unwrap().turn.unwrap();
    let flop = turn(
        "--hole 'As Kd' --board Qh7c2d --stacks '4,000 10,000' --actions 'Raise to 300, call; bet 1,000'",
    );
    assert_eq!((flop.seat, &*flop.hole, flop.pot, flop.seats[0].stack), (1, "AsKd", 1600, 2700));
    assert!(
        matches!(flop.legal, Some(Legal::Bet(bet)) if (bet.to_call, bet.min_raise_to, bet.max_raise_to) == (1000, 2000, 9700))
    );
    let drawn = turn("--game draw --hole 2c3c4c5c9dAs --actions 'call check throw 9d draw 2'");
    assert_eq!((&*drawn.hole, &*drawn.discards), ("2c3c4c5cAs", "9d"));

    for (flags, parts) in [
        ("--hole AsAs", ["As", "cannot arise"]),
        ("--hole AsKd --actions 'raise 150'", ["minimum of 200", "cannot arise"]),
        ("--hole AsKd --actions 'call check'", ["--board", "3 cards, not 0"]),
        ("--hole AsKd --actions fold", ["--actions", "over"]),
        ("--hole AsKd --actions 'call limp'", ["action 2", "`limp`"]),
        ("--hole AsKd --stacks 100", ["--stacks", "2 to 23"]),
    ] {
        room.arena(&format!("spot {flags}")).fails(2, &parts);
    }
}

#[test]
fn a_note_stands_beside_its_action_capped_and_harmless_and_no_opponent_sees_it() {
    let room = Room::new();
    let note = format!("secret {{hole}} \x1b[2J{}", "é".repeat(500));
    let report =
        room.json(&format!("match \"unruly --note '{note}'\" 'unruly --diary other' --hands 4 --seed 1"));
    let story = room.ok("replay --hand 1");
    let line = story.lines().find(|line| line.contains("secret")).unwrap();
    assert!(
        line.contains("unruly checks") && line.contains("\\u{1b}[2J") && line.matches('é').count() == 92,
        "{line}"
    );
    assert!(
        room.diaries("other").iter().all(|visit| !format!("{:?}", visit.without_timing()).contains("secret"))
    );
    assert_eq!(report["digest"], room.json("match unruly unruly --hands 4 --seed 1")["digest"]);
}

#[test]
fn strict_play_stops_at_the_first_fault_with_the_command_that_shows_it() {
    for (sin, parts) in [
        ("raise-too-small", ["raise_too_small", "below the minimum"]),
        ("crash", ["disconnected", "out of cheese"]),
    ] {
        let room = Room::new();
        let stopped = room.arena(&format!(
            "match builtin:call 'unruly --sin {sin} --after 700' --hands 1e9 --tables 50 --strict"
        ));
        stopped.fails(1, &["strict play has stopped at a fault of `unruly`", parts[0], parts[1]]);
        assert_has(
            &room.shell(stopped.err.lines().last().unwrap()).finish().ok(),
            &[&format!("! unruly, {}", parts[0])],
        );
    }
    Room::new().ok("match builtin:call unruly --hands 20 --strict");
}
