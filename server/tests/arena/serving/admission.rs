//! Tests of who may connect to a host, and of the settings that it refuses.

use std::{fs, io::Read, net::TcpStream};

use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};

use super::SHORT_MATCHES;
use crate::common::{Room, assert_has, eventually, named};

#[test]
fn tokens_take_effect_at_once_and_are_stored_nowhere() {
    let room = Room::with("hands: 1e6\ntables: 1\nsandbox: false\nbots: [builtin:call]");
    let host = room.serve();
    host.seat("wrong", "unruly").finish().fails_with("Unauthenticated");
    let token = room.token("mine --owner ann");
    room.arena("token add MINE").fails(2, &["has a token already"]);
    assert_eq!(named(&room.json("token list"), "mine")["owner"], "ann");

    let bot = host.seat(&token, "unruly");
    eventually("a hand", || (room.arena("replay --hand 1").code == Some(0)).then_some(()));
    room.ok("token revoke mine");
    bot.finish().fails_with("revoked");
    assert_has(
        host.until_logged("a bot has forfeited", 1)[0]["message"].as_str().unwrap(),
        &["its token was revoked"],
    );
    host.seat(&token, "unruly").finish().fails_with("Unauthenticated");
    assert!(!room.arena(&format!("token revoke {token}")).err.contains(&token));

    let outputs = [room.ok("export"), room.ok("token list"), host.stop()].map(String::into_bytes);
    let files = walkdir::WalkDir::new(room.path("runs"))
        .into_iter()
        .filter_map(|file| fs::read(file.unwrap().path()).ok());
    assert!(
        files.chain(outputs).all(|bytes| !bytes.windows(token.len()).any(|part| part == token.as_bytes()))
    );
}

#[test]
fn a_hello_that_cannot_be_seated_is_told_why() {
    let room = Room::with(&format!("{SHORT_MATCHES}bots: [builtin:call]"));
    let host = room.serve();
    let token = room.token("mine");
    for (token, bot, why) in [
        (&room.token("organiser --host"), "unruly", "seats no bot"),
        (&room.token("Call"), "unruly", "launches a bot of this token's name"),
        (&token, "unruly --games badugi", "not holdem"),
        (&token, "unruly --protocol 2", "protocol_version 2"),
        (&token, "ARENA_VERSION=$(seq 30) unruly", "at most 40 characters"),
        (&token, "unruly --sin replies-first", "must be a Hello"),
    ] {
        host.seat(token, bot).finish().fails_with(why);
    }
    assert_has(&host.get("/metrics"), &[r#"arena_refusals_total{reason="FailedPrecondition"} 4"#]);
}

#[test]
fn a_token_that_connects_in_a_loop_meets_its_limit() {
    let room = Room::with(SHORT_MATCHES);
    let host = room.serve();
    let bots = host.seat(&room.token("mine"), "for i in $(seq 62); do unruly & done; wait");
    eventually("the limit", || {
        bots.err().contains("ResourceExhausted: a token may connect 60 times a minute").then_some(())
    });
    host.stop();
    assert_has(&bots.finish().err, &["Unavailable"]);
}

#[test]
fn a_connection_beyond_the_limit_is_told_why() {
    let files = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: files.current.max(Some(8192)), ..files }).unwrap();
    let room = Room::with(SHORT_MATCHES);
    let host = room.serve();
    let open: Vec<_> = (0..4096).map(|_| TcpStream::connect(&host.address).unwrap()).collect();
    let mut answer = Vec::new();
    TcpStream::connect(&host.address).unwrap().read_to_end(&mut answer).unwrap();

    // A frame's header has 9 bytes, which begin with a length of 3 bytes and the type.
    let (settings, go_away) = answer.split_at(9);
    assert_eq!(settings[..4], [0, 0, 0, 4]);
    assert_eq!(go_away[..4], [0, 0, go_away.len() as u8 - 9, 7]);
    assert!(go_away.ends_with(b"the host takes 4096 connections, and 512 from one address"));
    drop(open);
    host.stop();
}

