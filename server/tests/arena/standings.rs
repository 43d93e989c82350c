//! How sure a ladder's standings are of their order: chances, ties and run-offs.

use itertools::Itertools;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use serde_json::{Value, json};
use statrs::{
    distribution::{ContinuousCDF, StudentsT},
    statistics::Statistics,
};

use crate::common::{Phh, Room, assert_has, list, named};

fn names(report: &Value) -> Vec<&str> {
    list(&report["standings"]).iter().map(|bot| bot["name"].as_str().unwrap()).collect()
}

/// Returns the chance that one bot is better than another, from their chips on each deal in the matches among `field`.
fn chance(hands: &[Phh], field: &[&str], [one, other]: [&str; 2]) -> f64 {
    let among = hands.iter().filter(|hand| hand.players.iter().all(|name| field.contains(&name.as_str())));
    let lead = |hand: &Phh| {
        let chips =
            |name| hand.players.iter().position(|player| player == name).map_or(0, |seat| hand.payoff(seat));
        (hand.deal, (chips(one) - chips(other)) as f64)
    };
    let leads = among.map(lead).into_grouping_map().sum().into_values().collect_vec();
    let deals = leads.len() as f64;
    StudentsT::new(0.0, 1.0, deals - 1.0).unwrap().cdf((&leads).mean() * deals.sqrt() / (&leads).std_dev())
}

const FIELD: &str = "hands: 300\nseed: 42\nluck_correction: false\n\
    bots: [builtin:tight, builtin:fold, builtin:raise, builtin:call, builtin:random]";

#[test]
fn the_chance_of_being_better_allows_for_shared_deals() {
    let room = Room::with(FIELD);
    let report = room.json("run");
    let hands = room.hands(&report);
    let names = names(&report);
    for (bot, pair) in list(&report["standings"]).iter().zip(names.array_windows()) {
        let expected = chance(&hands, &names, *pair);
        assert!(
            (bot["chance_better_than_next"].as_f64().unwrap() - expected).abs() < 1e-6,
            "expected {expected} in {bot:#}"
        );
        assert_eq!(
            bot["hands_to_part"].as_u64().is_some_and(|hands| hands > 300),
            expected < 0.975,
            "{bot:#}"
        );
    }
    assert_eq!(report["standings"][4]["chance_better_than_next"], Value::Null);
}

#[test]
fn a_run_off_drops_the_weakest_again_and_again() {
    let room = Room::with(FIELD);
    let total = room.json("run --out ladder");
    let run_off = room.json("run --out ladder --ranking run-off");
    let hands = room.hands(&total);
    let mut left = names(&total);
    let mut out = Vec::new();
    while !left.is_empty() {
        let cells = || {
            list(&total["cross_table"])
                .iter()
                .filter(|cell| left.contains(&cell["opponent"].as_str().unwrap()))
        };
        let won = |name: &&str| {
            cells()
                .filter(|cell| cell["name"] == *name)
                .map(|cell| cell["chips"].as_i64().unwrap())
                .sum::<i64>()
        };
        let weakest = left.iter().position_min_by_key(won).unwrap();
        out.insert(0, left.remove(weakest));
    }
    assert_eq!(names(&run_off), out);
    assert_ne!(names(&total), out, "this field was chosen for the two rules to differ");
    for at in 0..4 {
        let reported = &run_off["standings"][at]["chance_better_than_next"];
        let expected = chance(&hands, &out[..at + 2], [out[at], out[at + 1]]);
        assert!((reported.as_f64().unwrap() - expected).abs() < 1e-6, "{reported} against {expected}");
    }
}

#[test]
fn bots_that_cannot_be_told_apart_are_tied() {
    let room = Room::with("hands: 100\nbots: [{run: builtin:raise, copies: 2}, builtin:fold]");
    let report = room.json("run");
    let places = list(&report["standings"])
        .iter()
        .map(|bot| json!([bot["place"], bot["tied"], bot["chance_better_than_next"]]));
    assert_eq!(places.collect::<Value>(), json!([[1, true, 0.5], [1, true, 1.0], [3, false, null]]));
    assert_eq!(report["cycles"], json!([]));
    assert_has(&room.ok("run"), &["=1  raise-2", "raise-1 and raise-2 cannot be told apart"]);

    let one_deal = room.json("run --hands 1");
    assert!(
        list(&one_deal["standings"])
            .iter()
            .all(|bot| bot["place"] == 1 && bot["chance_better_than_next"].is_null())
    );
}

