//! The same seed gives the same match, dealt and seated as `docs/reference/seeds.md` says.

use felt_arena_engine::Seed;
use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::common::{Phh, Room, assert_has, list};

const FIELD: &str = "bots: [builtin:random, builtin:raise, builtin:call]\nhands: 160\nseed: 42\n";

fn callers(seats: usize) -> String {
    "builtin:call ".repeat(seats)
}

/// The players in seat order, as numbers from 0.
fn seating(hand: &Phh) -> Vec<usize> {
    let number =
        |name: &String| name.strip_prefix("call-").map_or(0, |nth| nth.parse::<usize>().unwrap() - 1);
    hand.players.iter().map(number).collect()
}

#[test]
fn the_digest_depends_on_the_seed_and_not_on_tables_or_jobs() {
    let room = Room::with(FIELD);
    let first = room.json("run");
    for flags in ["", "--tables 1", "--tables 1024", "--tables 7 --jobs 1", "--jobs 2", "--jobs 5"] {
        let again = room.json(&format!("run {flags}"));
        for field in ["digest", "standings", "cross_table"] {
            assert_eq!(again[field], first[field], "{flags}");
        }
    }
    assert_ne!(room.json("run --seed 43")["digest"], first["digest"]);
    let digests =
        list(&first["matches"]).iter().flat_map(|of| hex::decode(of["digest"].as_str().unwrap()).unwrap());
    assert_eq!(first["digest"], hex::encode(Sha256::digest(digests.collect_vec())));
}

/// A seed must give the same match in every version. If one of these changes, published results no longer replay.
#[test]
fn digests_are_pinned() {
    let room = Room::new();
    let pinned = [
        ("builtin:call builtin:call", "b6e82f5c13453bc2"),
        ("builtin:random builtin:raise", "dd774514cbd6bebc"),
        ("builtin:random builtin:call --no-duplicate --game holdem-limit", "4a143896e781c5af"),
        ("builtin:random builtin:raise builtin:call --game holdem-pot-limit", "ae6f1a846727a868"),
        ("builtin:random builtin:random builtin:call --game kkamkkami-2", "f77962b7f4bb90bc"),
        ("builtin:random builtin:random builtin:raise builtin:call --game badugi", "c0f309ba6c986dee"),
    ];
    let played = pinned.map(|(bots, _)| room.json(&format!("match {bots} --hands 240 --seed 42")));
    let digests = played.each_ref().map(|report| &report["digest"].as_str().unwrap()[..16]);
    assert_eq!(digests, pinned.map(|(_, digest)| digest));
}

#[test]
fn random_scores_exactly_nothing_against_itself() {
    for seats in [2, 3, 6] {
        let report = Room::new().json(&format!("match {} --hands 600", "builtin:random ".repeat(seats)));
        for bot in list(&report["bots"]) {
            assert_eq!((&bot["chips"], &bot["bb_per_100"]), (&0.into(), &0.0.into()), "{report:#}");
            assert_eq!(list(&bot["ci95"]), [0.0, 0.0]);
        }
    }
}

#[test]
fn a_learner_is_sent_the_same_on_every_run() {
    let sent = ["--jobs 1", "--jobs 1", "--jobs 2", "--jobs 4"].map(|jobs| {
        let room = Room::with(
            "bots:
             - {name: kept, run: unruly --play learn --diary kept, persistent: true}
             - {name: fresh, run: unruly --play learn --diary fresh}
             - builtin:random
             - {name: heavy, run: builtin:call, max_instances: 1}",
        );
        let digest = room.json(&format!("run --hands 60 --tables 5 --seed 42 {jobs}"))["digest"].clone();
        let fresh = room
            .diaries("fresh")
            .iter()
            .map(|visit| format!("{:?}", visit.without_timing()))
            .sorted()
            .collect_vec();
        assert_eq!(fresh.len(), 5);
        (digest, room.only_diary("kept").without_timing(), fresh)
    });
    assert!(sent.iter().all_equal());
}

#[test]
fn the_printed_command_plays_the_run_again() {
    let room = Room::new();
    room.write("my ladder.yaml", "bots: [builtin:random, builtin:call]");
    for command in [
        "run 'my ladder.yaml' --hands 100 --out first",
        "match --hands=100 --out=second --seed \"-it's 42 \" -- builtin:random builtin:call",
        "match 'unruly --play mixed' builtin:random --game '{preset: 바둑이, stack: 900}' --hands 100",
    ] {
        let first = room.ok(command);
        let [.., digest, _, seed, replay] = first.lines().collect_vec()[..] else { panic!("{first}") };
        assert!(digest.starts_with("Digest") && seed.starts_with("Seed"), "{first}");
        assert_has(&room.shell(replay.strip_prefix("Replay").unwrap()).finish().ok(), &[digest, seed]);
    }
}

