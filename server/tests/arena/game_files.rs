//! Games that are files, through the whole program.

use std::{fs, path::Path};

use felt_arena_engine::{Card, CardSet, Description, Destination, Event, Game, Preset, Step};
use felt_arena_referee::record::{HandRecord, HandSource};
use felt_arena_store::RunReader;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::common::{Room, assert_has, list};

#[path = "../../../crates/engine/tests/engine/random_description.rs"]
mod random_description;

const WATCHER: &str = "'unruly --play mixed --games described --diary seen'";

fn has_no_faults(report: &Value) -> bool {
    list(&report["bots"]).iter().all(|bot| bot["faults"] == 0)
}

/// Returns the cards that player 0 may know of after so many events. It goes by the game's steps, and not by the faces
/// in the record.
fn may_know(game: &Game, record: &HandRecord, events: usize) -> CardSet {
    let mut known = Vec::new();
    let mut next_steps = vec![0; record.players.len()];
    for (at, event) in record.events[..events].iter().enumerate() {
        match *event {
            Event::Board(cards) | Event::Show { cards, .. } => known.extend(cards.iter()),
            Event::Dealt { seat, cards } | Event::Discard { seat, cards } if record.players[seat] == 0 => {
                known.extend(cards.iter());
            }
            Event::Dealt { .. } if game.completes_choice(&record.events, at) => {}
            Event::Dealt { seat, cards } | Event::Discard { seat, cards } => {
                let is_choice = matches!(event, Event::Discard { .. });
                let steps = &game.steps()[next_steps[seat]..];
                let threw = record.events[..at].iter().rfind(|earlier| {
                    earlier.seat() == Some(seat)
                        && matches!(earlier, Event::Dealt { .. } | Event::Discard { .. })
                });
                let is_replacement = !is_choice
                    && matches!(threw, Some(Event::Discard { cards, .. }) if !cards.is_empty())
                    && matches!(game.steps()[next_steps[seat] - 1], Step::Draw(_));
                if is_replacement {
                    continue;
                }
                let skipped =
                    steps.iter().position(|step| step.cards_dealt() > 0 || step.cards_to_choose().is_some());
                next_steps[seat] += skipped.unwrap() + 1;
                let seen = match steps[skipped.unwrap()] {
                    Step::Discard { cards, to: Destination::View | Destination::Board } => cards,
                    step => step.new_up_cards(),
                };
                known.extend(cards.iter().rev().take(seen.into()));
            }
            _ => {}
        }
    }
    known.into_iter().collect()
}

fn cards_in<'a>(texts: impl IntoIterator<Item = &'a String>) -> CardSet {
    texts.into_iter().flat_map(|text| Card::read_all(text).unwrap()).collect()
}

/// Plays a match, and checks its record, its exports and all that the first bot was sent.
#[track_caller]
fn plays_all_the_way_through(room: &Room, game: &str, seats: usize) {
    let others = ["builtin:tight", "builtin:random", "builtin:call"].iter().cycle().take(seats - 1).join(" ");
    let report = room.json(&format!(
        "match {WATCHER} {others} --game {game} --hands 40 --seed 1 --no-duplicate --out run"
    ));
    assert!(has_no_faults(&report), "{report:#}");
    assert_has(&room.ok("audit run"), &["40 hands in 1 match, 0 failed"]);
    for flags in ["run", "run --as unruly"] {
        assert_eq!(room.verify(flags), "40 hands, 0 failed", "{flags}");
    }
    assert_eq!(
        room.ok("export run --format csv").lines().count() as u64,
        report["decisions"].as_u64().unwrap() + 1
    );
    room.ok("export run --format jsonl --as unruly");
    assert_has(&room.ok("replay run --hand 7"), &["Result"]);

    let run = RunReader::open(&room.path("run")).unwrap();
    let games = run.settings.game.games();
    let record_of = |hand| run.hand(&run.matches[0], hand).unwrap().unwrap();
    let diary = room.only_diary("seen");
    for (hand, turns) in diary.turns().into_iter().into_group_map_by(|turn| turn.hand) {
        let record = record_of(hand);
        let own = record.decisions().filter(|decision| record.players[decision.seat] == 0);
        for (turn, decision) in turns.into_iter().zip_eq(own) {
            let own_cards = [&turn.hole, &turn.board, &turn.discards];
            let sent = cards_in(own_cards.into_iter().chain(&turn.up_cards).chain(&turn.shown_discards));
            assert_eq!(sent, may_know(games.of(&record), &record, decision.event), "{turn:?}");
            assert_eq!(turn.game, u32::from(record.game));
        }
    }
    for result in diary.results() {
        let record = record_of(result.hand);
        let shown = result.seats.iter().map(|seat| &seat.shown);
        let sent = cards_in(
            shown.chain([&result.hole, &result.board]).chain(&result.up_cards).chain(&result.shown_discards),
        );
        assert!((sent - may_know(games.of(&record), &record, record.events.len())).is_empty(), "{result:?}");
    }
}

