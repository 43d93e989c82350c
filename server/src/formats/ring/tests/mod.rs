mod audit;

use std::collections::BTreeSet;

use felt_arena_engine::MAX_CHIPS;
use felt_arena_proto::v1::request::Kind;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use self::audit::Audit;
use crate::{
    formats::trial::{any_game, big_blind, settings},
    referee::Floor,
};

const SIT_OUT: Kind = Kind::SitOut(felt_arena_proto::v1::SitOut {});
const COME_BACK: Kind = Kind::ComeBack(felt_arena_proto::v1::ComeBack {});
const LEAVE: Kind = Kind::Leave(felt_arena_proto::v1::Leave {});

#[test]
fn random_rooms_keep_the_rules_and_the_books() {
    let mut seen = BTreeSet::new();
    for seed in 0..300 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let ((preset, seats), bots) = (any_game(&mut rng), rng.random_range(2..=20));
        let extra = match rng.random_range(0..4) {
            0 if preset == "holdem" => ", big_blind_ante: 100",
            1 if preset == "holdem" && seats > 2 => ", straddle: 200, ante: 10",
            _ => "",
        };
        let text = format!(
            "{{format: ring, seed: {seed}, hands: 100, tables: {}, buy_in: [400, 3000], \
             game: {{preset: {preset}, seats: {seats}, stack: 1000{extra}}}, \
             bots: [{{run: builtin:call, buy_in: 400}}, {{run: builtin:call, copies: {}}}]}}",
            rng.random_range(1..=4),
            bots - 1
        );
        println!("{text}");
        let (mut audit, restlessness) = (Audit::new(settings(&text)), rng.random_range(0.0..0.8));
        while audit.step(0.4) {
            while rng.random_bool(restlessness) {
                let player = rng.random_range(0..bots);
                match rng.random_range(0..100) {
                    0 => audit.crash(player),
                    1..3 => audit.ask(player, LEAVE),
                    3..20 => audit.ask(player, SIT_OUT),
                    20..55 => audit.ask(player, COME_BACK),
                    55..75 => audit.ask(player, Kind::PayFee(rng.random())),
                    75..80 => {
                        audit.ask(player, Kind::AddChips([i64::MIN, 0, i64::MAX][rng.random_range(0..3)]))
                    }
                    _ => audit.ask(player, Kind::AddChips(rng.random_range(-1..30) * 100)),
                }
            }
        }
        assert_eq!(audit.float, 0, "bought in = cashed out + on the table");
        assert!(audit.hands.len() <= 100);
        seen.append(&mut audit.seen);
    }
    let all = ["a drop to two", "a fee", "a lone player's move", "a lost seat", "a refusal", "a top-up"];
    assert_eq!(seen, all.into());
}

/// One table, at which the first hand has been played.
fn table(seats: usize, bots: usize) -> Audit {
    let mut audit = Audit::new(settings(&format!(
        "{{format: ring, seed: 1, tables: 1, game: {{seats: {seats}}}, bots: [{{run: builtin:call, copies: {bots}}}]}}"
    )));
    next_hand(&mut audit);
    audit
}

fn next_hand(audit: &mut Audit) -> Vec<u32> {
    let hands = audit.hands.len();
    while audit.hands.len() == hands {
        assert!(audit.step(0.0));
    }
    audit.hands[hands].0.clone()
}

#[test]
fn a_player_who_sits_out_the_big_blind_waits_a_whole_round_for_it() {
    let mut audit = table(6, 6);
    let dodger = audit.hands[0].0[2];
    audit.ask(dodger, SIT_OUT);
    next_hand(&mut audit);
    audit.ask(dodger, COME_BACK);
    assert!((0..4).all(|_| !next_hand(&mut audit).contains(&dodger)));
    assert_eq!(big_blind(&next_hand(&mut audit)), dodger);
    assert!(audit.hands.iter().all(|(_, fees)| fees.iter().all(|&fee| fee == 0)));
}

#[test]
fn a_fee_buys_a_hand_as_soon_as_the_button_has_passed() {
    let mut audit = table(6, 6);
    let dodger = audit.hands[0].0[2];
    audit.ask(dodger, SIT_OUT);
    next_hand(&mut audit);
    audit.ask(dodger, COME_BACK);
    audit.ask(dodger, Kind::PayFee(true));
    // It sits between the button and the small blind.
    assert!(!next_hand(&mut audit).contains(&dodger));
    assert_eq!(next_hand(&mut audit)[4], dodger);
    next_hand(&mut audit);
    assert_eq!([&audit.hands[3].1, &audit.hands[4].1], [&[0, 0, 0, 0, 100, 0], &[0; 6]]);
}

#[test]
fn whoever_leaves_a_table_of_three_the_big_blind_moves_on() {
    // From the small blind, the big blind and the button, to the big blind and the button.
    for (leaver, next) in [(0, [2, 1]), (1, [2, 0]), (2, [0, 1])] {
        let mut audit = table(3, 3);
        let first = audit.hands[0].0.clone();
        audit.ask(first[leaver], LEAVE);
        assert_eq!(next_hand(&mut audit), next.map(|seat| first[seat]));
    }
}

#[test]
fn a_seat_is_kept_for_twenty_rounds_while_another_waits() {
    let mut audit = table(3, 4);
    let idler = audit.hands[0].0[0];
    audit.ask(idler, SIT_OUT);
    let is_seated = |audit: &mut Audit| {
        next_hand(audit);
        audit.accounts[idler as usize].table.is_some()
    };
    assert_eq!((0..30).take_while(|_| is_seated(&mut audit)).count(), 20);
    assert_eq!(audit.accounts.iter().filter(|account| account.table.is_some()).count(), 3);
}

#[test]
fn the_game_closes_when_nobody_will_play() {
    for request in [SIT_OUT, LEAVE] {
        let mut audit = table(2, 2);
        audit.ask(0, request);
        assert!((0..300).any(|_| !audit.step(0.0)));
        assert_eq!((audit.hands.len(), audit.float), (1, 0));
    }
}

#[test]
fn the_game_closes_before_a_stack_outgrows_the_engine() {
    let mut ring = table(2, 2).ring;
    ring.players[0].stack = MAX_CHIPS + 1;
    assert!(!ring.step(&mut Vec::new()));
}
