//! Tests of the freeze, of an event that is a ladder, and of the grades.

use std::{
    collections::HashMap,
    time::{Duration, SystemTime},
};

use rustix::process::Signal;

use crate::common::{Room, assert_has, eventually, list, named};

/// Returns each row of a CSV text by its name, and each of its cells by its heading.
fn rows_of(text: &str) -> HashMap<String, HashMap<String, String>> {
    let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize::<HashMap<String, String>>();
    rows.map(Result::unwrap).map(|row| (row["name"].clone(), row)).collect()
}

fn time_text(time: SystemTime) -> String {
    humantime::format_rfc3339_millis(time).to_string()
}

#[test]
fn the_final_waits_for_what_came_in_time_and_gives_grades_that_an_exported_field_gives_too() {
    let file = |more: &str| {
        format!("hands: 20\nrounds: 1\ngame: {{stack: 5000}}\nserve: {{submissions: true, {more}}}")
    };
    let room = Room::with(&file(""));
    room.write("teams.csv", "Team,Name\nann,=Ann\nbob,Bob\nbob,Bea\nidle,Ida\n");
    let printed = room.ok("roster teams.csv");
    let [ann, bob] =
        [1, 2].map(|row| printed.lines().nth(row).unwrap().rsplit(',').next().unwrap().to_owned());
    let staff = room.token("staff --host");
    room.write_bot("raiser", "", "raise");
    room.write_bot("folder", "", "fold");
    room.write("raiser/build.sh", "sleep 2");
    let host = room.serve();
    host.as_team(&staff, "submit folder --team BOB").ok();
    host.as_team(&ann, "submit raiser --no-wait").ok();
    let events = "events: [{name: final, format: ladder, hands: 40, time_budget: 1m}]";
    room.write("arena.yaml", file(&format!("freeze: '{}', {events}", time_text(SystemTime::now()))));
    host.process.signal(Signal::HUP);
    host.until_logged("in this ladder the bots can think for 3m at most", 1);
    host.as_team(&bob, "submit raiser").fails(1, &["hand-ins closed at"]);

    let event = host.until_logged("an event is finished", 1)[0]["event"].as_str().unwrap().to_owned();
    let text = room.ok(&format!("standings runs/served/events/{event} --format csv"));
    assert_eq!(host.pages(&staff).ok(&format!("/events/{event}/grades.csv")), text);
    let grades = rows_of(&text);
    let cells = |name: &str| {
        ["place", "hands", "forfeits", "roster.Name"].map(|heading| grades[name][heading].as_str())
    };
    assert_eq!(
        ["ann", "bob", "idle"].map(cells),
        [["1", "40", "0", "'=Ann"], ["2", "40", "0", "Bob; Bea"], ["", "", "", "Ida"]]
    );
    assert_eq!(host.pages(&ann).json("hand-ins/2")["snapshot"], *grades["ann"]["snapshot"]);
    assert_has(&room.ok("audit runs/served"), &["0 failed"]);
    eventually("the winner", || {
        (host.pages("").json("events")["events"][0]["winners"][0] == "ann").then_some(())
    });

    let exported = room.arena("field --out final");
    assert_eq!(exported.err, "");
    room.ok("run final/arena.yaml --out runs/final");
    let again = rows_of(&room.ok("standings runs/final --format csv --roster teams.csv"));
    for heading in ["place", "bb_per_100", "snapshot", "roster.Name"] {
        assert_eq!(again["ann"][heading], grades["ann"][heading]);
    }
}

#[test]
fn a_final_ends_whoever_hangs_or_does_not_start_and_goes_on_after_a_kill() {
    let room = Room::with(
        "hands: 2\nrounds: 1\nsandbox: false\nluck_correction: false\ndecision_time: 1h\n\
         bots: [builtin:call, {name: dead, run: 'false'}, {name: hung, run: unruly --sin wait --diary hung}]\n\
         serve: {events: [{name: final, format: ladder, start: now, hands: 20, time_budget: 2s}]}",
    );
    let host = room.serve();
    host.until_logged("an event begins", 1);
    host.kill();
    let host = room.serve();
    let event = host.until_logged("an event is finished", 1)[0]["event"].as_str().unwrap().to_owned();
    let dir = format!("runs/served/events/{event}");
    let report = room.json(&format!("standings {dir}"));
    assert_eq!(
        ["call", "dead", "hung"].map(|name| named(&report["standings"], name)["forfeited"] == true),
        [false, true, true]
    );
    assert_has(&report.to_string(), &["used up its `time_budget`", "did not start"]);
    assert_has(&room.ok(&format!("audit {dir}")), &["60 hands in 3 matches, 0 failed"]);
    assert_eq!(room.files("runs/served/events"), [event]);
}

#[test]
fn an_event_is_held_once_or_late_or_is_called_off_and_whoever_is_left_out_is_named() {
    let ago = |hours: u64| time_text(SystemTime::now() - Duration::from_secs(3600 * hours));
    let event = |name: &str, start: &str| {
        format!(
            "{{name: {name}, format: tournament, start: '{start}', registration: 10ms, bots: [call, raise, gone]}}"
        )
    };
    let events = [event("once", "now"), event("late", &ago(1)), event("old", &ago(30)), event("next", "1h")]
        .join(", ");
    let room = Room::with(&format!(
        "hands: 2\nrounds: 1\nsandbox: false\nbots: [builtin:call, builtin:raise]\nserve: {{events: [{events}]}}"
    ));
    let host = room.serve();
    host.until_logged("an event is finished", 2);
    assert_eq!(host.logged("a bot is left out of an event")[0]["bot"], "gone");
    assert_eq!(host.logged("an event has missed its start").len(), 1);
    host.stop();

    let host = room.serve();
    host.until_logged("a bot is entered", 2);
    let _bot = host.seat(&room.token("mine"), "unruly");
    host.until_logged("a match is closed", 1);
    let events = host.pages("").json("events");
    assert_eq!(events["count"], 2);
    assert_eq!(list(&events["upcoming"]).len(), 1);
    assert_eq!(events["upcoming"][0]["entrants"], serde_json::json!(["call", "raise"]));
    assert_eq!(list(&events["called_off"]).len(), 1);
    assert_has(&host.pages("").ok("/events"), &["missed by more than a day"]);
}
