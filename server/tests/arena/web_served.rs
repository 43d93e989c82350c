//! Tests of the pages under `arena serve`, and of what they and the results service keep from each viewer.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use felt_arena_proto::v1::{ListHandsRequest, ListMatchesRequest, ListStandingsRequest};
use itertools::Itertools;
use rustix::process::Signal;
use serde_json::{Value, json};
use tonic::Code;

use crate::common::{Host, Pages, Phh, Room, assert_has, eventually, list, named};

/// `folder` gives up whenever it can, so it never shows a card. `talker` notes its cards, and prints.
const FILE: &str = "
{hands: 4, rounds: 1, sandbox: false, decision_time: off,
 bots: [{name: folder, owner: ann, run: builtin:fold, version: one},
        {name: talker, owner: bob, env: {KEY: hush-env},
         run: 'echo hush-log; exec unruly --play raise --note hush-note-{hole} --games holdem --games hush-command'}],
 serve: {publish: false, events: [{name: cash, format: ring, hands: 4, start: 1s, bots: [folder, talker]}]}}";

/// Returns every page that links lead to, every kind of route that no link does, and the JSON of them all.
fn crawl(pages: &Pages, matches: usize) -> BTreeMap<String, String> {
    let mut due: Vec<String> =
        ["/", "/api/standings", "/sign-in", "/hands?note=hush", "/hands?best=true", "/bots/9"]
            .map(str::to_owned)
            .into();
    for number in 1..=matches {
        let rests = [
            "",
            "/logs/1",
            "/logs/2",
            "/logs/3",
            "/hands/1",
            "/hands/1/seats/0",
            "/hands/1/seats/1",
            "/hands/1/beside/2",
        ];
        due.extend(rests.map(|rest| format!("/matches/{number}{rest}")));
        due.push(format!("/hands?match={number}"));
    }
    let mut seen = BTreeMap::new();
    while let Some(path) = due.pop() {
        if seen.contains_key(&path) || path.contains("cards=") {
            continue;
        }
        let page = pages.get(&path);
        assert!(page.status < 500, "{path}: {}", page.body);
        let links = page.body.split(" href=\"./").skip(1).filter_map(|rest| rest.split(['"', '#']).next());
        due.extend(links.map(|link| format!("/{}", link.trim_start_matches("../"))));
        if !path.contains("/api/") {
            let top = path
                .match_indices('/')
                .nth(2)
                .filter(|_| path.starts_with("/events/"))
                .map_or(0, |(at, _)| at);
            due.push(format!("{}/api{}", &path[..top], &path[top..]));
        }
        seen.insert(path, page.body);
    }
    seen
}

fn tells(pages: &BTreeMap<String, String>, secret: &str) -> bool {
    pages.values().any(|page| page.contains(secret))
}

/// Returns whether a page of the hands in which only `folder` and `talker` sat has a card face up.
fn shows_cards(pages: &BTreeMap<String, String>) -> bool {
    ["class=\"card spades", "class=\"card hearts", "class=\"card clubs", "class=\"card diamonds"]
        .iter()
        .any(|card| tells(pages, card))
}

