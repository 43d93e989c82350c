//! The pages under `arena serve`, and what they keep from whom.

use std::{collections::BTreeMap, fs};

use rustix::process::Signal;

use crate::common::{Pages, Room, assert_has, eventually, list, named};

/// `folder` gives up whenever it can, so it never shows a card. `talker` notes its cards, and prints.
const FILE: &str = "
{hands: 4, rounds: 1, sandbox: false, decision_time: off,
 bots: [{name: folder, owner: ann, run: builtin:fold, version: one},
        {name: talker, owner: bob, env: {KEY: hush-env},
         run: 'echo hush-log; exec unruly --play raise --note hush-note-{hole} --games holdem --games hush-command'}],
 serve: {publish: false, events: [{name: cash, format: ring, hands: 4, start: 1s, bots: [folder, talker]}]}}";

/// Every page that links lead to, every kind of route that none does, and the JSON of them all.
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

/// Whether a page of the hands in which only `folder` and `talker` sat has a card face up.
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
        assert_eq!(pages.json("bots/3")["hands"], serde_json::Value::Null);
    }

    // Whose cards they are, and that a filter cannot be used to guess them.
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
    ["/matches", "/hands", "/events", "/api/standings"].iter().for_each(|path| drop(pages.ok(path)));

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