/// Returns each bot's place as a table shows it, such as "=2", by the JSON.
fn place_cells(standings: &Value) -> Vec<String> {
    let cell = |bot: &Value| format!("{}{}", if bot["tied"] == true { "=" } else { "" }, bot["place"]);
    list(standings).iter().map(cell).collect()
}

/// Asserts that a report's text and the first table of its pages have the places of its JSON.
#[track_caller]
fn assert_places_agree(room: &Room, standings: &Value, text: &str) {
    let cells = place_cells(standings);
    let rows = text.lines().skip_while(|line| !line.trim_start().starts_with('#')).skip(1).take(cells.len());
    assert_eq!(rows.map(|row| row.split_whitespace().next().unwrap()).collect_vec(), cells, "{text}");

    let (_view, pages) = room.pages("view run");
    pages.settle();
    assert_eq!(place_cells(&pages.json("standings")["standings"]), cells);
    let page = pages.ok("/");
    let shown = page.split(r#"<td class="place"><span>"#).skip(1).map(|rest| rest.split('<').next().unwrap());
    assert_eq!(shown.take(cells.len()).collect_vec(), cells);
    assert_eq!(page.contains("cannot be told apart"), cells.iter().any(|cell| cell.starts_with('=')));
}

#[test]
fn only_bots_that_share_a_place_are_said_not_to_be_told_apart() {
    let mut rng = ChaCha8Rng::seed_from_u64(15);
    let mut chains = 0;
    for seed in 0..6 {
        let ranking = if seed % 3 == 2 { "run-off" } else { "total" };
        let room = Room::with(&format!(
            "{{seed: {seed}, hands: {}, ranking: {ranking}, luck_correction: false, game: {{stack: 1000}}, \
             bots: [{{run: builtin:random, copies: 2}}, builtin:call, builtin:raise, builtin:fold]}}",
            2 * rng.random_range(5..60)
        ));
        let text = room.ok("run --out run");
        let standings = &room.json("standings run")["standings"];
        assert_places_agree(&room, standings, &text);
        for [one, next] in list(standings).array_windows() {
            let [one_name, next_name] = [one, next].map(|bot| bot["name"].as_str().unwrap());
            let share_a_place = one["place"] == next["place"];
            let is_clear = one["chance_better_than_next"].as_f64().unwrap() > 0.975;
            let is_said = text.contains(&format!("  {one_name} and {next_name} cannot be told apart"));
            assert_eq!(is_said, share_a_place, "{text}");
            assert!(!(is_clear && share_a_place), "{text}");
            let is_explained = text.contains(&format!("  {next_name} is clearly behind "));
            assert_eq!(is_explained, !is_clear && !share_a_place, "{text}");
            chains += usize::from(is_explained);
        }
    }
    assert!(chains > 0, "no seed gave a chain of close neighbours");
}

#[test]
fn ring_games_and_tournaments_have_the_same_places_everywhere() {
    let bots = "bots: [builtin:random, builtin:call, builtin:raise, builtin:fold]";
    for keys in ["format: ring\nhands: 50", "format: tournament\nrepeat: 2\ngame: {stack: 200}"] {
        let room = Room::with(&format!("{keys}\nseed: 3\n{bots}"));
        let text = room.ok("run --out run");
        assert_places_agree(&room, &room.json("standings run")["standings"], &text);
    }
}

#[test]
fn players_who_share_a_place_in_a_tournament_share_it_in_the_standings() {
    let room = Room::with("{format: tournament, seed: 1, bots: [{run: builtin:raise, copies: 5}]}");
    let report = room.json("run");
    let finishes = list(&report["tournaments"][0]["places"]);
    assert!(!finishes.iter().map(|finish| &finish["place"]).all_unique(), "this seed was chosen for a tie");
    for finish in finishes {
        let standing = named(&report["standings"], finish["name"].as_str().unwrap());
        assert_eq!(standing["place"], finish["place"]);
    }
}

#[test]
fn the_figures_of_a_single_match_stand_in_the_standings_after_a_forfeit() {
    let room = Room::with("{hands: 40, seed: 1, bots: [unruly --sin crash --after 9, builtin:call]}");
    let report = room.json("run");
    let [standing, in_match] =
        [&report["standings"], &report["matches"][0]["bots"]].map(|bots| named(bots, "call"));
    assert_eq!(standing["hands"], 40);
    for field in ["chips", "bb_per_100", "ci95"] {
        assert_eq!(standing[field], in_match[field]);
    }
}