#[test]
fn no_route_tells_a_secret_to_whoever_may_not_know_it() {
    let room = Room::with(FILE);
    let [ann, bob, boss, slow] = ["ann", "bob", "boss --host", "slow"].map(|name| room.token(name));
    let host = room.serve();
    host.until_logged("a match is closed", 1);
    host.until_logged("an event is finished", 1);
    let public = Pages { address: host.address.clone(), headers: String::new() };
    let _slow = host.seat(&slow, "exec unruly --play raise --sin wait --after 1 --tables 1 --diary diary");
    room.until_waiting("diary");
    let db = rusqlite::Connection::open(room.path("runs/served/run.sqlite")).unwrap();
    let text = |sql: &str| db.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap();
    eventually("the figures", || {
        (public.json("matches")["count"] == 2 && public.json("matches/1")["finished"] == true).then_some(())
    });

    let never = [
        text("SELECT seed FROM seeds WHERE match = 2"),
        text("SELECT settings ->> 'seed' FROM run"),
        room.path("").to_string_lossy().into_owned(),
        "runs/served".to_owned(),
        "hush-env".to_owned(),
        "hush-command".to_owned(),
    ];
    let [as_ann, as_bob, as_host] =
        [&ann, &bob, &boss].map(|token| public.with(&format!("Authorization: Bearer {token}")));
    for (pages, sees_cards, knows_talker) in
        [(&public, false, false), (&as_ann, true, false), (&as_bob, true, true), (&as_host, true, true)]
    {
        let all = crawl(pages, 2);
        assert!(
            all.len() > 80
                && all
                    .keys()
                    .any(|path| path.contains("events/cash") && path.contains("api/matches/1/hands"))
        );
        for secret in never.iter().chain([&ann, &bob, &boss]) {
            assert!(!tells(&all, secret), "{secret} is told to {:?}", pages.headers);
        }
        assert_eq!(
            [shows_cards(&all), tells(&all, "hush-note"), tells(&all, "hush-log")],
            [sees_cards, knows_talker, knows_talker]
        );
        assert_has(&all["/matches/1"], &[&text("SELECT seed FROM seeds WHERE match = 1")]);

        let open = pages.json("matches/2");
        assert_eq!(
            open.as_object().unwrap().keys().collect::<Vec<_>>(),
            ["match", "finished", "bots", "seed_hash"]
        );
        assert_eq!(open["seed_hash"], text("SELECT hash FROM seeds WHERE match = 2"));
        for path in ["/matches/2/hands/1", "/api/matches/2/hands/1", "/matches/2/logs/2", "/hands?match=2"] {
            assert_eq!(pages.get(path).status, 403, "{path}");
        }
        assert!(list(&pages.json("hands")["hands"]).iter().all(|hand| hand["match"] == 1));
        assert_eq!(pages.json("bots/3")["hands"], Value::Null);
    }

    // Only its owner sees a bot's cards, and a filter cannot be used to guess them.
    let dealt = |pages: &Pages| {
        let hand = pages.json("matches/1/hands/1");
        let dealt = list(&hand["events"]).iter().filter(|event| event["kind"] == "dealt");
        let own = dealt.zip(list(&hand["seats"])).find(|(_, seat)| seat["name"] != "talker").unwrap().0;
        own["cards"].as_str().unwrap().to_owned()
    };
    let found = |pages: &Pages| {
        list(&pages.json(&format!("hands?as=folder&cards={}", dealt(&as_ann)))["hands"]).len()
    };
    assert_eq!([dealt(&public), dealt(&as_bob), dealt(&as_ann)], ["????", "????", &dealt(&as_host)]);
    assert!(found(&as_ann) > 0 && found(&as_bob) == 0);
    assert!(
        as_ann.json("bots/1")["by_starting_hand"].is_array()
            && as_bob.json("bots/1")["by_starting_hand"].is_null()
    );
    let told = host.standings();
    assert_eq!(public.json("standings")["standings"][0]["ci95"], told[0]["ci95"]);

    room.ok("report runs/served --out site");
    let files = walkdir::WalkDir::new(room.path("site")).into_iter().map(|entry| entry.unwrap().into_path());
    let site = files
        .filter_map(|path| Some((path.display().to_string(), fs::read_to_string(&path).ok()?)))
        .collect();
    assert!(!shows_cards(&site) && !tells(&site, "hush") && never.iter().all(|secret| !tells(&site, secret)));
    assert!(site.keys().any(|path| path.contains("events/cash") && path.ends_with("hands/1.html")));

    room.write(
        "arena.yaml",
        FILE.replace("publish: false", "publish: true").replace("version: one", "version: two"),
    );
    host.process.signal(Signal::HUP);
    eventually("the cards", || (dealt(&public) != "????").then_some(()));
    let all = crawl(&public, 2);
    assert!(
        tells(&all, "hush-note")
            && tells(&all, "hush-log")
            && never.iter().all(|secret| !tells(&all, secret))
    );
    eventually("the new version", || (list(&public.json("bots/1")["by_version"]).len() == 2).then_some(()));
    assert_eq!(named(&public.json("bots/1")["by_version"], "one")["hands"], 4);
}

