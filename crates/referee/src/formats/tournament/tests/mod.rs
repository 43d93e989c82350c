mod cases;
mod checker;

use std::collections::BTreeSet;

use itertools::Itertools;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use self::checker::RuleChecker;
use super::Repetitions;
use crate::{
    formats::testing::{any_game, bots, game, play},
    plan::TournamentRef,
    play::{Format, Instruction, PlannedHand},
    settings::{
        EventSettings, FormatSettings, GameSettings, LevelLength, Levels, Prizes, Settings,
        TournamentSettings,
    },
};

/// Plays an event once for each set of ticket holders, two at a time, with hands that end in any order.
fn play_event<'a>(
    settings: &'a Settings,
    first_number: u32,
    holders: &[BTreeSet<u32>],
    boldness: f64,
    rng: &mut ChaCha8Rng,
) -> Vec<RuleChecker<'a>> {
    let event = TournamentRef::find(settings, first_number).unwrap().event;
    let LevelLength::Hands(level_hands) = event.levels.nth(1).1 else { panic!("timed levels") };
    let mut checkers =
        holders.iter().map(|_| RuleChecker::new(event, settings.game.seats, level_hands)).collect_vec();
    let mut repetitions = Repetitions::new(settings, first_number, holders.to_vec(), 2);
    (0..settings.bots.len() as u32).for_each(|player| repetitions.arrive(player));
    let mut in_play = Vec::<(usize, PlannedHand)>::new();
    let mut has_more = true;
    let mut closed = 0;
    let index_of = |deal: &PlannedHand| deal.location.leg.match_number as usize - first_number as usize;
    while has_more {
        let mut instructions = Vec::new();
        let before = in_play.len();
        has_more = repetitions.step(&mut instructions);
        for order in instructions {
            match order {
                Instruction::RecordRoomEvent(leg, _, room_event) => {
                    checkers[leg.match_number as usize - first_number as usize].room_event(room_event)
                }
                Instruction::Deal(table, deal) => in_play.push((table, deal)),
                Instruction::CloseLeg(leg) => {
                    checkers[leg.match_number as usize - first_number as usize].close();
                    closed += 1;
                }
                _ => {}
            }
        }
        assert!(in_play.iter().map(|(table, _)| table).all_unique());
        for (number, deals) in
            in_play[before..].iter().map(|(_, deal)| (index_of(deal), deal)).into_group_map()
        {
            assert!(
                in_play[..before].iter().all(|(_, deal)| index_of(deal) != number),
                "play is hand for hand"
            );
            checkers[number].round(&deals);
        }
        for (table, deal) in in_play.extract_if(.., |_| rng.random_bool(0.7)).collect_vec() {
            let dealer = play(settings, &deal, boldness, rng);
            checkers[index_of(&deal)].end_hand(&deal, dealer.hand());
            repetitions.end_hand(table, &deal.players, dealer.hand());
        }
    }
    assert_eq!((closed, in_play.len()), (holders.len(), 0));

    for (checker, holders) in checkers.iter().zip(holders) {
        let field: BTreeSet<u32> = event.bots.iter().map(|&bot| bot as u32).chain(holders.clone()).collect();
        assert!(checker.entries.keys().eq(&field));
        for (player, &(level, with_ticket)) in &checker.entries {
            assert_eq!(with_ticket, holders.contains(player));
            assert!(level <= settings.bots[*player as usize].late_entry.unwrap_or(1));
        }
    }
    checkers
}

fn ticket_winners(checker: &RuleChecker) -> BTreeSet<u32> {
    checker.finishes.iter().filter(|(_, finish)| finish.2).map(|(&player, _)| player).collect()
}

/// A satellite and its main event.
fn any_settings(seed: u64, rng: &mut ChaCha8Rng) -> Settings {
    let (preset, seats) = any_game(rng);
    let game = GameSettings { stack: 1000, ..game(preset, seats) };
    let hopeful = rng.random_range(2..=28);
    let regular = rng.random_range(1..=12);
    let late = rng.random_range(1..=8);
    let first_late = hopeful + regular;
    let antes = rng.random_range(0..3);
    let mut levels = Levels::standard(&game, LevelLength::Hands(rng.random_range(1..=4)));
    match antes {
        _ if !preset.starts_with("holdem") => {}
        0 => levels = Levels { big_blind_ante: true, antes_from_level: Some(2), ..levels },
        1 => levels.antes_from_level = None,
        _ => {}
    }
    let event =
        |name, bots| EventSettings { levels: levels.clone(), ..EventSettings::new(name, &game, bots) };

    let mut satellite = event("satellite", (0..hopeful).collect());
    satellite.buy_in = rng.random_range(0..20);
    if rng.random() {
        satellite.bots.extend(first_late..first_late + late);
    }
    satellite.prizes = Prizes::Tickets { to: 1, count: rng.random_range(1..hopeful.min(7)), value: 37 };
    let first_in_main = if rng.random() { 0 } else { hopeful };
    let mut main =
        EventSettings { buy_in: 37, added: 5, ..event("main", (first_in_main..first_late + late).collect()) };
    if rng.random() {
        main.prizes = Prizes::Shares(vec![667_000, 333_000]);
    }

    let mut bots = bots(first_late + late);
    let late_entry = Some(rng.random_range(1..=4));
    for bot in &mut bots[first_late..] {
        bot.late_entry = late_entry;
    }
    println!("seed {seed}");
    let format = FormatSettings::Tournament(TournamentSettings {
        repeat: rng.random_range(1..=3),
        events: vec![satellite, main],
    });
    Settings::new(format, game, bots, &seed.to_string())
}

/// Returns the cases that came up.
fn play_fields(
    seeds: std::ops::Range<u64>,
    boldness: impl Fn(&mut ChaCha8Rng) -> f64,
) -> BTreeSet<&'static str> {
    let mut seen = BTreeSet::new();
    for seed in seeds {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let settings = any_settings(seed, &mut rng);
        let boldness = boldness(&mut rng);
        let repeat = TournamentRef::find(&settings, 1).unwrap().all.repeat;
        let mut holders = vec![BTreeSet::new(); repeat as usize];
        for first_number in [1, 1 + repeat] {
            let checkers = play_event(&settings, first_number, &holders, boldness, &mut rng);
            holders = checkers.iter().map(ticket_winners).collect();
            seen.extend(checkers.into_iter().flat_map(|checker| checker.seen));
        }
    }
    seen
}

#[test]
fn random_fields_keep_the_rules() {
    let all = [
        "a bye",
        "a late entry",
        "a move",
        "a new draw",
        "a tie across tables",
        "a tie for a ticket",
        "equal stacks",
    ];
    assert_eq!(play_fields(0..300, |rng| rng.random_range(0.05..0.9)), all.into());
}

#[test]
fn a_tournament_ends_even_if_everyone_only_folds() {
    assert!(play_fields(1000..1030, |_| 0.0).contains("a move"));
}
