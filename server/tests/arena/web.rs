//! Tests of `view`, `report` and `play`. Those that need a browser are in `tests/browser`.

use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::common::{Room, assert_has, eventually, list, named};

const LADDER: &str = "
hands: 200
seed: 7
bots:
  - builtin:tight
  - {name: '<script>\"', run: unruly --play mixed --sin raise-too-small --after 5}
  - builtin:call
";

/// Compares every field that a page shows and a command prints too. Cached figures may differ in their last bit.
#[track_caller]
fn assert_agrees(shown: &Value, printed: &Value) {
    match (shown, printed) {
        (Value::Object(shown), Value::Object(printed)) => {
            let shared = shown.iter().filter(|(key, _)| printed.contains_key(*key) && *key != "command");
            assert!(
                shared.map(|(key, value)| assert_agrees(value, &printed[key])).count() > 0
                    || printed.is_empty()
            );
        }
        (Value::Array(shown), Value::Array(printed)) => {
            assert_eq!(shown.len(), printed.len());
            shown.iter().zip(printed).for_each(|(shown, printed)| assert_agrees(shown, printed));
        }
        (Value::Number(shown), Value::Number(printed)) => {
            let [shown, printed] = [shown, printed].map(|number| number.as_f64().unwrap());
            assert!((shown - printed).abs() <= 1e-9 * printed.abs().max(1.0), "{shown} is not {printed}");
        }
        _ => assert_eq!(shown, printed),
    }
}

#[test]
fn the_figures_are_those_of_the_terminal_and_are_kept() {
    let room = Room::with("{hands: 2200, seed: 7, bots: [builtin:tight, builtin:loose, builtin:fold]}");
    let report = room.json("run --out run");
    let stats = room.json("stats run --costliest 10");
    for is_first in [true, false] {
        let (_view, pages) = room.pages("view run");
        assert!(is_first || !pages.ok("/").contains("data-live"));
        pages.settle();
        assert_agrees(&pages.json("standings"), &report);
        assert_has(&pages.ok("/"), &["&#62;99%"]);
        for (printed, number) in list(&report["matches"]).iter().zip(1..) {
            let shown = pages.json(&format!("matches/{number}"));
            assert_agrees(&shown, printed);
            let graph = list(&shown["graph"]["bots"][0]["chips"]);
            assert!((120..=240).contains(&graph.len()) && graph.last() == Some(&printed["bots"][0]["chips"]));
        }
        for (printed, bot) in list(&stats["bots"]).iter().zip(1..) {
            assert_agrees(&pages.json(&format!("bots/{bot}")), printed);
        }
    }
}

#[test]
fn figures_that_are_damaged_or_in_use_or_cannot_be_written_are_worked_out_again() {
    let room = Room::with(&LADDER.replace("200", "20"));
    let report = room.json("run --out run");
    let view = || {
        let (view, pages) = room.pages("view run");
        pages.settle();
        assert_agrees(&pages.json("standings"), &report);
        assert_eq!(pages.json("bots/1")["hands"], 40);
        view
    };
    fs::create_dir(room.path("run/figures.sqlite")).unwrap();
    drop(view());
    assert_eq!(room.files("cache/felt-arena").len(), 1);
    fs::remove_dir(room.path("run/figures.sqlite")).unwrap();
    room.write("run/figures.sqlite", "rubbish".repeat(999));
    let _all_at_once = [view(), view(), view()];
}

#[test]
fn the_figures_are_locked_by_a_file_of_their_own() {
    let room = Room::new();
    room.ok("match builtin:tight builtin:call --hands 20 --out run");
    let (_view, pages) = room.pages("view run");
    pages.settle();
    let is_locked = |name: &str| fs::File::open(room.path(name)).unwrap().try_lock().is_err();
    assert_eq!([is_locked("run/figures.lock"), is_locked("run/figures.sqlite")], [true, false]);
}