/// Checks that one viewer gets the same of a run from the pages as from the results service. `event` is empty for the
/// ladder. Returns the bots whose cards the viewer saw, and the number of matches that were withheld.
fn compare_with_grpc(host: &Host, token: &str, event: &str) -> (BTreeSet<String>, usize) {
    let public = Pages { address: host.address.clone(), headers: String::new() };
    let pages =
        if token.is_empty() { public } else { public.with(&format!("Authorization: Bearer {token}")) };
    let api = if event.is_empty() { "/api".to_owned() } else { format!("/events/{event}/api") };
    let get = |path: &str| serde_json::from_str::<Value>(&pages.ok(&format!("{api}/{path}"))).unwrap();

    let request = ListStandingsRequest { event: event.to_owned(), ..Default::default() };
    let standings = host.ask(token, request, async |client, request| client.list_standings(request).await);
    let rows: Vec<_> =
        standings.unwrap().standings.iter().map(|row| json!([row.name, row.hands, row.chips])).collect();
    eventually("the same standings", || {
        let shown = get("standings");
        let shown =
            list(&shown["standings"]).iter().map(|row| json!([row["name"], row["hands"], row["chips"]]));
        shown.eq(rows.iter().cloned()).then_some(())
    });

    let mut open_bots = BTreeSet::new();
    let mut withheld = 0;
    let request = ListMatchesRequest { event: event.to_owned(), ..Default::default() };
    let matches = host.ask(token, request, async |client, request| client.list_matches(request).await);
    for record in matches.unwrap().matches {
        let path = format!("matches/{}", record.number);
        let shown = get(&path);
        assert_eq!(shown["seed_hash"], record.seed_hash);
        assert_eq!(shown["seed"].as_str().unwrap_or_default(), record.seed);
        let request =
            ListHandsRequest { event: event.to_owned(), r#match: record.number, ..Default::default() };
        let hands = host.ask(token, request, async |client, request| client.list_hands(request).await);
        if !record.closed {
            assert_eq!(hands.unwrap_err().code(), Code::FailedPrecondition);
            assert_eq!(pages.get(&format!("{api}/{path}/hands/1")).status, 403);
            withheld += 1;
            continue;
        }
        for played in hands.unwrap().hands {
            let phh: BTreeMap<String, Phh> = toml::from_str(&played.phh).unwrap();
            let phh = &phh[&played.hand.to_string()];
            let shown = get(&format!("{path}/hands/{}", played.hand));
            let events = list(&shown["events"]);
            let dealt = events.iter().filter(|event| event["kind"] == "dealt").map(|event| &event["cards"]);
            assert_eq!(dealt.collect::<Vec<_>>(), phh.holes());
            let notes = events.iter().filter(|event| event["note"].is_string());
            let notes: Value =
                notes.map(|event| (event["decision"].to_string(), event["note"].clone())).collect();
            assert_eq!(notes, json!(played.notes));
            let seen = phh.players.iter().zip(phh.holes()).filter(|(_, cards)| *cards != "????");
            open_bots.extend(seen.map(|(name, _)| name.clone()));
        }
    }
    (open_bots, withheld)
}

#[test]
fn the_pages_and_the_results_service_agree_for_each_kind_of_viewer() {
    let room = Room::with(FILE);
    let [ann, bob, boss, slow] = ["ann", "bob", "boss --host", "slow"].map(|name| room.token(name));
    let host = room.serve();
    host.until_logged("a match is closed", 1);
    let event = host.until_logged("an event is finished", 1)[0]["event"].as_str().unwrap().to_owned();
    let _slow = host.seat(&slow, "exec unruly --play raise --sin wait --after 1 --tables 1 --diary diary");
    room.until_waiting("diary");
    let public = Pages { address: host.address.clone(), headers: String::new() };
    eventually("the open match", || (public.json("matches")["count"] == 2).then_some(()));

    let check = |token: &str, bots: &[&str]| {
        let bots: BTreeSet<String> = bots.iter().map(|&name| name.to_owned()).collect();
        assert_eq!(compare_with_grpc(&host, token, ""), (bots.clone(), 1));
        assert_eq!(compare_with_grpc(&host, token, &event), (bots, 0));
    };
    check("", &[]);
    check(&slow, &[]);
    check(&ann, &["folder"]);
    check(&bob, &["talker"]);
    check(&boss, &["folder", "talker"]);

    room.write("arena.yaml", FILE.replace("publish: false", "publish: true"));
    host.process.signal(Signal::HUP);
    eventually("the cards", || (!public.ok("/api/matches/1/hands/1").contains("????")).then_some(()));
    check("", &["folder", "talker"]);
}

/// These are the fields that the public may find in a host's JSON. The gate passes some of the reports' types on
/// whole, so a field that is added to one of those must be judged here.
const PUBLIC_FIELDS: &str = "
    aggression all_in all_in_bb_per_100 all_in_ci95 ante arena_version average_place average_place_ci95
    bb_per_100 betting big_blind_ante biggest_pots blinds board books bots bought_in bubble_hand buy_in buy_ins
    buy_ins_paid by_opponent by_position by_showdown by_street by_version cap cards cashed_out chips ci95
    closed_matches command command_lacks corrected costliest_hands count cross_table current deal decision decision_ms decisions
    digest draws duplicate entrant entrants entries equities event events faults faults_by_code finished first_deal
    forfeited forfeited_hands forfeits format game graph had_ticket hand hands hole in_the_money
    in_the_money_ci95 kind leg level margin match matches max mean median method mix muck name next note
    on_table opponent opponents owner p99 page pages pfr place places pool position pot preset prize prizes
    provisional quads_scoop raw_bb_per_100 raw_ci95 repairs restarts roi roi_ci95 room round searched seat seats
    seed seed_hash share showdown stack standings straddle table tables three_bet tied to unit version vpip
    won_ticket bring_in destination step up_cards luck_version known_strategy departs_at reason
    called_off longest_seconds registration_opens repeats start upcoming winners";

fn collect_fields(value: &Value, fields: &mut BTreeSet<String>) {
    for (name, inner) in value.as_object().into_iter().flatten() {
        fields.insert(name.clone());
        collect_fields(inner, fields);
    }
    for item in value.as_array().into_iter().flatten() {
        collect_fields(item, fields);
    }
}

/// Returns the JSON of a hand whose events have the fields that hold'em lacks.
fn hand_with_every_step() -> Value {
    let room = Room::new();
    let steps =
        "[deal: {down: 4, up: 1}, discard: 1, turn_up: 1, bet: {opener: low-card}, draw: 1, deal: 1, bet]";
    room.write(
        "steps.yaml",
        format!("{{ante: 10, bring_in: 30, small_bet: 100, steps: {steps}, showdown: high}}"),
    );
    room.ok("match builtin:call builtin:call --game steps.yaml --hands 2");
    let (_view, pages) = room.pages("view");
    pages.json("matches/1/hands/1")
}

#[test]
fn the_public_gets_no_field_that_is_not_listed() {
    let cup = "{name: cup, format: tournament, structure: turbo, start: 1s, bots: [folder, talker]}";
    let room = Room::with(&FILE.replace("events: [", &format!("events: [{cup}, ")));
    let host = room.serve();
    host.until_logged("a match is closed", 1);
    host.until_logged("an event is finished", 2);
    room.ok("report runs/served --out site");
    let mut fields = BTreeSet::new();
    let public = Pages { address: host.address.clone(), headers: String::new() };
    for path in ["events", "matches", "hands"] {
        collect_fields(&public.json(path), &mut fields);
    }
    for event in list(&public.json("events")["events"]) {
        let standings = public.ok(&format!("/events/{}/api/standings", event["name"].as_str().unwrap()));
        collect_fields(&standings.parse().unwrap(), &mut fields);
    }
    for entry in walkdir::WalkDir::new(room.path("site")) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|end| end == "json") {
            collect_fields(&fs::read_to_string(path).unwrap().parse().unwrap(), &mut fields);
        }
    }
    collect_fields(&hand_with_every_step(), &mut fields);
    let unlisted: Vec<_> =
        fields.iter().filter(|name| !PUBLIC_FIELDS.split_whitespace().contains(name.as_str())).collect();
    assert!(unlisted.is_empty() && fields.contains("roi") && fields.contains("books"), "{unlisted:?}");
}

