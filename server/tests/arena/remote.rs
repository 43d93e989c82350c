//! Bots that someone else starts, and what else the referee's port serves.

use std::net::{SocketAddr, TcpStream};

use felt_arena_proto::v1::Clock;
use itertools::Itertools;
use tonic::transport::Endpoint;
use tonic_health::pb::{
    HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
};
use tonic_reflection::pb::v1::{
    ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
    server_reflection_request::MessageRequest, server_reflection_response::MessageResponse,
};

use crate::common::{Room, Running, assert_has, eventually};

/// Returns the variables that the referee prints when it waits for the nth time, from 0.
pub fn invitation(referee: &Running, nth: usize) -> String {
    eventually("an invitation", || {
        let printed = referee.err();
        let lines = printed.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        lines.filter(|line| line.contains("ARENA_TOKEN=")).nth(nth).map(|line| line.trim().to_owned())
    })
}

/// Starts `unruly` as a remote bot, with the variables that the referee has printed.
pub fn attach(room: &Room, invitation: &str, flags: &str) -> Running {
    room.shell(&format!("export {invitation}; exec unruly {flags}"))
}

fn address(invitation: &str) -> SocketAddr {
    invitation.split([' ', '=']).nth(1).unwrap().parse().unwrap()
}

#[test]
fn a_remote_bot_plays_without_duplicate_and_may_have_the_clock_off() {
    let room = Room::new();
    let referee = room.start("match remote builtin:call --hands 10 --decision-time off --json");
    let invitation = invitation(&referee, 0);
    attach(&room, &invitation, "--token guess").finish().fails(1, &["Unauthenticated"]);
    attach(&room, &invitation, "--diary seen").finish().ok();
    let report = referee.finish().json();
    assert_eq!((&report["hands"], &report["duplicate"]), (&10.into(), &false.into()));
    let visit = room.only_diary("seen");
    assert_eq!(visit.starts()[0].clock, Some(Clock { decision_ms: 0, time_bank_ms: 0, max_batch: 1 }));
    assert_eq!(visit.ends()[0].hands, 10);
}

#[test]
fn with_duplicate_each_leg_waits_for_a_new_connection() {
    let room = Room::new();
    let referee = room.start("match remote builtin:random --hands 10 --duplicate --seed 1 --json");
    for leg in 0..2 {
        attach(&room, &invitation(&referee, leg), "--diary seen").finish().ok();
    }
    let launched = room.json("match unruly builtin:random --hands 10 --seed 1");
    assert_eq!(referee.finish().json()["digest"], launched["digest"]);
    assert_eq!(room.diaries("seen").iter().map(|visit| visit.results().len()).collect_vec(), [5, 5]);
}

#[test]
fn in_a_ladder_one_stream_carries_every_match_and_no_deal_twice() {
    let room = Room::with("bots: [builtin:call, remote, builtin:call, builtin:call]\nhands: 10");
    let referee = room.start("run --json");
    attach(&room, &invitation(&referee, 0), "--diary seen").finish().ok();
    let hands = room.hands(&referee.finish().json());
    let (own, shared): (Vec<_>, Vec<_>) =
        hands.iter().partition(|hand| hand.players.contains(&"remote".into()));
    assert!(own.iter().all(|hand| shared.iter().all(|other| other.deal != hand.deal)));
    let visit = room.only_diary("seen");
    assert_eq!(
        (visit.starts().len(), visit.results().iter().map(|hand| &hand.board).unique().count()),
        (3, 30)
    );
}

#[test]
fn a_seat_that_is_taken_refuses_a_second_bot() {
    let room = Room::new();
    let referee = room.start("match remote builtin:call --hands 4 --decision-time off --json");
    let invitation = invitation(&referee, 0);
    let first = attach(&room, &invitation, "--diary seen --sin wait");
    room.until_waiting("seen");
    attach(&room, &invitation, "").finish().fails(1, &["Unauthenticated", "in use"]);
    room.write("seen/go", "");
    first.finish().ok();
    assert_eq!(referee.finish().json()["bots"][0]["faults"], 0);
}

#[test]
fn a_remote_bot_that_crashed_is_waited_for_again() {
    let room = Room::with("bots: [remote, builtin:call, builtin:fold]\nhands: 4");
    let referee = room.start("run --json");
    assert_eq!(attach(&room, &invitation(&referee, 0), "--sin crash").finish().code, Some(3));
    attach(&room, &invitation(&referee, 1), "").finish().ok();
    let matches = &referee.finish().json()["matches"];
    assert_eq!([0, 1].map(|nth| matches[nth]["bots"][0]["forfeited"] == true), [true, false]);
}

#[test]
fn a_remote_bot_that_leaves_before_its_match_is_waited_for_again() {
    let room = Room::with(
        "bots: [builtin:call, unruly --diary busy --sin wait, remote]\nhands: 2\nduplicate: false",
    );
    let referee = room.start("run --json --jobs 1 --decision-time off");
    let first = attach(&room, &invitation(&referee, 0), "");
    room.until_waiting("busy");
    drop(first);
    room.write("busy/go", "");
    attach(&room, &invitation(&referee, 1), "").finish().ok();
    assert_eq!(referee.finish().json()["matches"][1]["bots"][1]["forfeited"], false);
}

#[test]
fn a_remote_bot_may_be_given_a_startup_time() {
    let room = Room::with("bots: [{run: remote, startup_time: 50ms}, builtin:call]");
    room.arena("run").fails(1, &["bot `remote` did not start", "no hello within 50ms"]);
}

#[test]
fn health_and_reflection_are_served_on_loopback_and_a_silent_caller_holds_nothing_up() {
    let room = Room::new();
    let referee = room.start("match remote builtin:call --hands 2");
    let invitation = invitation(&referee, 0);
    // It is the address that the listener is bound to.
    let address = address(&invitation);
    assert!(address.ip().is_loopback());

    let _silent = TcpStream::connect(address).unwrap();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(async {
        let channel = Endpoint::from_shared(format!("http://{address}")).unwrap().connect().await.unwrap();
        for service in ["", "arena.v1.Referee"] {
            let health = HealthClient::new(channel.clone())
                .check(HealthCheckRequest { service: service.into() })
                .await;
            assert_eq!(health.unwrap().into_inner().status(), ServingStatus::Serving);
        }
        let symbol = MessageRequest::FileContainingSymbol("arena.v1.Referee.Play".into());
        let request = ServerReflectionRequest { host: String::new(), message_request: Some(symbol) };
        let answers =
            ServerReflectionClient::new(channel).server_reflection_info(tokio_stream::once(request)).await;
        let answer = answers.unwrap().into_inner().message().await.unwrap().unwrap().message_response;
        let Some(MessageResponse::FileDescriptorResponse(files)) = answer else { panic!("{answer:?}") };
        assert_has(
            &String::from_utf8_lossy(&files.file_descriptor_proto[0]),
            &["referee.proto", "PlayRequest"],
        );
    });
    attach(&room, &invitation, "").finish().ok();
    referee.finish().ok();
}