#[test]
fn random_descriptions_survive_the_store_and_phh_and_show_no_hidden_card() {
    let accepted = (0..).map(random_description::game_file).filter_map(|text| {
        let seats = Description::read(&text, "", "").ok()?.max_seats();
        Some((text, seats.min(4)))
    });
    for (text, seats) in accepted.take(30) {
        let room = Room::new();
        room.write("mine.yaml", &text);
        println!("{text}");
        plays_all_the_way_through(&room, "mine.yaml", seats);
    }
}

#[test]
fn the_example_files_are_short_and_play() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/games");
    let files = fs::read_dir(folder)
        .unwrap()
        .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
        .collect_vec();
    assert_eq!(files.len(), 10);
    for text in files {
        assert!(text.lines().count() < 60);
        let room = Room::new();
        room.write("mine.yaml", &text);
        plays_all_the_way_through(
            &room,
            "mine.yaml",
            Description::read(&text, "", "").unwrap().max_seats().min(6),
        );
    }
}

#[test]
fn stud_and_horse_play_at_a_full_table() {
    for game in ["stud-hilo", "horse"] {
        plays_all_the_way_through(&Room::new(), game, 8);
    }
}

#[test]
fn a_presets_printed_file_plays_as_the_preset_does() {
    let room = Room::new();
    for preset in ["holdem", "kkamkkami-2", "razz", "leduc", "horse"] {
        room.write("copy.yaml", room.ok(&format!("games {preset}")));
        let [named, copied] = [preset, "copy.yaml"].map(|game| {
            room.json(&format!("match builtin:tight builtin:random --hands 60 --seed 1 --game {game}"))
        });
        assert_eq!([&named["digest"], &named["bots"]], [&copied["digest"], &copied["bots"]], "{preset}");
        assert_eq!(copied["game"]["preset"], "copy");
    }
}

#[test]
fn a_run_keeps_its_rules_and_does_not_go_on_under_others() {
    let room = Room::with("game: games/holdem.yaml\nhands: 20\nbots: [builtin:tight, builtin:call]");
    let file = format!("{}deck: {{ranks: 7-A}}\n", Preset::named("holdem").unwrap().text);
    room.write("games/holdem.yaml", &file);
    let report = room.json("run --out run");
    assert_eq!([&report["game"]["preset"], &report["method"]], ["holdem.yaml", "duplicate+luck_correction"]);
    room.arena("match 'unruly --games holdem' builtin:call --game games/holdem.yaml")
        .fails(1, &["not holdem.yaml"]);
    for format in ["pokerstars", "acpc"] {
        room.arena(&format!("export run --format {format}")).fails(2, &["holdem.yaml", "--format phh"]);
    }

    room.write("games/holdem.yaml", file.replace("7-A", "8-A"));
    room.arena("run --out run").fails(2, &["`game`"]);
    fs::remove_file(room.path("games/holdem.yaml")).unwrap();
    assert_eq!(room.verify("run"), "20 hands, 0 failed");
    room.ok("rerun run");
    room.ok("replay run --as call --bot builtin:call");
}

