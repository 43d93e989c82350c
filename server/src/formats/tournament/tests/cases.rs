//! Small cases, worked by hand.

use std::time::Duration;

use felt_arena_engine::{Chips, Stakes};
use itertools::Itertools;
use rand::{SeedableRng, rngs::ChaCha8Rng};

use super::{events, play, settings};
use crate::{
    config::{EventSettings, Length, Prizes, Settings},
    formats::tournament::{
        places::{Leaver, finishes},
        play::{Entry, Tournament},
    },
    referee::Order,
    store::Bulletin,
};

/// From each leaver's table and stack, to its place and prize.
fn placed(leavers: &[(usize, Chips)], ahead: usize, prizes: &[Chips], strict: bool) -> Vec<(usize, Chips)> {
    let leavers = (0..).zip(leavers).map(|(player, &(table, stack))| Leaver { player, table, stack });
    let finishes = finishes(&leavers.collect_vec(), ahead, prizes, strict);
    finishes.iter().sorted_by_key(|finish| finish.player).map(|finish| (finish.place, finish.prize)).collect()
}

#[test]
fn at_one_table_the_larger_stack_places_higher_and_equal_ones_share() {
    let prizes = [500, 301, 200];
    assert_eq!(placed(&[(1, 40), (1, 90)], 1, &prizes, false), [(3, 200), (2, 301)]);
    assert_eq!(placed(&[(1, 90), (1, 40), (1, 90)], 1, &prizes, false), [(2, 251), (4, 0), (2, 250)]);
}

#[test]
fn different_tables_tie_and_share_the_last_prize_with_the_bubble() {
    let prizes = [500, 300, 201];
    assert_eq!(placed(&[(1, 40), (2, 90)], 2, &prizes, false), [(3, 100), (3, 101)]);
    assert_eq!(placed(&[(1, 90), (1, 70), (2, 40)], 1, &prizes, false), [(2, 251), (4, 0), (2, 250)]);
}

#[test]
fn the_last_ticket_goes_to_the_larger_stack_and_then_by_the_draw() {
    assert_eq!(placed(&[(1, 40), (2, 90)], 1, &[50, 50], true), [(3, 0), (2, 50)]);
    assert_eq!(placed(&[(2, 90), (1, 90)], 1, &[50, 50], true), [(2, 50), (3, 0)]);
}

#[test]
fn what_rounding_leaves_goes_to_the_best_places() {
    assert_eq!(event("prizes: [50%, 30%, 20%], buy_in: 1, added: 4").prizes(3), [4, 2, 1]);
    assert_eq!(event("prizes: [0.3334, 0.3333, 0.3333], buy_in: 33, added: 2").prizes(3), [34, 34, 33]);
    assert_eq!(event("prizes: [200, 100]").prizes(3), [200, 100]);
    assert_eq!(event("prizes: [70, 30], buy_in: 0").prizes(3), [70, 30]);
}

#[test]
fn a_satellite_pays_its_tickets_in_full_and_shares_any_rest() {
    let tickets = Prizes::Tickets { to: 1, count: 2, value: 100 };
    assert_eq!([tickets.ladder(0, 9), tickets.ladder(271, 9)], [[100, 100], [136, 135]]);
}

#[test]
fn default_prizes_go_by_the_field() {
    let prizes = |entrants: usize| Prizes::ByField.ladder(100 * entrants as Chips, entrants);
    assert_eq!(
        [3, 4, 6, 7, 20, 25].map(prizes),
        [
            vec![300],
            vec![260, 140],
            vec![390, 210],
            vec![350, 210, 140],
            vec![1000, 600, 400],
            vec![1201, 600, 399, 300]
        ]
    );
    for entrants in 2..=2000 {
        let prizes = prizes(entrants);
        assert!(prizes.iter().rev().is_sorted() && prizes.len() < entrants);
        assert_eq!(prizes.iter().sum::<Chips>(), 100 * entrants as Chips);
    }
    assert_eq!(prizes(1000).len(), 150);
}

fn three_bots(keys: &str) -> Settings {
    settings(&format!("{{format: tournament, seed: 1, bots: [{{run: builtin:call, copies: 3}}], {keys}}}"))
}

fn event(keys: &str) -> EventSettings {
    events(&three_bots(keys))[0].clone()
}

