//! Tests of what the results service shows, and to whom.

use felt_arena_engine::Seed;
use felt_arena_proto::v1::{
    ListHandsRequest, ListStandingsRequest, PlayedHand, RankRequest, engine_client::EngineClient,
};
use rustix::process::Signal;
use tonic::{Code, Request};

use super::SHORT_MATCHES;
use crate::common::{Host, Room, eventually};

/// Returns all the hands of a match as this token sees them, from pages of seven.
fn hands(host: &Host, token: &str, number: u32) -> Result<Vec<PlayedHand>, Code> {
    let mut hands = Vec::new();
    let mut page_token = String::new();
    loop {
        let question = ListHandsRequest { r#match: number, page_size: 7, page_token, ..Default::default() };
        let page = host
            .ask(token, question, async |client, request| client.list_hands(request).await)
            .map_err(|status| status.code())?;
        hands.extend(page.hands);
        if page.next_page_token.is_empty() {
            return Ok(hands);
        }
        page_token = page.next_page_token;
    }
}

#[test]
fn a_match_in_play_shows_only_its_players_and_its_hash_and_then_the_seed_that_has_that_hash() {
    let room = Room::with(&format!("{SHORT_MATCHES}rounds: 1\ndecision_time: off\nbots: [builtin:call]"));
    let host = room.serve();
    let organiser = room.token("organiser --host");
    let _bot = host.seat(&room.token("mine"), "unruly --diary mine --sin wait --after 100");
    room.until_waiting("mine");
    eventually("a stored hand", || (room.arena("replay --hand 1").code == Some(0)).then_some(()));

    let open = &host.matches()[0];
    assert!(!open.closed);
    assert_eq!(open.seed, "");
    assert_eq!(open.hands, 0);
    assert_eq!(open.chips.len(), 0);
    assert_eq!(open.seed_hash, room.only_diary("mine").starts()[0].seed_hash);
    assert_eq!(
        [hands(&host, "", 1), hands(&host, &organiser, 1), hands(&host, "", 2)].map(Result::err),
        [Code::FailedPrecondition, Code::FailedPrecondition, Code::NotFound].map(Some)
    );
    let log = host.process.err();

    room.write("mine/go", "");
    host.until_logged("a match is closed", 1);
    let seed = &host.matches()[0].seed;
    assert!(hex::encode(Seed::new(seed).hash()) == open.seed_hash && !log.contains(seed));
}

#[test]
fn folded_cards_and_notes_are_for_their_owner_and_the_host_until_it_publishes_them() {
    let file = format!(
        "{SHORT_MATCHES}rounds: 1\nbots: [{{name: theirs, run: unruly --play mixed --note theirs}}]\n"
    );
    let room = Room::with(&file);
    let host = room.serve();
    let own = room.token("mine --owner ann");
    let organiser = room.token("organiser --host");
    let _bot = host.seat(&own, "unruly --play mixed --note mine");
    host.until_logged("a match is closed", 1);

    // This returns how many seats' cards are hidden in every hand, and whose notes there are.
    let visible_to = |token: &str| {
        let hands = hands(&host, token, 1).unwrap();
        assert!(hands.iter().map(|hand| hand.hand).eq(1..=60));
        room.write("hands.phhs", hands.iter().map(|hand| &*hand.phh).collect::<String>());
        assert_eq!(room.ok("verify hands.phhs"), "60 hands, 0 failed\n");
        let hidden = hands.iter().map(|hand| hand.phh.matches("????").count()).sum::<usize>() / 60;
        (
            hidden,
            ["mine", "theirs"]
                .map(|name| hands.iter().any(|hand| hand.notes.values().any(|note| note == name))),
        )
    };
    assert_eq!([visible_to(""), visible_to(&room.token("stranger"))], [(2, [false, false]); 2]);
    assert_eq!([visible_to(&own), visible_to(&room.token("sister --owner ann"))], [(1, [true, false]); 2]);
    assert_eq!(visible_to(&organiser), (0, [true, true]));
    assert_eq!(hands(&host, "wrong", 1).err(), Some(Code::Unauthenticated));

    room.write("arena.yaml", file + "serve: {publish: true}");
    host.process.signal(Signal::HUP);
    eventually("the published cards", || (visible_to("") == (0, [true, true])).then_some(()));
}

#[test]
fn standings_come_in_pages_and_a_wrong_question_is_refused() {
    let room = Room::with(&format!("{SHORT_MATCHES}rounds: 1\nbots: [builtin:fold, builtin:raise]"));
    let host = room.serve();
    host.until_logged("a match is closed", 1);
    let ask = |event: &str, page_token: &str| {
        let question =
            ListStandingsRequest { event: event.to_owned(), page_size: 1, page_token: page_token.to_owned() };
        host.ask("", question, async |client, request| client.list_standings(request).await)
            .map_err(|status| status.code())
    };
    let first = ask("", "").unwrap();
    let second = ask("", &first.next_page_token).unwrap();
    assert_eq!(first.standings[0].name, "raise");
    assert_eq!(first.standings[0].bb_per_100, Some(75.0));
    assert_eq!(first.standings.len(), 1);
    assert_eq!(second.standings[0].place, 2);
    assert_eq!(second.next_page_token, "");
    assert_eq!(
        [ask("", "-1").err(), ask("..", "").err()],
        [Some(Code::InvalidArgument), Some(Code::NotFound)]
    );
}

#[tokio::test]
async fn the_engine_is_for_those_with_a_token() {
    let room = Room::with(SHORT_MATCHES);
    let host = room.serve();
    let token = room.token("mine");
    let mut engine = EngineClient::connect(format!("http://{}", host.address)).await.unwrap();
    assert_eq!(engine.rank(RankRequest::default()).await.unwrap_err().code(), Code::Unauthenticated);
    let mut request = Request::new(RankRequest::default());
    request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
    assert!(engine.rank(request).await.is_ok());
}
