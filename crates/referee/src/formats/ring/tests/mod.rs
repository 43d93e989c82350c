mod checker;

use std::collections::BTreeSet;

use felt_arena_engine::MAX_CHIPS;
use felt_arena_proto::v1::request::Kind;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use self::checker::RuleChecker;
use crate::{
    formats::testing::{any_game, big_blind, bots, game},
    play::Format,
    settings::{FormatSettings, GameSettings, RingSettings, Settings},
};

const SIT_OUT: Kind = Kind::SitOut(felt_arena_proto::v1::SitOut {});
const COME_BACK: Kind = Kind::ComeBack(felt_arena_proto::v1::ComeBack {});
const LEAVE: Kind = Kind::Leave(felt_arena_proto::v1::Leave {});

#[test]
fn random_rooms_keep_the_rules_and_the_books() {
    let mut seen = BTreeSet::new();
    for seed in 0..300 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (preset, seats) = any_game(&mut rng);
        let players = rng.random_range(2..=20);
        let mut game = GameSettings { stack: 1000, ..game(preset, seats) };
        match rng.random_range(0..4) {
            0 if preset == "holdem" => game.big_blind_ante = 100,
            1 if preset == "holdem" && seats > 2 => game = GameSettings { straddle: 200, ante: 10, ..game },
            _ => {}
        }
        let format = FormatSettings::Ring(RingSettings { buy_in: [400, 3000] });
        let mut settings = Settings::new(format, game, bots(players as usize), &seed.to_string());
        settings.hands = 100;
        settings.tables = rng.random_range(1..=4);
        settings.bots[0].buy_in = Some(400);
        println!("seed {seed}");
        let mut checker = RuleChecker::new(settings);
        let restlessness = rng.random_range(0.0..0.8);
        while checker.step(0.4) {
            while rng.random_bool(restlessness) {
                let player = rng.random_range(0..players);
                match rng.random_range(0..100) {
                    0 => checker.crash(player),
                    1..3 => checker.ask(player, LEAVE),
                    3..20 => checker.ask(player, SIT_OUT),
                    20..55 => checker.ask(player, COME_BACK),
                    55..75 => checker.ask(player, Kind::PayFee(rng.random())),
                    75..80 => {
                        checker.ask(player, Kind::AddChips([i64::MIN, 0, i64::MAX][rng.random_range(0..3)]))
                    }
                    _ => checker.ask(player, Kind::AddChips(rng.random_range(-1..30) * 100)),
                }
            }
        }
        assert_eq!(checker.float, 0, "bought in = cashed out + on the table");
        assert!(checker.hands.len() <= 100);
        seen.append(&mut checker.seen);
    }
    let all = ["a drop to two", "a fee", "a lone player's move", "a lost seat", "a refusal", "a top-up"];
    assert_eq!(seen, all.into());
}

/// One table, at which the first hand has been played.
fn table(seats: usize, players: usize) -> RuleChecker {
    let game = game("holdem", seats);
    let mut checker = RuleChecker::new(Settings {
        tables: 1,
        ..Settings::new(FormatSettings::Ring(RingSettings::new(&game)), game, bots(players), "1")
    });
    next_hand(&mut checker);
    checker
}

fn next_hand(checker: &mut RuleChecker) -> Vec<u32> {
    let hands = checker.hands.len();
    while checker.hands.len() == hands {
        assert!(checker.step(0.0));
    }
    checker.hands[hands].0.clone()
}

#[test]
fn a_player_who_sits_out_the_big_blind_waits_a_whole_round_for_it() {
    let mut checker = table(6, 6);
    let dodger = checker.hands[0].0[2];
    checker.ask(dodger, SIT_OUT);
    next_hand(&mut checker);
    checker.ask(dodger, COME_BACK);
    assert!((0..4).all(|_| !next_hand(&mut checker).contains(&dodger)));
    assert_eq!(big_blind(&next_hand(&mut checker)), dodger);
    assert!(checker.hands.iter().all(|(_, fees)| fees.iter().all(|&fee| fee == 0)));
}

#[test]
fn a_fee_buys_a_hand_as_soon_as_the_button_has_passed() {
    let mut checker = table(6, 6);
    let dodger = checker.hands[0].0[2];
    checker.ask(dodger, SIT_OUT);
    next_hand(&mut checker);
    checker.ask(dodger, COME_BACK);
    checker.ask(dodger, Kind::PayFee(true));
    // It sits between the button and the small blind.
    assert!(!next_hand(&mut checker).contains(&dodger));
    assert_eq!(next_hand(&mut checker)[4], dodger);
    next_hand(&mut checker);
    assert_eq!([&checker.hands[3].1, &checker.hands[4].1], [&[0, 0, 0, 0, 100, 0], &[0; 6]]);
}

#[test]
fn whoever_leaves_a_table_of_three_the_big_blind_moves_on() {
    // From the small blind, the big blind and the button, to the big blind and the button.
    for (out, next) in [(0, [2, 1]), (1, [2, 0]), (2, [0, 1])] {
        let mut checker = table(3, 3);
        let first = checker.hands[0].0.clone();
        checker.ask(first[out], LEAVE);
        assert_eq!(next_hand(&mut checker), next.map(|seat| first[seat]));
    }
}

#[test]
fn a_seat_is_kept_for_twenty_rounds_while_another_waits() {
    let mut checker = table(3, 4);
    let idler = checker.hands[0].0[0];
    checker.ask(idler, SIT_OUT);
    let is_seated = |checker: &mut RuleChecker| {
        next_hand(checker);
        checker.accounts[idler as usize].table.is_some()
    };
    assert_eq!((0..30).take_while(|_| is_seated(&mut checker)).count(), 20);
    assert_eq!(checker.accounts.iter().filter(|account| account.table.is_some()).count(), 3);
}

#[test]
fn the_game_closes_when_nobody_will_play() {
    for request in [SIT_OUT, LEAVE] {
        let mut checker = table(2, 2);
        checker.ask(0, request);
        assert!((0..300).any(|_| !checker.step(0.0)));
        assert_eq!((checker.hands.len(), checker.float), (1, 0));
    }
}

#[test]
fn the_game_closes_before_a_stack_outgrows_the_engine() {
    let mut ring = table(2, 2).ring;
    ring.players[0].stack = MAX_CHIPS + 1;
    assert!(!ring.step(&mut Vec::new()));
}
