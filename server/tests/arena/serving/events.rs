//! Tests of the ring games and tournaments that a host holds at set times.

use felt_arena_proto::v1::{Format, ListEventsRequest, ListHandsRequest};
use itertools::Itertools;
use rustix::process::Signal;
use tonic::Code;

use crate::common::{Room, assert_has, eventually, list};

#[test]
fn a_remote_bot_is_taken_off_the_ladder_for_each_event_and_then_goes_back() {
    // The cup comes first, and so gets the bot. The ring game is held again until it gets the bot too.
    let events = "[{name: cup, format: tournament, start: 4s, level_time: 200ms, bots: [mine, twin, random]}, \
        {name: cash, format: ring, hands: 30, start: 4s, every: 2s, registration: 500ms}]";
    let room = Room::with(&format!(
        "hands: 1e6\ntables: 2\nsandbox: false\nluck_correction: false\nbots: [builtin:random]\n\
         serve: {{events: {events}}}"
    ));
    let tokens = ["mine --owner ann", "twin --owner ann"].map(|token| room.token(token));
    let host = room.serve();
    let _bots = [host.seat(&tokens[0], "unruly --play mixed --diary mine"), host.seat(&tokens[1], "unruly")];
    let formats = || {
        room.diaries("mine")
            .first()
            .map(|visit| visit.starts().iter().map(|start| start.format()).collect_vec())
    };
    let has_all = |formats: &Vec<Format>| {
        formats.iter().unique().count() == 3 && formats.last() == Some(&Format::Ladder)
    };
    eventually("every format, and the ladder again", || formats().filter(has_all));

    let cup = host
        .logged("an event is finished")
        .into_iter()
        .find(|line| line["event"].as_str().unwrap().starts_with("cup-"))
        .unwrap();
    let report = room.json(&format!("standings runs/served/events/{}", cup["event"].as_str().unwrap()));
    assert_eq!(
        list(&report["standings"]).iter().map(|bot| bot["name"].as_str().unwrap()).sorted().collect_vec(),
        ["mine", "random"]
    );
    assert_eq!(report["seed"], cup["seed"]);
    assert!(host.logged("a bot has forfeited").is_empty());
    host.stop();
    assert_has(&room.ok("audit runs/served"), &["0 failed"]);
}

#[test]
fn an_event_goes_on_after_a_kill_and_is_secret_until_it_ends() {
    // The launched bot holds the event open until the host has been killed.
    let file = "rounds: 1\nhands: 2\nsandbox: false\ndecision_time: off\n\
        bots: [unruly --sin wait --after 200 --diary held]";
    let events = "[{name: cash, format: ring, hands: 3000, start: 4s, every: 1h}]";
    let room = Room::with(&format!("{file}\nserve: {{events: {events}}}"));
    let token = room.token("mine");
    let host = room.serve();
    let _bot = host.seat(&token, "exec arena bot call");
    let event = host.until_logged("an event begins", 1)[0]["event"].as_str().unwrap().to_owned();
    let dir = format!("runs/served/events/{event}");
    room.until_waiting("held");
    eventually("a stored hand", || {
        (room.arena(&format!("replay {dir} --hand 1")).code == Some(0)).then_some(())
    });
    let question = ListHandsRequest { event: event.clone(), r#match: 1, ..Default::default() };
    let address = host.address.clone();
    let hands = |host: &crate::common::Host| {
        host.ask("", question.clone(), async |client, request| client.list_hands(request).await)
    };
    assert_eq!(hands(&host).unwrap_err().code(), Code::FailedPrecondition);
    host.process.signal(Signal::KILL);
    host.process.finish();

    room.write("held/go", "");
    room.write("arena.yaml", file);
    let host = room.serve_at(&address);
    host.until_logged("an event is finished", 1);
    assert_eq!(room.ok(&format!("audit {dir}")), "3,000 hands in 1 match, 0 failed\n");
    assert_eq!(hands(&host).unwrap().hands.len(), 100);
    assert_eq!(
        host.ask("", ListEventsRequest::default(), async |client, request| client.list_events(request).await)
            .unwrap()
            .events,
        [event]
    );
}

#[test]
fn an_event_with_too_few_entrants_is_called_off() {
    let room = Room::with(
        "sandbox: false\nbots: [builtin:call]\nserve: {events: [{name: cup, format: tournament, start: now}]}",
    );
    let host = room.serve();
    assert_has(
        host.until_logged("an event is called off", 1)[0]["message"].as_str().unwrap(),
        &["needs 2 entrants, and has 1"],
    );
    assert!(room.files("runs/served/events").is_empty());
}