#[test]
fn a_bot_that_plays_star_is_seated_unless_it_would_not_understand_its_turns() {
    let room = Room::new();
    room.write("pineapple.yaml", "steps: [deal: 6, discard: 1, bet]\nshowdown: high");
    let play = |games: &str, game: &str| {
        room.arena(&format!("match 'unruly --games {games}' builtin:call --hands 4 --game {game}"))
    };
    for game in ["holdem", "badugi-hilo", "kuhn", "omaha-hilo"] {
        assert!(has_no_faults(&play("\"*\"", &format!("{game} --json")).json()));
    }
    for (game, lacks) in
        [("razz", "up-cards, which razz"), ("horse", "a mix of games"), ("pineapple.yaml", "discards")]
    {
        play("\"*\"", game).fails(1, &["bot `unruly`", lacks, "newer SDK"]);
    }
    play("razz", "razz").ok();
    play("holdem", "short-deck").fails(1, &["not short-deck"]);
}

#[test]
fn a_mix_gives_every_leg_of_a_deal_the_same_game() {
    let room = Room::new();
    room.write("games/mix.yaml", "mix: [holdem, own.yaml, razz]\nhands_each: 2");
    room.write("games/own.yaml", "ante: 1\nsteps: [deal: 5, bet]\nshowdown: high");
    room.ok("match builtin:call builtin:random builtin:tight --game games/mix.yaml --hands 24");
    let rows = room.ok("export --format jsonl --rows hands");
    let rows = rows.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect_vec();
    let games = rows.iter().map(|row| (row["deal"].as_u64(), row["game"].as_str().unwrap())).sorted().dedup();
    assert_eq!(games.map(|(_, game)| game).join(" "), "holdem holdem own own razz razz holdem holdem");
    for row in &rows {
        let position = row["position"].as_str().unwrap();
        assert!(position == "BTN" || ["SB", "BB"].contains(&position) == (row["game"] == "holdem"), "{row}");
    }
}

#[test]
fn ring_games_and_tournaments_play_stud_and_mixes_at_their_levels() {
    for (game, format) in
        ["stud", "horse", "short-deck"].into_iter().cartesian_product(["ring\nhands: 300", "tournament"])
    {
        let bots = "bots: [builtin:tight, {run: builtin:random, copies: 5}, {run: builtin:call, copies: 4}]";
        let room =
            Room::with(&format!("seed: 1\ngame: {{preset: {game}, seats: 4}}\nformat: {format}\n{bots}"));
        let report = room.json("run");
        assert!(list(&report["standings"]).iter().all(|bot| bot["faults"] == 0), "{report:#}");
        assert_has(&room.ok("audit"), &["0 failed"]);
        assert_has(&room.verify(""), &[" 0 failed"]);
    }
    let room = Room::with(
        "game: stud\nformat: tournament\nlevels: [{ante: 20, hands: 1}, {ante: 60}]\nbots: [builtin:call, builtin:call]",
    );
    room.ok("run");
    assert_has(&room.ok("export"), &["antes = [60, 60]\nbring_in = 90\nsmall_bet = 300\nbig_bet = 600"]);
}

#[test]
fn every_report_counts_stud_in_antes() {
    let room = Room::new();
    let report =
        room.json("match builtin:tight builtin:call --game stud --hands 200 --seed 1 --no-luck-correction");
    let rate = report["bots"][0]["chips"].as_f64().unwrap() / 20.0 / 2.0;
    for bot in [&report["bots"][0], &room.json("stats --as tight")["bots"][0]] {
        assert!((bot["bb_per_100"].as_f64().unwrap() - rate).abs() < 1e-6, "{bot:#}");
    }
    assert_has(&room.ok("export --format jsonl --rows hands"), &["\"big_blind\":20,"]);
}

#[test]
fn a_table_may_change_the_amounts_of_a_described_game() {
    let room = Room::new();
    let command =
        |game: &str| format!("match builtin:call builtin:call --hands 2 --game '{{preset: {game}}}'");
    for (game, amounts) in [
        ("stud, ante: 40", [40, 60, 200]),
        ("stud, small_bet: 400", [20, 120, 400]),
        ("stud, ante: 5, bring_in: 10, small_bet: 20", [5, 10, 20]),
    ] {
        let game = &room.json(&command(game))["game"];
        assert_eq!(json!([game["ante"], game["bring_in"], game["small_bet"]]), json!(amounts));
    }
    for (game, words) in [
        ("stud, blinds: [1, 2]", "has no blinds"),
        ("stud, bring_in: 100", "not below the small bet"),
        ("stud, seats: 9", "stud seats 2 to 8"),
        ("stud, draws: [1]", "the `steps` of a game file"),
        ("holdem, bring_in: 5", "does not open this game"),
        ("holdem, open_pair_doubles: true", "two cards are up"),
        ("horse, small_bet: 5", "each game of a mix has its own"),
        ("horse, open_pair_doubles: true", "`size: big-on-open-pair`"),
    ] {
        room.arena(&command(game)).fails(2, &["--game: ", words]);
    }
}

