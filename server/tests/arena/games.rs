//! Every game, all the way from its name to a verified export.

use felt_arena_engine::Preset;
use felt_arena_proto::v1::{Betting, Rules};
use itertools::Itertools;
use serde_json::Value;

use crate::common::{Room, assert_has, list};

/// Plays random bots twice, and verifies the export.
fn play(room: &Room, game: &str, seats: usize, hands: usize) -> Value {
    let command =
        format!("match {} --game '{game}' --hands {hands} --seed 42", "builtin:random ".repeat(seats));
    // In duplicate each would win exactly nothing, and their chips would sum to 0 whatever went wrong.
    let [report, again] = ["--no-luck-correction", "--tables 50"]
        .map(|flag| room.json(&format!("{command} --no-duplicate {flag}")));
    assert_eq!(report["digest"], again["digest"], "{game}");
    let chips = list(&report["bots"]).iter().map(|bot| bot["chips"].as_i64().unwrap()).collect_vec();
    assert!(chips.iter().sum::<i64>() == 0 && chips.iter().any(|&chips| chips != 0), "{game}: {chips:?}");
    assert!(list(&report["bots"]).iter().all(|bot| bot["faults"] == 0), "{report:#}");
    assert_eq!(room.verify(""), format!("{hands} hands, 0 failed"), "{game}");
    report
}

#[test]
fn each_game_at_a_full_table_repeats_conserves_chips_and_verifies() {
    assert_eq!(Preset::all().len(), 24);
    for preset in Preset::all() {
        play(&Room::new(), preset.name, preset.description().max_seats(), 80);
    }
}

#[test]
fn house_games_are_played_as_written_and_told_to_the_bots() {
    let holdem = || Rules {
        game: "holdem".into(),
        family: "holdem".into(),
        betting: Betting::NoLimit.into(),
        seats: 3,
        stack: 10_000,
        small_blind: 50,
        big_blind: 100,
        min_bet: 100,
        ..Rules::default()
    };
    let other = |game: &str, family: &str, betting: Betting, draws: &[u32]| Rules {
        game: game.into(),
        family: family.into(),
        betting: betting.into(),
        draws: draws.into(),
        ..holdem()
    };
    let antes = |ante, rules| Rules { small_blind: 0, big_blind: 0, ante, min_bet: ante, ..rules };
    let houses = [
        (
            "straddle: 200, ante: 7",
            Rules { straddle: 200, ante: 7, ..holdem() },
            "straddles = [50, 100, 200]",
        ),
        (
            "big_blind_ante: 100, stack: 750",
            Rules { big_blind_ante: 100, stack: 750, ..holdem() },
            "[0, 100, 0]",
        ),
        ("blinds: [0, 100], muck: true", Rules { small_blind: 0, muck: true, ..holdem() }, "[0, 100, 0]"),
        ("blinds: none, ante: 25", antes(25, holdem()), "antes = [25, 25, 25]"),
        ("betting: half-pot", other("holdem", "holdem", Betting::HalfPot, &[]), "_betting = 'half-pot'"),
        (
            "preset: draw, betting: fixed-limit, cap: 2, draws: [3, 2, 1]",
            Rules { cap: 2, big_bet: 200, ..other("draw", "draw", Betting::FixedLimit, &[3, 2, 1]) },
            "_bet_cap = 2",
        ),
        (
            "preset: deuce-to-seven, betting: no-limit, draws: [5]",
            other("deuce-to-seven", "deuce-to-seven", Betting::NoLimit, &[5]),
            "variant = 'N2L1D'",
        ),
        (
            "preset: kkamkkami-3, draws: [2, 2, 1], quads_scoop: true",
            Rules {
                quads_scoop: true,
                ..antes(100, other("kkamkkami-3", "kkamkkami", Betting::HalfPot, &[2, 2, 1]))
            },
            "_quads_scoop = true",
        ),
        (
            "preset: badugi-hilo, blinds: [50, 100], betting: pot-limit",
            other("badugi-hilo", "badugi-hilo", Betting::PotLimit, &[4, 4, 4]),
            "antes = [0, 0, 0]",
        ),
    ];
    for (house, rules, exported) in houses {
        let room = Room::new();
        let game = format!("{{{house}}}");
        play(&room, &game, 3, 120);
        assert_has(&room.ok("export"), &[exported]);
        room.ok(&format!("match 'unruly --diary seen' builtin:call builtin:call --game '{game}' --hands 1"));
        let told = room.diaries("seen")[0].starts()[0].rules.clone().unwrap();
        assert!(told.description.is_some());
        assert_eq!(Rules { description: None, ..told }, rules);
    }
}