#[test]
fn an_event_in_play_shows_only_its_players_and_its_seed_s_hash() {
    let room = Room::with(
        "{hands: 2, rounds: 1, sandbox: false, decision_time: off,
          bots: [builtin:call, {name: slow, run: unruly --sin wait --after 20 --diary diary}],
          serve: {events: [{name: cash, format: ring, hands: 100, start: 1s}]}}",
    );
    let boss = room.token("boss --host");
    let host = room.serve();
    room.until_waiting("diary");
    let pages = Pages { address: host.address.clone(), headers: format!("Authorization: Bearer {boss}\r\n") };
    let name = pages.json("events")["events"][0]["name"].as_str().unwrap().to_owned();
    let hash = host.until_logged("an event begins", 1)[0]["seed_hash"].take();
    assert_has(&pages.ok(&format!("/events/{name}/")), &["slow", hash.as_str().unwrap()]);
    for rest in
        ["api/", "api/standings", "matches/1", "api/matches/1", "matches/1/hands/1", "hands", "bots/1"]
    {
        assert_eq!(pages.get(&format!("/events/{name}/{rest}")).status, 403, "{rest}");
    }
    room.arena(&format!("report runs/served/events/{name} --out site")).fails(1, &["not finished"]);
}

#[test]
fn a_token_is_kept_in_a_cookie_until_it_is_revoked() {
    let room = Room::with("{sandbox: false}");
    let token = room.token("mine --owner '<ann>'");
    let host = room.serve();
    let pages = Pages { address: host.address.clone(), headers: String::new() };
    assert_has(&pages.ok("/"), &["No match is over yet"]);
    for path in ["/matches", "/hands", "/events", "/api/standings"] {
        pages.ok(path);
    }

    let form = format!("token={token}");
    assert_eq!(pages.with("Sec-Fetch-Site: cross-site").post("/sign-in", &form).status, 403);
    assert_has(&pages.post("/sign-in", "token=wrong").body, &["That token is unknown"]);
    let cookie = format!("felt_token={token}");
    assert_has(&pages.post("/sign-in", &form).headers, &[&format!("{cookie}; HttpOnly; SameSite=Lax")]);
    let browser = pages.with(&format!("Cookie: other=1; {cookie}"));
    assert_has(&browser.ok("/sign-in"), &["the bots of &#60;ann&#62;"]);
    assert!(!pages.ok(&format!("/sign-in?token={token}")).contains("Sign out"));
    assert_has(&browser.post("/sign-in", "").headers, &["felt_token=; Max-Age=0"]);

    room.ok("token revoke mine");
    assert!(!browser.ok("/sign-in").contains("Sign out"));
    assert_eq!(pages.with(&format!("Authorization: Bearer {token}")).get("/api/standings").status, 401);
}