#[test]
fn figures_of_another_version_are_worked_out_again() {
    let room = Room::with("{hands: 20, bots: [builtin:tight, builtin:call]}");
    let report = room.json("run --out run");
    room.ok("report run --out site");
    let cache = rusqlite::Connection::open(room.path("run/figures.sqlite")).unwrap();
    let other = zstd::bulk::compress(br#""0.1.0 1""#, 1).unwrap();
    assert!(cache.execute("UPDATE figures SET json = ?", [other]).unwrap() > 1);
    drop(cache);
    let (_view, pages) = room.pages("view run");
    pages.settle();
    assert_agrees(&pages.json("standings"), &report);
    assert_eq!(pages.json("bots/tight")["hands"], 20);
}

#[test]
fn a_ring_game_has_the_intervals_of_its_report_even_if_it_was_followed() {
    let waiter = "{name: waiter, run: unruly --play mixed --sin wait --after 100 --diary diary}";
    let room = Room::with(&format!(
        "{{format: ring, hands: 700, seed: 7, decision_time: off, game: {{seats: 2}}, \
         bots: [{waiter}, builtin:tight, builtin:loose, builtin:call]}}"
    ));
    let playing = room.start("run --out run --json");
    room.until_waiting("diary");
    let (_view, following) = room.pages("view run");
    eventually("some hands", || (following.json("standings")["hands"] != 0).then_some(()));
    room.write("diary/go", "");
    let report = playing.finish().json();
    let (_view, fresh) = room.pages("view run");
    for pages in [following, fresh] {
        pages.settle();
        let shown = pages.json("matches/1");
        assert_eq!(shown["tables"], report["tables"]);
        for printed in list(&report["standings"]) {
            let name = printed["name"].as_str().unwrap();
            assert_agrees(named(&shown["bots"], name), printed);
            assert_agrees(named(&pages.json("matches")["matches"][0]["bots"], name), printed);
            assert_agrees(named(&pages.json("standings")["standings"], name), printed);
            assert_eq!(pages.json(&format!("bots/{name}"))["hands"], printed["hands"]);
        }
    }
}

#[test]
fn a_chart_ends_at_the_interval_of_the_report() {
    let room = Room::new();
    let report = room.json("match builtin:random builtin:call --hands 10 --seed 1");
    let (_view, pages) = room.pages("view");
    pages.settle();
    let [low, high] = [0, 1].map(|end| report["bots"][0]["ci95"][end].as_f64().unwrap());
    // Over 10 hands with a big blind of 100, a rate of 1 is 10 chips.
    let margin = (10.0 * (high - low) / 2.0).round();
    assert_eq!(list(&pages.json("matches/1")["graph"]["bots"][0]["margin"]).last().unwrap(), margin);
}

#[test]
fn a_running_match_is_followed_and_no_hand_counts_twice_after_a_restart() {
    let room = Room::new();
    let waiter = "'unruly --play mixed --sin wait --after 150 --tables 1 --diary diary'";
    let playing = room.start(&format!(
        "match builtin:loose {waiter} --hands 300 --no-duplicate --decision-time off --out run --json"
    ));
    room.until_waiting("diary");
    {
        let (_view, pages) = room.pages("view run");
        let so_far =
            eventually("some hands", || Some(pages.json("standings")).filter(|all| all["hands"] != 0));
        assert!(so_far["provisional"] == true && so_far["hands"].as_u64() < Some(300), "{so_far:#}");
        assert_has(&pages.ok("/"), &["data-live", "provisional"]);
    }
    let (_view, pages) = room.pages("view run");
    room.write("diary/go", "");
    let report = playing.finish().json();
    pages.settle();
    assert_agrees(&pages.json("matches/1"), &report);
    assert_agrees(&pages.json("bots/1"), &room.json("stats run --costliest 10")["bots"][0]);
}

#[test]
fn the_command_that_is_shown_plays_the_same_match() {
    let room = Room::new();
    room.write("mine.yaml", "{ante: 5, steps: [deal: 5, bet], showdown: high}");
    room.write("horse.yaml", "{mix: [razz, stud]}");
    let games = [
        ("{preset: badugi, draws: [3, 1], betting: pot-limit, stack: 3000}", "match"),
        (
            "{preset: stud, ante: 10, bring_in: 30, small_bet: 100, big_bet: 300, open_pair_doubles: true}",
            "match",
        ),
        ("{preset: short-deck, blinds: [50, 100], ante: 100}", "match"),
        ("{preset: short-deck, button_blind: 200}", "match"),
        ("{preset: horse, blinds: [10, 20], cap: 3}", "match"),
        ("mine.yaml", "rerun"),
        ("horse.yaml", "rerun"),
    ];
    for (nth, (game, verb)) in games.into_iter().enumerate() {
        let bots = "builtin:random builtin:loose builtin:call";
        let report = room.json(&format!("match {bots} --game '{game}' --hands 60 --out run{nth}"));
        let (_view, pages) = room.pages(&format!("view run{nth}"));
        let command = pages.json("matches/1")["command"].take();
        let arguments = command.as_str().unwrap().strip_prefix("arena ").unwrap();
        assert!(arguments.starts_with(verb), "{command}");
        assert_eq!(room.json(arguments)["digest"], report["digest"], "{command}");
    }
}

#[test]
fn hands_are_listed_as_on_the_command_line_and_wrong_requests_are_helped() {
    let room = Room::with(LADDER);
    room.ok("run --out run");
    let (_view, pages) = room.pages("view run");
    let printed = room.json("hands run --as tight --position BTN --showdown --worst --limit 50");
    assert_eq!(
        pages.json("hands?as=tight&position=btn&showdown=on&worst=true&cards=")["hands"],
        printed["hands"]
    );

    let mut listed = Vec::new();
    let mut next = Value::from("1-1");
    while let Some(from) = next.as_str() {
        let mut part = pages.json(&format!("hands?showdown=true&from={from}"));
        listed.extend_from_slice(list(&part["hands"]));
        next = part["next"].take();
    }
    assert_eq!(listed, list(&room.json("hands run --showdown --limit 1000")["hands"]));

    for (path, status, help) in [
        ("matches/4", 404, "there are 3"),
        ("matches/1/hands/201", 404, "it has 200"),
        ("matches/1/hands/0", 404, "count from 1"),
        ("matches/1/hands/18446744073709551615", 404, "it has 200"),
        ("matches/1/hands/1/seats/2", 404, "from 0 to 1"),
        ("bots/0", 404, "there are 3"),
        ("matches?page=2", 404, "has 1"),
        ("assets/../run.sqlite", 404, "no page"),
        ("hands?card=AA", 400, "did you mean"),
        ("hands?cards=ZZ", 400, "AsKd"),
        ("hands?as=tigt", 400, "did you mean"),
        ("hands?worst=maybe", 400, "false"),
        ("hands?from=1-0", 400, "such as"),
    ] {
        for page in [pages.get(&format!("/{path}")), pages.get(&format!("/api/{path}"))] {
            assert!(
                page.status == status && page.body.contains(help),
                "{path}: {} {}",
                page.status,
                page.body
            );
        }
    }
    assert_has(&pages.get("/matches/1/hands/1?decision=99").body, &["no decision 99"]);
    assert_has(&pages.ok("/matches/1/hands/1?decision=1"), &[r#"class="step shown" id="decision-1""#]);
}

#[test]
fn other_sites_are_kept_out_and_users_text_stays_text() {
    let room = Room::with(&LADDER.replace("200", "40"));
    room.ok("run --out run");
    let (_view, pages) = room.pages("view run");
    for header in [
        "Host: example.test",
        "Host: localhost.example.test:80",
        "Origin: http://example.test",
        "Sec-Fetch-Site: same-site",
    ] {
        assert_eq!(pages.with(header).get("/api/standings").status, 403, "{header}");
    }
    assert_has(&pages.get("/").headers, &["content-security-policy: default-src 'none'", "nosniff"]);
    for path in
        ["/hands?note=%22%3E%3Cscript%3E&as=%3Cscript%3E%22", "/hands?cards=%3Cscript%3E", "/%3Cscript%3E"]
    {
        assert!(!pages.get(path).body.contains("<script>"), "{path}");
    }

    room.ok("report run --out site");
    let files = walkdir::WalkDir::new(room.path("site")).into_iter().map(|entry| entry.unwrap().into_path());
    let html: Vec<_> = files.filter(|path| path.extension().is_some_and(|end| end == "html")).collect();
    assert!(html.len() > 50);
    for path in html {
        let page = fs::read_to_string(&path).unwrap();
        assert!(!page.contains("<script>") && !page.contains(" style="), "{}", path.display());
        for link in page.split(" href=\"").skip(1).filter_map(|rest| rest.split(['"', '#']).next()) {
            assert!(link.is_empty() || path.with_file_name(link).is_file(), "{link} in {}", path.display());
        }
    }
    room.ok("report run --out site");
    room.arena("report run --out run").fails(2, &["--out", "holds other things"]);
}

#[test]
fn a_seat_s_view_has_only_its_own_cards() {
    let room = Room::new();
    let hands = room.hands(&room.json("match builtin:fold builtin:raise --hands 2"));
    let (_view, pages) = room.pages("view");
    let holes = hands[0].holes();
    let seen = pages.ok("/api/matches/1/hands/1/seats/1");
    assert!(seen.contains(holes[1]) && !seen.contains(holes[0]), "{seen}");
}

fn events_of_kind<'a>(hand: &'a Value, kind: &str) -> Vec<&'a Value> {
    list(&hand["events"]).iter().filter(|event| event["kind"] == kind).collect()
}

#[test]
fn a_seat_sees_the_up_cards_of_stud_and_no_other_seat_s_down_cards() {
    let room = Room::new();
    room.ok("match builtin:call builtin:raise builtin:fold --game stud --hands 3 --seed 1");
    let (_view, pages) = room.pages("view");
    let whole = pages.json("matches/1/hands/1");
    let seat_of = |name| list(&whole["seats"]).iter().position(|seat| seat["name"] == name).unwrap();
    let path = format!("matches/1/hands/1/seats/{}", seat_of("call"));
    let seen = pages.json(&path);
    assert_eq!(events_of_kind(&seen, "blind")[0]["bring_in"], true);
    for (seen, dealt) in events_of_kind(&seen, "dealt").into_iter().zip(events_of_kind(&whole, "dealt")) {
        let cards = dealt["cards"].as_str().unwrap();
        let up_cards = dealt["up_cards"].as_str().unwrap_or_default();
        let hidden = "?".repeat(cards.len() - up_cards.len()) + up_cards;
        assert_eq!(seen["cards"], if seen["seat"] == seat_of("call") { cards } else { &hidden });
        assert_eq!(seen["up_cards"], dealt["up_cards"]);
    }

    // The last table has two hands of seven cards, and the one up-card of the seat that folded.
    let page = pages.ok(&format!("/{path}"));
    let last = page.rsplit(r#"class="seats""#).next().unwrap().split("</ol>").next().unwrap();
    assert_eq!([r#"class="card "#, "face up", "hidden"].map(|part| last.matches(part).count()), [15, 9, 0]);
    assert_has(&page, &["Third street", "Seventh street"]);
    assert!(
        !pages.ok("/matches/1/hands/1").contains("Equity") && !pages.ok("/hands").contains(">Board</th>")
    );
}

#[test]
fn a_hand_of_a_mix_is_shown_as_its_own_game() {
    let room = Room::new();
    room.write("mix.yaml", "{mix: [short-deck, razz], hands_each: 1}");
    room.ok("match builtin:call builtin:call --game mix.yaml --hands 2 --no-duplicate");
    let (_view, pages) = room.pages("view");
    for (hand, game, street) in [(1, "short-deck", "Flop"), (2, "razz", "Fourth street")] {
        assert_eq!(pages.json(&format!("matches/1/hands/{hand}"))["game"], game);
        let page = pages.ok(&format!("/matches/1/hands/{hand}"));
        assert_has(&page, &[&format!(r#"<span class="legend">{game}</span>"#), street]);
        assert_eq!(page.contains("Equity"), game == "short-deck");
        assert_has(&pages.ok("/hands"), &[&format!(">{game}</td>")]);
    }
}

#[test]
fn the_grid_of_starting_hands_has_the_ranks_of_the_deck_and_needs_two_hole_cards() {
    let room = Room::new();
    room.write("two-and-more.yaml", "{steps: [deal: 2, bet, deal: 3, bet], showdown: high}");
    for (game, cells) in [("short-deck", 81), ("horse", 0), ("two-and-more.yaml", 0)] {
        room.ok(&format!("match builtin:call builtin:raise --game {game} --hands 4 --out run-{game}"));
        let (_view, pages) = room.pages(&format!("view run-{game}"));
        pages.settle();
        assert_eq!(pages.ok("/bots/1").matches(r#"<rect class="raise""#).count(), cells, "{game}");
    }
}

/// A game with every choice of cards that is not a draw.
const CHOICES: &str = "
ante: 10
steps: [deal: 7, turn_up: 1, discard: 1, discard: {cards: 2, to: view}, discard: {cards: 1, to: board}, bet]
showdown: {ranking: high, hand_size: 3}
";

#[test]
fn a_person_picks_exactly_the_cards_that_a_step_takes() {
    let room = Room::new();
    room.write("choices.yaml", CHOICES);
    let (playing, pages) = room.pages("play builtin:call --game choices.yaml --hands 1 --out run");
    let table = |sign: &str| eventually(sign, || Some(pages.ok("/play")).filter(|page| page.contains(sign)));
    let steps = [
        ("to turn up", 7, 1),
        ("1 card to discard", 6, 1),
        ("discard in view", 5, 2),
        ("move to the board", 3, 1),
    ];
    let mut picks: Vec<String> = Vec::new();
    for (serial, (sign, down_cards, due)) in steps.into_iter().enumerate() {
        let page = table(sign);
        let offered: Vec<&str> =
            page.split(r#"name="card" value=""#).skip(1).map(|rest| &rest[..2]).collect();
        assert_eq!(offered.len(), down_cards);
        let pick = |cards: &[&str]| {
            pages.post("/play", &format!("serial={serial}&action=choose&card={}", cards.join("&card=")))
        };
        // The first pick is the card that has been turned up.
        let with_up_card = picks.iter().take(1).map(String::as_str).chain(offered[..due - 1].iter().copied());
        for wrong in [with_up_card.collect(), offered[..due + 1].to_vec()] {
            assert_has(&pick(&wrong).body, &["Pick exactly"]);
        }
        assert_eq!(pick(&offered[..due]).status, 303);
        picks.extend(offered[..due].iter().map(|&card| card.to_owned()));
    }
    assert_eq!(table("Check").matches("a hidden card").count(), 2);
    pages.post("/play", "serial=4&action=call");
    table("Next hand");
    playing.signal(Signal::INT);
    assert_eq!(playing.finish().code, Some(0));

    let (_view, pages) = room.pages("view run");
    let hand = pages.json("matches/1/hands/1");
    let own = list(&hand["seats"]).iter().position(|seat| seat["name"] == "human").unwrap();
    let choices = events_of_kind(&hand, "discard").into_iter().filter(|event| event["seat"] == own);
    let choices: Vec<Value> =
        choices.map(|event| json!([event["step"], event["destination"], event["cards"]])).collect();
    let in_view = [picks[2].clone() + &picks[3], picks[3].clone() + &picks[2]];
    assert_eq!(choices[0], json!(["turn_up", null, picks[0]]));
    assert_eq!(choices[1], json!(["discard", "muck", picks[1]]));
    assert!(in_view.iter().any(|cards| choices[2] == json!(["discard", "view", cards])), "{choices:?}");
    assert_eq!(choices[3], json!(["discard", "board", picks[4]]));
    let labels = ["Turns up 1<", "Discards 1<", "Discards 2 in view<", "Moves 1 to the board<"];
    assert_has(&pages.ok("/matches/1/hands/1"), &labels);
    let other_view = pages.json(&format!("matches/1/hands/1/seats/{}", 1 - own));
    let other_view: String =
        list(&other_view["events"]).iter().filter_map(|event| event["cards"].as_str()).collect();
    assert_eq!(
        picks.iter().map(|card| other_view.contains(card)).collect::<Vec<_>>(),
        [true, false, true, true, true]
    );
}

#[test]
fn a_tournament_has_its_level_its_tables_its_bubble_and_its_places() {
    let room = Room::with(
        "{format: tournament, structure: turbo, buy_in: 10, seed: 1, bots: [{run: builtin:loose, copies: 12}]}",
    );
    let report = room.json("run");
    let (_view, pages) = room.pages("view");
    pages.settle();
    let first = pages.json("matches/1?hand=1");
    assert_agrees(&first, &report["tournaments"][0]);
    let seats = list(&first["room"]).iter().flat_map(|table| list(&table["seats"]));
    assert_eq!(
        (list(&first["room"]).len(), seats.map(|seat| seat["stack"].as_i64().unwrap()).sum()),
        (2, 120_000)
    );
    let bubble = pages.json(&format!("matches/1?hand={}", first["bubble_hand"]));
    assert!(bubble["level"].as_u64() > first["level"].as_u64());
    assert_eq!(named(&bubble["room"][0]["seats"], first["places"][3]["name"].as_str().unwrap())["stack"], 0);
    assert_has(&pages.ok("/"), &["Chip counts", "the bubble", "Table 1"]);
}

#[test]
fn a_ladder_that_grows_is_worked_out_anew_and_shows_versions() {
    let ladder =
        |version| format!("{{hands: 20, bots: [{{run: builtin:tight, version: {version}}}, builtin:call]}}");
    let room = Room::with(&ladder("one"));
    room.ok("run --out run");
    let (_view, pages) = room.pages("view run");
    room.write("arena.yaml", ladder("two").replace("builtin:call", "builtin:call, builtin:fold"));
    let report = room.json("run --out run");
    eventually("the new standings", || (pages.json("standings")["digest"] == report["digest"]).then_some(()));
    pages.settle();
    let bot = pages.json("bots/1");
    assert_eq!(
        [&bot, named(&bot["by_version"], "one"), named(&bot["by_version"], "two")].map(|line| &line["hands"]),
        [40, 20, 40]
    );
}

#[test]
fn an_empty_run_says_what_to_do() {
    let room = Room::new();
    let playing = room.start("match remote builtin:call --out run");
    eventually("the run", || playing.err().contains("Waiting for").then_some(()));
    let (_view, pages) = room.pages("view run");
    assert_has(&pages.ok("/"), &["No hands yet", "arena match"]);
    for path in ["/matches", "/matches/1", "/bots/1", "/hands"] {
        pages.ok(path);
    }
}

#[test]
fn a_person_is_held_to_what_is_legal_and_sees_no_secret_while_playing() {
    let room = Room::new();
    let (playing, pages) = room.pages("play builtin:raise --seed hush-hush --out run");
    let table = |sign: &str| eventually(sign, || Some(pages.ok("/play")).filter(|page| page.contains(sign)));
    let first = table("Raise to");
    assert_eq!((first.matches("a hidden card").count(), first.contains("hush")), (2, false));
    for path in ["/matches/1", "/api/matches/1", "/api/matches/1/hands/1", "/hands", "/bots/2"] {
        assert_eq!(pages.get(path).status, 403, "{path}");
    }
    assert_eq!(pages.with("Origin: http://example.test").post("/play", "serial=0&action=fold").status, 403);
    for (form, refusal) in [("action=raise&to=1", "A raise is to between"), ("action=swing", "not offered")] {
        assert_has(&pages.post("/play", &format!("serial=0&{form}")).body, &[refusal]);
    }
    // The second is a double click.
    for _ in 0..2 {
        assert_eq!(pages.post("/play", "serial=0&action=fold").status, 303);
    }
    assert_eq!(table("You lose").matches("a hidden card").count(), 2);

    playing.signal(Signal::INT);
    let outcome = playing.finish();
    assert_eq!(outcome.code, Some(0), "{}", outcome.err);
    assert_has(&outcome.err, &["Kept 1 hand", "view run"]);
    assert_has(&room.ok("replay run --hand 1"), &["human folds"]);
}
