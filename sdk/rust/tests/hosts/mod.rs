//! At a host: TLS, and coming back.

use std::{fs, process::Command};

use felt_arena_proto::v1::{self, action::Kind::RaiseTo, play_response::Message};
use felt_arena_sdk::{Action, Bot, Chips, MatchStart, Settings, Turn, run};
use tonic::{
    Status,
    transport::{Identity, Server, ServerTlsConfig},
};

use crate::{
    caller,
    support::{Host, Process, Script, command_for, turn},
};

/// Tells what it is told, and raises to the number of turns that it has had in the hand.
struct Reporter;

impl Bot<Chips> for Reporter {
    fn settings(&self) -> Settings<Self, Chips> {
        Settings::default().on_result(|_, result| eprintln!("result {}", result.hand()))
    }

    fn on_match_start(&mut self, start: &MatchStart) {
        eprintln!("start {}", start.seed_hash());
    }

    fn act(&mut self, turn: &mut Turn<Chips>) -> Action {
        *turn.memory() += 1;
        let turns = *turn.memory();
        turn.raise_to(turns)
    }
}

fn welcome(script: &Script, seed_hash: &str, resumed: bool) {
    script.send(Some(Message::Welcome(v1::Welcome { grace_ms: 1 })));
    let start = v1::MatchStart { tables: 8, seed_hash: seed_hash.to_owned(), resumed, ..Default::default() };
    script.send(Some(Message::MatchStart(start)));
}

/// Its news is the result of a hand, ten times its number.
fn batch(script: &Script, number: u64) {
    let seats = vec![v1::SeatResult::default(); 2];
    let results = vec![v1::HandResult { hand: 10 * number, table: 5, seats, ..Default::default() }];
    script.send_batch(v1::Batch { number, results, turns: vec![turn(1)], ..Default::default() });
}

#[test]
fn a_welcomed_bot_comes_back_to_its_match_and_hears_no_news_twice() {
    let mut script = Script::with(|| run(Reporter));
    let hello = script.hello.clone();
    welcome(&script, "a", false);
    batch(&script, 1);
    assert_eq!(script.answers(1), [(1, RaiseTo(1))]);

    let mut script =
        script.hang_up(Status::unavailable("restarting")).hang_up(Status::resource_exhausted("full"));
    assert_eq!(script.hello, hello);
    welcome(&script, "a", true);
    for (number, turns_had) in [(1, 2), (2, 3)] {
        batch(&script, number);
        assert_eq!(script.answers(1), [(1, RaiseTo(turns_had))]);
    }

    let mut script = script.restart();
    welcome(&script, "b", true);
    batch(&script, 1);
    assert_eq!(script.answers(1), [(1, RaiseTo(1))]);
    let (code, log) = script.end(Ok(()));
    let told: Vec<_> = log.lines().filter(|line| !line.ends_with("; trying to come back")).collect();
    assert_eq!((code, told), (0, vec!["start a", "result 10", "result 20", "start b", "result 10"]));
}

#[test]
fn a_bot_that_is_not_welcome_stays_away() {
    let unwelcomed = Script::with(caller).end(Err(Status::unavailable("closing")));
    assert_eq!(unwelcomed, (1, "error: lost the referee: closing\n".to_owned()));

    let mut script = Script::with(caller);
    welcome(&script, "a", false);
    batch(&script, 1);
    script.answers(1);
    let (code, log) =
        script.hang_up(Status::unavailable("closing")).end(Err(Status::unauthenticated("revoked")));
    assert!(code == 1 && log.ends_with("error: the referee refused this bot: revoked\n"), "{log}");
}

#[test]
fn tls_trusts_the_named_file_or_the_system_and_nothing_else() {
    let command = command_for(caller);
    let folder = tempfile::tempdir().unwrap();
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \
                   -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let made = Command::new("openssl").args(request.split(' ')).current_dir(&folder).output();
    assert!(made.expect("the test needs `openssl`").status.success());
    let [cert, key, none] =
        ["cert.pem", "key.pem", "none"].map(|name| folder.path().join(name).display().to_string());
    let meet = |variable, file: &str| {
        let identity = Identity::from_pem(fs::read(&cert).unwrap(), fs::read(&key).unwrap());
        let host =
            Host::open(0, Server::builder().tls_config(ServerTlsConfig::new().identity(identity)).unwrap());
        let address = format!("https://{}", host.address);
        (
            host,
            Process::start(
                &command,
                &[("ARENA_ADDRESS", &address), ("ARENA_TOKEN", "secret"), (variable, file)],
            ),
        )
    };

    for variable in ["ARENA_CA", "SSL_CERT_FILE"] {
        let (host, process) = meet(variable, &cert);
        let mut script = host.seat(process);
        script.start_match(1);
        script.send_turns([turn(1)]);
        assert_eq!(script.answers(1).len(), 1);
        assert_eq!(script.end(Ok(())), (0, String::new()));
    }
    for (file, complaint) in
        [("", "name it in ARENA_CA"), (&key, "no PEM certificate"), (&none, "cannot be read")]
    {
        let (_host, process) = meet("ARENA_CA", file);
        let (code, log) = process.finish();
        assert!(code == 1 && log.contains(complaint), "{log}");
    }
}