/// The blinds, the ante and the big-blind ante of these levels.
fn stakes<const N: usize>(keys: &str, levels: [u32; N]) -> [[Chips; 4]; N] {
    levels.map(|level| {
        let Stakes { small_blind, big_blind, ante, big_blind_ante, .. } = event(keys).levels.nth(level).0;
        [small_blind, big_blind, ante, big_blind_ante]
    })
}

#[test]
fn antes_begin_at_their_level() {
    assert_eq!(stakes("", [1, 4, 5]), [[50, 100, 0, 0], [150, 300, 0, 0], [200, 400, 100, 0]]);
    assert_eq!(stakes("antes: none", [5]), [[200, 400, 0, 0]]);
    assert_eq!(stakes("antes: big-blind, antes_from_level: 2", [1, 2]), [[50, 100, 0, 0], [75, 150, 0, 150]]);
    assert_eq!(stakes("game: {blinds: none, ante: 20}", [1, 5]), [[0, 0, 20, 0], [0, 0, 80, 0]]);
}

#[test]
fn past_the_last_level_the_stakes_go_on_rising() {
    let keys = "levels: [[10, 20], {blinds: [20, 40], ante: 4}]";
    assert_eq!(stakes(keys, [1, 2, 3, 4]), [[10, 20, 0, 0], [20, 40, 4, 0], [30, 60, 6, 0], [45, 90, 9, 0]]);
    // More than the largest field has in all.
    assert!(stakes(keys, [u32::MAX])[0][0] > 2000 * 1_000_000_000);
}

#[test]
fn a_structure_sets_the_length_of_a_level() {
    let keys =
        ["structure: turbo", "", "structure: deep", "level_hands: 7", "levels: [{blinds: [1, 2], hands: 3}]"];
    assert_eq!(keys.map(|keys| event(keys).levels.nth(9).1), [10, 20, 40, 7, 3].map(Length::Hands));
}

/// The bulletins of rounds that begin at these minutes. The third bot is late, and there from the minute `comes`.
fn timed(keys: &str, minutes: &[u64], comes: u64) -> Vec<Bulletin> {
    let (settings, start) = (three_bots(keys), Duration::ZERO);
    let entry = |player| Entry { player, has_ticket: false, late: (player == 2).then_some(1) };
    let mut tournament =
        Tournament::new(&settings, &events(&settings)[0], 1, (0..3).map(entry).collect(), (0, 0));
    let mut bulletins = Vec::new();
    for &minute in minutes {
        let (now, mut orders) = (start + Duration::from_secs(60 * minute), Vec::new());
        assert!(tournament.next_round(&[true, true, minute >= comes], now, &mut orders));
        for order in orders {
            match order {
                Order::Post(_, _, bulletin) => bulletins.push(bulletin),
                Order::Deal(table, deal) => {
                    let dealer = play(&settings, &deal, 0.0, &mut ChaCha8Rng::seed_from_u64(0));
                    tournament.hand_over(table, &deal.players, dealer.hand());
                }
                _ => {}
            }
        }
    }
    bulletins
}

#[test]
fn timed_levels_keep_to_the_clock_whenever_hands_begin() {
    let levels = |keys, minutes| {
        let level = |bulletin| {
            if let Bulletin::Level { level, round } = bulletin { Some((level, round)) } else { None }
        };
        timed(keys, minutes, 0).into_iter().filter_map(level).collect_vec()
    };
    assert_eq!(levels("level_time: 10m", &[0, 9, 14, 19, 20, 55]), [(1, 1), (2, 3), (3, 5), (6, 6)]);
    let mixed = "levels: [{blinds: [1, 2], hands: 2}, {blinds: [2, 4], time: 5m}]";
    assert_eq!(levels(mixed, &[0, 30, 40, 44, 45]), [(1, 1), (2, 3), (3, 5)]);
}

#[test]
fn a_late_bot_enters_only_while_registration_is_open() {
    for (comes, pool) in [(15, 300), (25, 200)] {
        let bulletins = timed("level_time: 10m, late_registration: 2", &[0, 15, 20, 25], comes);
        assert!(bulletins.contains(&Bulletin::RegistrationClosed { pool }));
        assert_eq!(bulletins.contains(&Bulletin::Entered { player: 2, ticket: false }), pool == 300);
    }
}
