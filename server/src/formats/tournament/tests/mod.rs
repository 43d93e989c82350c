mod audit;
mod cases;

use std::collections::BTreeSet;

use itertools::Itertools;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use self::audit::Audit;
use super::Series;
use crate::{
    config::{EventSettings, Format, Length, Settings},
    formats::trial::{any_game, play, settings},
    referee::{Deal, Floor, Order},
};

fn events(settings: &Settings) -> &[EventSettings] {
    let Format::Tournament { events, .. } = &settings.format else { panic!("no tournament") };
    events
}

/// Plays an event once for each set of ticket holders, two at a time, with hands that end in any order.
fn play_event<'a>(
    (settings, event): (&'a Settings, &'a EventSettings),
    holders: &[BTreeSet<u32>],
    boldness: f64,
    rng: &mut ChaCha8Rng,
) -> Vec<Audit<'a>> {
    let Length::Hands(level_hands) = event.levels.nth(1).1 else { panic!("timed levels") };
    let mut audits =
        holders.iter().map(|_| Audit::new(event, settings.game.seats, level_hands)).collect_vec();
    let mut series = Series::new(settings, event, 1, holders.to_vec(), 2);
    (0..settings.bots.len() as u32).for_each(|player| series.arrive(player));
    let (mut in_play, mut has_more, mut closed) = (Vec::<(usize, Deal)>::new(), true, 0);
    let of = |deal: &Deal| deal.place.leg.match_number as usize - 1;
    while has_more {
        let (mut orders, before) = (Vec::new(), in_play.len());
        has_more = series.step(&mut orders);
        for order in orders {
            match order {
                Order::Post(leg, _, bulletin) => audits[leg.match_number as usize - 1].bulletin(bulletin),
                Order::Deal(table, deal) => in_play.push((table, deal)),
                Order::Close(leg) => {
                    audits[leg.match_number as usize - 1].close();
                    closed += 1;
                }
                _ => {}
            }
        }
        assert!(in_play.iter().map(|(table, _)| table).all_unique());
        for (number, deals) in in_play[before..].iter().map(|(_, deal)| (of(deal), deal)).into_group_map() {
            assert!(in_play[..before].iter().all(|(_, deal)| of(deal) != number), "play is hand for hand");
            audits[number].round(&deals);
        }
        for (table, deal) in in_play.extract_if(.., |_| rng.random_bool(0.7)).collect_vec() {
            let dealer = play(settings, &deal, boldness, rng);
            audits[of(&deal)].hand_over(&deal, dealer.hand());
            series.hand_over(table, &deal.players, dealer.hand());
        }
    }
    assert_eq!((closed, in_play.len()), (holders.len(), 0));

    for (audit, holders) in audits.iter().zip(holders) {
        let field: BTreeSet<u32> = event.bots.iter().map(|&bot| bot as u32).chain(holders.clone()).collect();
        assert!(audit.entries.keys().eq(&field));
        for (player, &(level, with_ticket)) in &audit.entries {
            assert_eq!(with_ticket, holders.contains(player));
            assert!(level <= settings.bots[*player as usize].late_entry.unwrap_or(1));
        }
    }
    audits
}

fn ticket_winners(audit: &Audit) -> BTreeSet<u32> {
    audit.finishes.iter().filter(|(_, finish)| finish.2).map(|(&player, _)| player).collect()
}

/// A satellite and its main event.
fn any_settings(seed: u64, rng: &mut ChaCha8Rng) -> Settings {
    let (preset, seats) = any_game(rng);
    let (hopeful, regular, late) =
        (rng.random_range(2..=28), rng.random_range(1..=12), rng.random_range(1..=8));
    let antes = match rng.random_range(0..3) {
        _ if !preset.starts_with("holdem") => "",
        0 => "antes: big-blind, antes_from_level: 2,",
        1 => "antes: none,",
        _ => "",
    };
    let text = format!(
        "{{format: tournament, seed: {seed}, game: {{preset: {preset}, seats: {seats}, stack: 1000}}, {antes} \
         level_hands: {}, events: [\
         {{buy_in: {}, bots: [hopeful{}], tickets: {{to: main, count: {}}}}}, \
         {{name: main, buy_in: 37, added: 5, bots: [regular, late{}]{}}}], \
         bots: [{{name: hopeful, run: builtin:call, copies: {hopeful}}}, \
         {{name: regular, run: builtin:call, copies: {regular}}}, \
         {{name: late, run: builtin:call, copies: {late}, late_entry: {}}}]}}",
        rng.random_range(1..=4),
        rng.random_range(0..20),
        if rng.random() { ", late" } else { "" },
        rng.random_range(1..hopeful.min(7)),
        if rng.random() { ", hopeful" } else { "" },
        if rng.random() { ", prizes: [66.7%, 33.3%]" } else { "" },
        rng.random_range(1..=4),
    );
    println!("{text}");
    settings(&text)
}

/// Returns the cases that came up.
fn play_fields(
    seeds: std::ops::Range<u64>,
    boldness: impl Fn(&mut ChaCha8Rng) -> f64,
) -> BTreeSet<&'static str> {
    let mut seen = BTreeSet::new();
    for seed in seeds {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (settings, boldness) = (any_settings(seed, &mut rng), boldness(&mut rng));
        let mut holders = vec![BTreeSet::new(); rng.random_range(1..=3)];
        for event in events(&settings) {
            let audits = play_event((&settings, event), &holders, boldness, &mut rng);
            holders = audits.iter().map(ticket_winners).collect();
            seen.extend(audits.into_iter().flat_map(|audit| audit.seen));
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