#[test]
fn a_silent_connection_is_closed_and_holds_up_no_shutdown() {
    let room = Room::with(SHORT_MATCHES);
    let host = room.serve();
    assert!(TcpStream::connect(&host.address).unwrap().read_to_end(&mut Vec::new()).is_ok());
    let _silent = TcpStream::connect(&host.address).unwrap();
    host.stop();
}

#[test]
fn beyond_loopback_it_needs_tls_or_a_proxy() {
    let room = Room::with(SHORT_MATCHES);
    room.arena("serve --listen 0.0.0.0:0").fails(2, &["--listen", "in the clear", "--behind-proxy"]);
    assert!(room.files("runs").is_empty());
}

#[test]
fn an_sdk_bot_plays_over_tls_only_if_it_trusts_the_certificate() {
    let room = Room::with(&format!(
        "{SHORT_MATCHES}bots: [builtin:call]\nserve: {{tls: {{certificate: host.pem, key: host.key}}}}"
    ));
    let make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout host.key \
        -out host.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    room.shell(make).finish().ok();
    let host = room.serve();
    let token = room.token("mine");
    host.seat(&token, "arena bot call").finish().fails_with("certificate");
    let _bot = host.seat(&token, "ARENA_CA=host.pem exec arena bot call");
    host.until_logged("a match is closed", 1);
    host.stop();

    room.write("host.key", "not a key");
    room.arena("serve --listen 0").fails(2, &["host.key", "no private key"]);
}

#[test]
fn a_wrong_file_is_refused_with_its_place() {
    for (file, parts) in [
        ("bots: [remote]", ["arena.yaml:1", "arena token add"]),
        ("format: ring", ["arena.yaml:1", "serve: events:"]),
        ("serve:\n  lisen: 80", ["arena.yaml:2", "did you mean `listen`?"]),
        ("serve:\n  listen: far away", ["arena.yaml:2", "0.0.0.0:7777"]),
        ("serve:\n  tls: {key: none.pem}", ["arena.yaml:2", "`certificate`"]),
        ("serve:\n  events: [{format: ring}]", ["arena.yaml:2", "`name`"]),
        ("serve:\n  events: [{name: ../up, format: ring}]", ["arena.yaml:2", "digits and hyphens"]),
        ("serve:\n  events: [{name: a}]", ["arena.yaml:2", "`format: ring`"]),
        ("serve:\n  events:\n    - {name: a, format: tournament, prizes: [90%]}", ["arena.yaml:3", "100"]),
    ] {
        Room::with(file).arena("serve").fails(2, &parts);
    }
}

#[test]
fn a_short_seed_is_warned_of_where_it_meets_a_stranger() {
    let room = Room::new();
    let warns = |bots: &str, seed: &str| {
        room.arena(&format!("match {bots} --hands 2 --startup-time 1ms {seed}"))
            .err
            .contains("could find a seed")
    };
    assert!(warns("remote builtin:call", "--seed 42"));
    assert!(!warns("remote builtin:call", "") && !warns("builtin:call builtin:call", "--seed 42"));
}

#[test]
fn a_bot_that_sends_each_reply_by_itself_is_not_cut_off_while_the_host_is_behind() {
    let room =
        Room::with("{hands: 4096, tables: 4096, rounds: 1, sandbox: false, bots: [unruly --tables 4096]}");
    let host = room.serve();
    let _bot = host.seat(&room.token("mine"), "exec unruly --diary seen --tables 4096 --parts --think 2");
    let has_thought = |turns: usize| {
        let notes = room.path("seen").exists().then(|| room.diaries("seen"))?;
        (notes.first()?.noted("thought").len() >= turns).then_some(())
    };
    eventually("a reply", || has_thought(1));
    host.process.signal(Signal::STOP);
    eventually("all replies", || has_thought(2048));
    host.process.signal(Signal::CONT);
    host.until_logged("a match is closed", 1);
    let mine = named(&host.standings().into(), "mine").clone();
    assert_eq!(mine["hands"], 4096);
    assert_eq!(mine["faults"], 0);
}