#[test]
fn a_game_without_blinds_is_scored_in_antes() {
    let room = Room::new();
    let bots = "builtin:raise builtin:fold --hands 10";
    let command = format!("match {bots} --game '{{preset: badugi-high, ante: 20}}'");
    let text = room.ok(&command);
    let report = room.json(&command);
    assert!(text.contains("antes/100") && !text.contains("bb/100"), "{text}");
    assert_eq!((&report["unit"], &report["bots"][0]["bb_per_100"]), (&"ante".into(), &100.0.into()));
}

#[test]
fn games_go_by_their_korean_and_everyday_names() {
    let room = Room::new();
    let decomposed = "\u{1112}\u{1169}\u{11af}\u{1103}\u{1165}\u{11b7}";
    for (name, preset) in [
        ("홀덤", "holdem"),
        (decomposed, "holdem"),
        ("깜깜이", "kkamkkami-2"),
        ("바둑이", "badugi"),
        ("로우볼", "lowball"),
        ("kkamkkami", "kkamkkami-2"),
        ("Ｈｏｌｄｅｍ", "holdem"),
        ("Hold'em", "holdem"),
        ("Deuce to Seven", "deuce-to-seven"),
    ] {
        let report = room.json(&format!("match builtin:call builtin:call --hands 2 --game \"{name}\""));
        assert_eq!(report["game"]["preset"], preset);
    }
}

#[test]
fn the_list_of_games_has_a_line_for_each() {
    let listed = Room::new().ok("games");
    let lines = listed.lines().skip(1).map(|line| line.split_whitespace().join(" ")).collect_vec();
    assert!(
        lines
            .iter()
            .map(|line| line.split(' ').next().unwrap())
            .eq(Preset::all().iter().map(|game| game.name))
    );
    assert_has(
        &lines[8],
        &["2-6", "draws 3-3", "half-pot, ante 100", "high and ace-to-five low, declared", "깜깜이"],
    );
}

#[test]
fn hands_with_no_decision_are_dealt_out_and_told() {
    let room = Room::new();
    let game = "--game '{blinds: none, ante: 100, stack: 100}'";
    let report = room.json(&format!("match 'unruly --diary seen' builtin:call {game} --hands 50 --tables 8"));
    assert_eq!((&report["hands"], &report["decisions"]), (&50.into(), &0.into()));
    assert!(room.hands(&report).iter().all(|hand| hand.board().len() == 10));
    assert_eq!(room.verify(""), "50 hands, 0 failed");
    assert_eq!(room.diaries("seen").iter().map(|visit| visit.results().len()).collect_vec(), [25, 25]);
    assert_has(&room.ok("replay --hand 1 --bot builtin:fold --as call"), &["0 of 0 decisions"]);
}

#[test]
fn news_that_fills_a_message_comes_in_batches_without_turns() {
    let room = Room::new();
    let game = "--game '{blinds: none, ante: 100, stack: 100}' --no-duplicate";
    let report = room.json(&format!("match 'unruly --diary seen' builtin:call {game} --hands 40000"));
    let visit = room.only_diary("seen");
    assert!(visit.batches().len() > 1 && visit.turns().is_empty());
    assert_eq!((visit.results().len(), &report["bots"][0]["faults"]), (40_000, &0.into()));
}

#[test]
fn long_hands_at_many_tables_are_split_over_batches() {
    // At 4,096 tables, the last turns of one step come to more than the 1 MiB at which a batch is cut.
    let room = Room::new();
    let bots = "'unruly --play raise --skip-results --tables 4096 --diary seen' 'unruly --play raise --skip-results --tables 4096'";
    let report = room
        .json(&format!("match {bots} --hands 4096 --tables 4096 --no-duplicate --game '{{stack: 6000}}'"));
    assert!(list(&report["bots"]).iter().all(|bot| bot["faults"] == 0), "{report:#}");
    let visit = room.only_diary("seen");
    assert!(visit.batches().iter().any(|batch| batch.turns.len() < 2048));
    assert!(visit.bytes.iter().all(|message| message.len() < (1 << 20) + 10_000));
}
