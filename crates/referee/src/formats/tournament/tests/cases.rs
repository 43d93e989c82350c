//! Small cases, worked by hand.

use std::time::Duration;

use felt_arena_engine::Chips;
use itertools::Itertools;
use rand::{SeedableRng, rngs::ChaCha8Rng};

use super::play;
use crate::{
    formats::{
        testing::{bots, game},
        tournament::{
            places::{Finisher, finishes},
            play::{PendingEntry, Tournament},
        },
    },
    plan::TournamentRef,
    play::Instruction,
    record::RoomEvent,
    settings::{
        EventSettings, FormatSettings, Level, LevelLength, Levels, Prizes, Settings, TournamentSettings,
    },
};

/// From each leaver's table and stack, to its place and prize.
fn placed(
    eliminated: &[(usize, Chips)],
    ahead: usize,
    prizes: &[Chips],
    strict: bool,
) -> Vec<(usize, Chips)> {
    let eliminated = (0..).zip(eliminated).map(|(player, &(table, stack))| Finisher { player, table, stack });
    let finishes = finishes(&eliminated.collect_vec(), ahead, prizes, strict);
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
fn a_satellite_pays_its_tickets_in_full_and_shares_any_rest() {
    let tickets = Prizes::Tickets { to: 1, count: 2, value: 100 };
    assert_eq!([tickets.by_place(0, 9), tickets.by_place(271, 9)], [[100, 100], [136, 135]]);
}

#[test]
fn default_prizes_go_by_the_field() {
    let prizes = |entrants: usize| Prizes::ByField.by_place(100 * entrants as Chips, entrants);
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

const fn level(small_blind: Chips, length: LevelLength) -> Level {
    Level { blinds: [small_blind, 2 * small_blind], ante: 0, length }
}

const TEN_MINUTES: Level = level(1, LevelLength::Time(Duration::from_secs(600)));

/// The room events of rounds that begin at these minutes. The third bot is late, and there from the minute `comes`.
fn timed(listed: &[Level], minutes: &[u64], comes: u64) -> Vec<RoomEvent> {
    let game = game("holdem", 9);
    let levels = Levels { listed: listed.to_vec(), big_blind_ante: false, antes_from_level: None };
    let event =
        EventSettings { levels, late_registration: 2, ..EventSettings::new("main", &game, vec![0, 1, 2]) };
    let format = FormatSettings::Tournament(TournamentSettings { repeat: 1, events: vec![event] });
    let settings = Settings::new(format, game, bots(3), "1");
    let entry = |player| PendingEntry { player, has_ticket: false, late_level: (player == 2).then_some(1) };
    let which = TournamentRef::find(&settings, 1).unwrap();
    let mut tournament = Tournament::new(&settings, which, (0..3).map(entry).collect(), 0, 0);
    let mut room_events = Vec::new();
    for &minute in minutes {
        let now = Duration::from_secs(60 * minute);
        let mut instructions = Vec::new();
        assert!(tournament.deal_next_hands(&[true, true, minute >= comes], now, &mut instructions));
        for order in instructions {
            match order {
                Instruction::RecordRoomEvent(_, _, room_event) => room_events.push(room_event),
                Instruction::Deal(table, deal) => {
                    let dealer = play(&settings, &deal, 0.0, &mut ChaCha8Rng::seed_from_u64(0));
                    tournament.end_hand(table, &deal.players, dealer.hand());
                }
                _ => {}
            }
        }
    }
    room_events
}

#[test]
fn timed_levels_keep_to_the_clock_whenever_hands_begin() {
    let levels = |listed, minutes| {
        let level = |room_event| {
            if let RoomEvent::Level { level, round_of_hands: round } = room_event {
                Some((level, round))
            } else {
                None
            }
        };
        timed(listed, minutes, 0).into_iter().filter_map(level).collect_vec()
    };
    assert_eq!(levels(&[TEN_MINUTES], &[0, 9, 14, 19, 20, 55]), [(1, 1), (2, 3), (3, 5), (6, 6)]);
    let mixed = &[level(1, LevelLength::Hands(2)), level(2, LevelLength::Time(Duration::from_secs(300)))];
    assert_eq!(levels(mixed, &[0, 30, 40, 44, 45]), [(1, 1), (2, 3), (3, 5)]);
}

#[test]
fn a_late_bot_enters_only_while_registration_is_open() {
    for (comes, pool) in [(15, 300), (25, 200)] {
        let room_events = timed(&[TEN_MINUTES], &[0, 15, 20, 25], comes);
        assert!(room_events.contains(&RoomEvent::RegistrationClosed { pool }));
        assert_eq!(room_events.contains(&RoomEvent::Entered { player: 2, ticket: false }), pool == 300);
    }
}
