//! Tests that one bot or one owner cannot spoil a host's ladder.

use itertools::Itertools;

use super::SHORT_MATCHES;
use crate::common::{Room, assert_has, eventually, named};

#[test]
fn stuck_bots_keep_nobody_else_from_playing() {
    let room = Room::with(&format!(
        "{SHORT_MATCHES}decision_time: 1h\nbots: [{{run: builtin:call, copies: 5}}, \
         {{name: stuck, run: sleep 1000, startup_time: 1h}}, {{name: hung, run: unruly --sin wait --diary hung}}]"
    ));
    let host = room.serve();
    host.until_logged("a match is closed", 30);
    let players = host.matches().into_iter().flat_map(|played| played.players).counts();
    assert_eq!([players["stuck"], players["hung"]], [1, 1]);
}

#[test]
fn a_bot_that_always_quits_early_has_no_place_and_moves_no_rate() {
    let room = Room::with(
        "hands: 400\ntables: 2\nrounds: 1\nsandbox: false\nluck_correction: false\n\
         bots: [builtin:fold, builtin:raise, {name: quitter, run: unruly --sin crash --after 20}]",
    );
    let host = room.serve();
    host.until_logged("a match is closed", 3);
    let standings = eventually("every pairing", || {
        Some(host.standings()).filter(|all| all.len() == 3 && all.iter().all(|bot| bot["opponents"] == 2))
    });
    assert!(standings[2]["name"] == "quitter" && standings[2]["place"].is_null());
    assert_eq!(standings[0]["bb_per_100"], 75.0);
}

#[test]
fn one_owners_bots_do_not_meet_heads_up_and_a_version_that_comes_back_begins_anew() {
    let room = Room::with(&format!(
        "{SHORT_MATCHES}rounds: 1\nbots: [builtin:call, {{run: builtin:fold, owner: ann}}]"
    ));
    let token = room.token("mine --owner ann");
    let host = room.serve();
    for (closed, version) in (2..).zip(["a", "b", "a"]) {
        let _bot = host.seat(&token, &format!("ARENA_VERSION={version} exec unruly"));
        host.until_logged("a match is closed", closed);
    }
    assert!(host.matches().iter().all(|played| played.players.contains(&"call".to_owned())));
    let standings = host.standings().into();
    assert_eq!(
        ["mine", "mine@a", "mine@b"].map(|name| named(&standings, name)["hands"].as_u64()),
        [Some(60); 3]
    );
}

#[test]
fn the_owner_of_a_bot_that_cannot_play_reads_why_and_the_public_only_that_it_cannot() {
    let room = Room::with(&format!(
        "{SHORT_MATCHES}bots: [builtin:call, {{name: unbuilt, owner: ann, run: unruly, build: 'echo $((6*7))X; false'}}, \
         {{name: dead, owner: ann, run: 'echo $((6*7))Y; false'}}]"
    ));
    let token = room.token("ann");
    let host = room.serve();
    let public = eventually("both problems", || {
        Some(host.pages("").ok("/")).filter(|page| page.contains("did not start."))
    });
    assert!(public.contains("was not built") && !public.contains("42X") && !public.contains("42Y"));
    assert_has(&host.pages(&token).ok("/"), &["42X", "42Y"]);
}