#[test]
fn a_drawn_seed_matches_the_hash_given_out_before_play() {
    let seeds = [(); 2].map(|()| {
        let room = Room::new();
        let outcome = room.arena("match 'unruly --diary seen' builtin:call --hands 2 --no-duplicate --json");
        let announced = outcome.err.clone();
        let seed = outcome.json()["seed"].as_str().unwrap().to_owned();
        let hash = hex::encode(Sha256::digest(format!("felt-arena/v1/hash/{seed}")));
        assert_eq!(hex::decode(&seed).unwrap().len(), 32);
        assert!(announced.contains(&hash) && !announced.contains(&seed), "{announced}");
        assert_eq!(room.only_diary("seen").starts()[0].seed_hash, hash);
        seed
    });
    assert_ne!(seeds[0], seeds[1]);
}

#[test]
fn the_first_deal_is_the_manuals() {
    let room = Room::new();
    let hands = room.hands(&room.json("match builtin:call builtin:call --hands 2 --seed 42"));
    assert_eq!((hands[0].holes(), hands[0].board()), (vec!["7dKc", "5dKs"], "7c9c4hAcQd".into()));
}

#[test]
fn deals_and_seats_follow_the_manual_and_a_seed_alone_deals_them_again() {
    for (seats, duplicate) in [2, 3, 6].into_iter().cartesian_product([true, false]) {
        let room = Room::new();
        let flag = if duplicate { "" } else { "--no-duplicate" };
        let hands = room.hands(&room.json(&format!("match {} --hands 36 --seed 42 {flag}", callers(seats))));
        assert!(hands.iter().map(|hand| hand.hand).eq(1..=36));
        for (before, hand) in hands.iter().enumerate() {
            let (deal, leg) =
                if duplicate { (before / seats + 1, before % seats + 1) } else { (before + 1, 1) };
            let mut order = (0..seats).collect_vec();
            let turn = match (seats, duplicate) {
                (2, _) => deal - 1 + leg - 1,
                (_, true) => (Seed::new("42").draw_seats(deal as u64, &mut order), leg - 1).1,
                (_, false) => {
                    (Seed::new("42").draw_seats(((deal - 1) / seats + 1) as u64, &mut order), deal - 1).1
                }
            };
            let due = (0..seats).map(|seat| order[(seat + turn) % seats]).collect_vec();
            assert_eq!((hand.deal, seating(hand)), (deal as u64, due), "hand {}", hand.hand);
        }
        let places = hands.iter().flat_map(|hand| seating(hand).into_iter().enumerate()).counts();
        assert!(places.len() == seats * seats && places.values().all_equal());

        for hand in [&hands[0], &hands[16], &hands[35]] {
            let dealt = room.ok(&format!("replay --seed 42 --hand {} --seats {seats} {flag}", hand.hand));
            let seated = seating(hand)
                .into_iter()
                .zip(hand.holes())
                .map(|(bot, hole)| format!("bot{}{hole}", bot + 1));
            for part in seated.chain([format!("Board{}", hand.board()), format!("(deal{}", hand.deal)]) {
                assert_has(&dealt.replace(' ', ""), &[&part]);
            }
        }
    }
}

#[test]
fn a_seed_alone_deals_a_draw_game_too() {
    let room = Room::new();
    let hands = room.hands(&room.json(&format!("match {} --hands 6 --seed 7 --game badugi", callers(3))));
    let dealt = room.ok("replay --seed 7 --hand 5 --seats 3 --game badugi");
    assert_has(&dealt.replace(' ', ""), &hands[4].holes());
}

#[test]
fn the_board_does_not_depend_on_the_play() {
    let room = Room::new();
    let [quiet, wild] = ["builtin:call", "builtin:random"]
        .map(|bot| room.hands(&room.json(&format!("match {bot} {bot} {bot} --hands 90 --seed 1"))));
    for (quiet, wild) in quiet.iter().zip_eq(&wild) {
        assert!(quiet.holes() == wild.holes() && quiet.board().starts_with(&wild.board()));
    }
}

#[test]
fn hands_are_rounded_up_to_whole_deals_and_a_seed_adds_none() {
    let room = Room::new();
    for (flags, hands) in
        [("", 12), ("--seed 1", 12), ("--no-duplicate", 10), ("--no-duplicate --seed 1", 10)]
    {
        let outcome = room.arena(&format!("match {} --hands 10 {flags} --json", callers(3)));
        assert_has(&outcome.err, &[&format!("Playing {hands} hands")]);
        assert_eq!(outcome.json()["hands"], hands);
    }
}

#[test]
fn launched_bots_share_their_deals_and_a_persistent_one_sees_none_twice() {
    let room = Room::with(
        "bots: [builtin:call, {name: kept, run: unruly, persistent: true}, builtin:call, builtin:call]",
    );
    let hands = room.hands(&room.json("run --hands 20 --seed 42"));
    let (kept, shared): (Vec<_>, Vec<_>) =
        hands.iter().partition(|hand| hand.players.contains(&"kept".into()));
    let cards = |hand: &&Phh| hand.holes().concat() + &hand.board();
    let times_dealt = shared.iter().map(cards).counts();
    assert_eq!(times_dealt.values().collect_vec(), [&6; 10]);
    assert_eq!(kept.iter().map(cards).unique().filter(|deal| !times_dealt.contains_key(deal)).count(), 60);
}