#[test]
fn a_file_is_checked_and_told_in_words_before_any_hand() {
    let room = Room::new();
    room.write("mine.yaml", "\u{feff}steps:\r\n  - deal: 6\r\n  - discard: {cards: 1, to: view}\r\n  - bet\r\nshowdown: badugi\r\n");
    assert_has(
        &room.ok("games mine.yaml"),
        &["up to 8 players", "2. each player shows and throws 1 card", "best badugi"],
    );
    room.write("mine.yaml", "steps:\n  - deal: 2\n  - bet\nshowdown: high\n");
    for command in ["games mine.yaml", "match builtin:call builtin:call --game mine.yaml"] {
        room.arena(command).fails(2, &["mine.yaml:4: this ranking needs 5 cards", "`hand_size`"]);
    }
    for (rules, words) in [
        ("showdown: high, stack: 999999999", "mine.yaml: a stack of 999,999,999 is past the limit"),
        ("showdown: {ranking: ace-to-five, qualifier: 4}", "mine.yaml:1: no hand from this deck"),
        ("showdown: {ranking: deuce-to-seven, qualifier: 6}", "mine.yaml:1: no hand from this deck"),
        ("showdown: {ranking: ace-to-five, qualifier: 8}, deck: {ranks: 9-A}", "no hand from this deck"),
    ] {
        room.write("mine.yaml", format!("{{steps: [deal: 5, bet], {rules}}}"));
        room.arena("games mine.yaml").fails(2, &[words]);
    }
    room.arena("games mine").fails(2, &["did you mean the file", "mine.yaml"]);
    room.write("mine.yaml", "mix: [holdem, stud]");
    assert_has(&room.ok("games mine.yaml"), &["holdem: no-limit, small blind 50", "stud: fixed-limit, ante"]);
    room.arena("games missing.yaml").fails(2, &["missing.yaml: cannot be read"]);
}

#[test]
fn check_spot_and_the_deal_of_a_seed_know_the_new_turns() {
    let room = Room::new();
    room.write("mine.yaml", "steps: [deal: 6, discard: 1, turn_up: 1, bet: {opener: low-card}]\nshowdown: high\nante: 1\nbring_in: 2\nsmall_bet: 4");
    assert_has(
        &room.ok("check builtin:tight --game mine.yaml --hands 2"),
        &["the bring-in", "discards", "turning cards up"],
    );
    room.ok("check builtin:tight --game horse --hands 4");

    let spot = room.ok("spot --game stud --hole AsAh --up 'KcQd 2c2d' --actions 'check, call, bet 100'");
    let turn = &serde_json::from_str::<Value>(&spot).unwrap()["turn"];
    assert_eq!([&turn["hole"], &turn["up_cards"]], [&json!("AsAhKcQd"), &json!(["KcQd", "2c2d"])]);
    assert_has(
        &room.ok("replay --game razz --seed 42 --hand 1"),
        &["UTG  bot 1  7d Kc [2c]", "if nobody folds"],
    );
    assert_has(&room.ok("replay --game horse --seed 42 --hand 1"), &["This hand is holdem-limit"]);
    room.arena("spot --game stud --hole AsKdQh --up '2c 9h'")
        .fails(2, &["--hole: it has cards that are not dealt"]);
}

#[test]
fn pokerstars_text_is_refused_where_it_would_misstate_the_blinds() {
    let room = Room::new();
    room.ok("match builtin:call builtin:call --hands 2 --game '{preset: holdem, small_bet: 300}'");
    room.arena("export --format pokerstars").fails(2, &["`small_bet` other than the big blind"]);
}
