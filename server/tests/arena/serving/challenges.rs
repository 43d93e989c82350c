//! Tests of the unrated matches that teams ask for.

use std::fs;

use crate::common::{Room, assert_has, named};

#[test]
fn a_challenge_gives_its_team_the_hands_and_the_log_and_moves_no_rate() {
    let room = Room::with(
        "hands: 20\nrounds: 1\nsandbox: false\nserve: {challenges_per_day: 2}\n\
         bots: [{name: ann, run: sh ann/run.sh}, {name: bob, run: sh bob/run.sh}]",
    );
    room.write_bot("ann", "echo FROM-ANN", "call");
    room.write_bot("bob", "echo FROM-BOB", "fold");
    let [ann, bob, nobody] = ["ann", "bob", "nobody"].map(|name| room.token(name));
    let host = room.serve();
    host.until_logged("a match is closed", 1);
    host.as_team(&ann, "challenge bobb").fails(1, &["did you mean `bob`"]);
    host.as_team(&nobody, "challenge bob").fails(1, &["hand one in first"]);

    room.write("challenge-1/log.txt", "of another host");
    assert_has(&host.as_team(&ann, "challenge BOB").ok(), &["ann made ", "in 20 hands", "in challenge-1-2,"]);
    assert_eq!(fs::read_to_string(room.path("challenge-1/log.txt")).unwrap(), "of another host");
    assert_eq!(room.ok("verify challenge-1-2/hands.phhs"), "20 hands, 0 failed\n");
    assert_has(&fs::read_to_string(room.path("challenge-1-2/hands.phhs")).unwrap(), &["????"]);
    let log = fs::read_to_string(room.path("challenge-1-2/log.txt")).unwrap();
    assert!(log.contains("FROM-ANN") && !log.contains("FROM-BOB"));
    assert_has(&host.pages(&ann).ok("/challenges/1/"), &["Challenge 1"]);
    assert_eq!(host.pages(&ann).get("/challenges/1/matches/1/logs/2").status, 403);
    for path in ["/challenges/1/", "/challenges/1/hands.phhs", "/challenges/1/log.txt", "/api/challenges/1"] {
        assert_eq!([&*bob, ""].map(|token| host.pages(token).get(path).status), [404; 2], "{path}");
    }

    host.as_team(&ann, "challenge ann").fails(1, &["cannot play itself"]);
    host.as_team(&ann, "challenge bob").fails(1, &["2 challenges in 24 hours"]);
    assert_eq!(named(&host.standings().into(), "ann")["hands"], 20);
}
