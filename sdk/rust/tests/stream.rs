//! What the SDK sends, prints and exits with, against a scripted referee.

mod hosts;
mod support;

use std::{fs, thread, time::Duration};

use felt_arena_proto::v1::{
    self,
    action::Kind::{self, RaiseTo},
    play_response::Message,
    turn::Legal,
};
use felt_arena_sdk::{
    Action, ActionKind, AsyncBot, Bot, Cards, Chips, Declaration, HandResult, MatchEnd, Settings, Turn,
    load_spot, run, run_async,
};
use support::{Process, Script, command_for, turn};
use tokio::sync::Barrier;
use tonic::Status;

const CALL: Kind = Kind::CheckOrCall(v1::CheckOrCall {});

/// A bot that is just its `act`.
struct Acts(fn(&mut Turn) -> Action);

impl Bot for Acts {
    fn act(&mut self, turn: &mut Turn) -> Action {
        self.0(turn)
    }
}

fn caller() {
    run(Acts(|turn| turn.check_or_call()));
}

fn offering(legal: Legal, id: u64) -> v1::Turn {
    v1::Turn { legal: Some(legal), ..turn(id) }
}

#[test]
fn a_plain_bot_plays_everything_at_many_tables_and_exits_well() {
    let mut script = Script::with(caller);
    let hello = v1::Hello {
        protocol_version: 1,
        token: "secret".to_owned(),
        games: vec!["*".to_owned(), "described".to_owned()],
        max_tables: 1024,
        max_batch: 1,
        skip_results: true,
        version: String::new(),
    };
    assert_eq!(script.hello, hello);

    script.start_match(1);
    script.send(None); // A kind of message from a later version.
    script.send_turns([]);
    assert_eq!(script.next_replies(), Some(vec![]));
    let draw = Legal::Draw(v1::LegalDraw { max_cards: 3 });
    let declare = Legal::Declare(v1::LegalDeclare {});
    script.send_turns([turn(1), offering(draw, 2), offering(declare, 3)]);
    let high = Kind::Declare(v1::Declaration::High.into());
    assert_eq!(script.answers(3), [(1, CALL), (2, Kind::Discard(String::new())), (3, high)]);
    assert_eq!(script.end(Ok(())), (0, String::new()));
}

#[test]
fn only_the_clamped_raise_is_moved_and_a_free_fold_checks() {
    let mut script = Script::with(|| {
        run(Acts(|turn| match turn.hand() {
            1 => turn.raise_to(7),
            2 | 4 => turn.raise_clamped(7),
            3 => turn.raise_clamped(Chips::MAX),
            _ => turn.fold(),
        }))
    });
    script.start_match(1);
    let free = |id| offering(Legal::Bet(v1::LegalBet::default()), id);
    script.send_turns([turn(1), turn(2), turn(3), free(4), free(5), turn(6)]);
    let answers: Vec<Kind> = script.answers(6).into_iter().map(|(_, kind)| kind).collect();
    assert_eq!(answers, [RaiseTo(7), RaiseTo(200), RaiseTo(10_000), CALL, CALL, Kind::Fold(v1::Fold {})]);
}

/// Raises to the number of turns that it has had in the hand.
struct Counter;

impl Bot<Chips> for Counter {
    fn settings(&self) -> Settings<Self, Chips> {
        Settings::default().on_result(|_, result: &HandResult<Chips>| {
            eprintln!("hand {}: {} turns, {} chips", result.hand(), result.memory(), result.payoff());
        })
    }

    fn act(&mut self, turn: &mut Turn<Chips>) -> Action {
        *turn.memory() += 1;
        let turns = *turn.memory();
        turn.raise_to(turns)
    }

    fn on_match_end(&mut self, end: &MatchEnd) {
        eprintln!("{:?}", end.chips());
    }
}

#[test]
fn memory_lasts_one_hand_at_one_table_in_one_match() {
    let mut script = Script::with(|| run(Counter));
    assert_eq!((script.hello.max_tables, script.hello.skip_results), (1, false));
    let at = |table, hand| v1::Turn { table, hand, ..turn(1) };
    let seats = vec![v1::SeatResult { payoff: -50, ..Default::default() }; 2];
    let result = |table, hand| v1::HandResult { table, hand, seats: seats.clone(), ..Default::default() };

    script.start_match(1);
    script.send_turns([at(0, 1), at(1, 2)]);
    script.send_turns([at(0, 1)]);
    let results = vec![result(0, 1), result(0, 3)];
    script.send_batch(v1::Batch { results, turns: vec![at(0, 4), at(1, 2)], ..Default::default() });
    let end = v1::MatchEnd { results: vec![result(0, 4)], chips: vec![-150, 150], ..Default::default() };
    script.send(Some(Message::MatchEnd(end)));
    script.start_match(1);
    script.send_turns([at(1, 2)]);

    let answers: Vec<Kind> = script.answers(6).into_iter().map(|(_, kind)| kind).collect();
    assert_eq!(answers, [1, 1, 2, 1, 2, 1].map(RaiseTo));
    let log =
        "hand 1: 2 turns, -50 chips\nhand 3: 0 turns, -50 chips\nhand 4: 1 turns, -50 chips\n[-150, 150]\n";
    assert_eq!(script.end(Ok(())), (0, log.to_owned()));
}

/// Raises to the size of its batch, and loses an action in a batch of two.
struct Batcher;

impl Bot for Batcher {
    fn settings(&self) -> Settings<Self> {
        Settings::default().max_batch(100)
    }

    fn act(&mut self, _: &mut Turn) -> Action {
        unreachable!()
    }

    fn act_batch(&mut self, turns: &mut [Turn]) -> Vec<Action> {
        turns
            .iter()
            .map(|turn| turn.raise_to(turns.len() as Chips))
            .skip(usize::from(turns.len() == 2))
            .collect()
    }
}

#[test]
fn batches_are_as_large_as_granted_and_need_an_action_for_each_turn() {
    let mut script = Script::with(|| run(Batcher));
    assert_eq!(script.hello.max_batch, 100);
    script.start_match(3);
    script.send_turns((1..=4).map(turn));
    assert_eq!(script.answers(4), [(1, RaiseTo(3)), (2, RaiseTo(3)), (3, RaiseTo(3)), (4, RaiseTo(1))]);
    script.send_turns((5..=6).map(turn));
    let (code, log) = script.end(Ok(()));
    assert_eq!(code, 1);
    assert!(log.contains("(1 actions for 2 turns) in `act_batch` for hands 5, 6"), "{log}");
}

/// Answers only when three turns are open at once, and never in hand 1.
struct Waiter(Barrier);

impl AsyncBot for Waiter {
    fn settings(&self) -> Settings<Self> {
        Settings::default().max_in_flight(8)
    }

    async fn act(&self, turn: &mut Turn) -> Action {
        match turn.hand() {
            1 => std::future::pending().await,
            8 => panic!("no model"),
            _ => _ = self.0.wait().await,
        }
        turn.check_or_call()
    }
}

#[test]
fn async_turns_overlap_and_do_not_wait_for_a_slow_one() {
    let mut script = Script::with(|| run_async(Waiter(Barrier::new(3))));
    assert_eq!(script.hello.max_batch, 8);
    script.start_match(4);
    script.send_turns((1..=7).map(turn));
    let mut answered: Vec<u64> = script.answers(6).into_iter().map(|(id, _)| id).collect();
    answered.sort();
    assert_eq!(answered, [2, 3, 4, 5, 6, 7]);
}

#[test]
fn an_async_panic_names_its_hand() {
    let script = Script::with(|| run_async(Waiter(Barrier::new(1))));
    script.start_match(4);
    script.send_turns([turn(1), turn(8)]);
    let (code, log) = script.end(Ok(()));
    assert_eq!(code, 1);
    assert!(log.contains("the bot panicked (no model) in hand 8, BTN"), "{log}");
}

#[test]
fn replies_go_out_while_the_bot_hangs() {
    let mut script = Script::with(|| {
        run(Acts(|turn| {
            while turn.hand() == 300 {
                thread::park();
            }
            turn.check_or_call()
        }))
    });
    script.start_match(1);
    script.send_turns((1..=500).map(turn));
    assert_eq!(script.answers(299), (1..300).map(|id| (id, CALL)).collect::<Vec<_>>());
}

#[test]
fn a_panic_shows_its_place_and_the_hand_and_keeps_earlier_replies() {
    fn overthink(turn: &mut Turn) -> Action {
        assert!(turn.hand() < 3, "too hard");
        turn.check_or_call()
    }
    let mut script = Script::with(|| run(Acts(overthink)));
    script.start_match(1);
    script.send_turns([turn(1), turn(2), v1::Turn { board: "2c3c4c".to_owned(), ..turn(3) }, turn(4)]);
    assert_eq!(script.answers(2), [(1, CALL), (2, CALL)]);
    assert_eq!(script.next_replies(), None);

    let (code, log) = script.end(Ok(()));
    assert_eq!(code, 1);
    let report = "error: the bot panicked (too hard) in hand 3, BTN, holding AsKd, board 2c3c4c\n  \
                  round 0: BTN posts 50, BB posts 100\n  pot 150, 50 to call\n";
    assert!(log.ends_with(report) && log.contains("stream.rs:") && log.contains("::overthink"), "{log}");
    assert!(log.lines().count() < 30, "{log}");
}

#[test]
fn the_first_faults_are_printed() {
    let mut script = Script::with(caller);
    script.start_match(1);
    let code = v1::FaultCode::RaiseTooSmall.into();
    let fault = |hand| v1::Fault { code, detail: "7 is below 200".to_owned(), turn_id: 1, hand };
    script.send_batch(v1::Batch { faults: (1..=50).map(fault).collect(), ..Default::default() });
    assert_eq!(script.next_replies(), Some(vec![]));
    let (_, log) = script.end(Ok(()));
    assert!(log.starts_with("fault in hand 1: raise_too_small: 7 is below 200\n"), "{log}");
    assert_eq!(log.lines().count(), 21, "{log}");
}

#[test]
fn every_bad_ending_is_explained() {
    let refused = Script::with(caller).end(Err(Status::failed_precondition("badugi is not in `games`")));
    assert_eq!(refused, (1, "error: the referee refused this bot: badugi is not in `games`\n".to_owned()));
    let forfeited = Script::with(caller).end(Err(Status::aborted("too slow")));
    assert_eq!(forfeited, (1, "error: this bot has forfeited: too slow\n".to_owned()));

    let (code, log) = Script::with(caller).vanish();
    assert!(code == 1 && log.starts_with("error: lost the referee: "), "{log}");

    let script = Script::with(caller);
    script.start_match(1);
    script.send_turns([v1::Turn { seat: 2, ..turn(1) }]);
    let (code, log) = script.end(Ok(()));
    assert!(code == 1 && log.contains("cannot read"), "{log}");
}

#[test]
fn a_wrong_environment_is_explained() {
    let command = command_for(caller);
    // A port that is ours, and on which nobody listens.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let closed = socket.local_addr().unwrap().to_string();
    for (address, token, complaint) in [
        ("", "secret", "ARENA_ADDRESS is not set"),
        (&closed, "", "ARENA_TOKEN is not set"),
        ("no port", "secret", "it must be host:port"),
        (&closed, "secret", "no referee answers at 127.0.0.1"),
    ] {
        let (code, log) =
            Process::start(&command, &[("ARENA_ADDRESS", address), ("ARENA_TOKEN", token)]).finish();
        assert!(code == 1 && log.contains(complaint), "{log}");
    }
}

/// Asks for everything, slowly enough for the flusher to step in.
struct Restless;

impl Bot for Restless {
    fn settings(&self) -> Settings<Self> {
        Settings::default().between_hands(|_, seat| {
            eprintln!("{:?}", (seat.state(), seat.table(), seat.stack(), seat.bought_in(), seat.hands()));
            seat.add_chips(seat.stack());
            seat.sit_out();
            seat.pay_fee(false);
            seat.come_back();
            seat.leave();
            thread::sleep(Duration::from_millis(30));
        })
    }

    fn act(&mut self, turn: &mut Turn) -> Action {
        thread::sleep(Duration::from_millis(30));
        turn.check_or_call()
    }
}

#[test]
fn requests_ride_on_the_answer_to_their_batch() {
    use v1::request::Kind::{AddChips, ComeBack, Leave, PayFee, SitOut};
    let mut script = Script::with(|| run(Restless));
    assert_eq!((script.hello.max_tables, script.hello.skip_results), (1024, false));

    let status = v1::RingStatus {
        state: v1::RingState::WaitingList.into(),
        table: 0,
        stack: 7,
        bought_in: 8,
        hands: 9,
    };
    let notice = v1::Notice { kind: Some(v1::notice::Kind::RingStatus(status)) };
    let asked =
        [AddChips(7), SitOut(v1::SitOut {}), PayFee(false), ComeBack(v1::ComeBack {}), Leave(v1::Leave {})]
            .map(|kind| v1::Request { kind: Some(kind) });
    script.start_match(1);
    for turns in [vec![], vec![turn(1)]] {
        let count = turns.len();
        let notices = vec![notice, v1::Notice::default(), notice];
        script.send_batch(v1::Batch { turns, notices, ..Default::default() });
        let answer = script.next_message().unwrap();
        assert_eq!((answer.replies.len(), answer.requests), (count, [asked, asked].concat()));
    }
    script.send(Some(Message::MatchEnd(v1::MatchEnd { notices: vec![notice], ..Default::default() })));
    script.start_match(1);
    script.send_turns([]);
    assert_eq!(script.next_message(), Some(v1::Replies::default()));
    assert_eq!(script.end(Ok(())), (0, "(WaitingList, None, 7, 8, 9)\n".repeat(5)));
}

#[test]
fn memory_does_not_pass_to_the_same_hand_of_another_tournament() {
    let mut script = Script::with(|| run(Counter));
    script.start_match(1);
    for (number, turns_had) in [(1, 1), (1, 2), (2, 1)] {
        let tournament = Some(v1::Tournament { number, ..Default::default() });
        script.send_turns([v1::Turn { tournament, ..turn(1) }]);
        assert_eq!(script.answers(1), [(1, RaiseTo(turns_had))]);
    }
}

/// Notes the hand's number, but for two hands.
struct Diarist;

impl Bot for Diarist {
    fn settings(&self) -> Settings<Self> {
        Settings::default().version("2.1")
    }

    fn act(&mut self, turn: &mut Turn) -> Action {
        match turn.hand() {
            2 => {}
            4 => turn.note("♠".repeat(100)),
            hand => turn.note(hand),
        }
        turn.fold()
    }

    fn draw(&mut self, turn: &mut Turn) -> Cards {
        turn.note("replaced");
        turn.note("pat");
        Cards::NONE
    }
}

#[test]
fn a_note_goes_with_its_own_reply_and_the_version_with_the_hello() {
    let mut script = Script::with(|| run(Diarist));
    assert_eq!(script.hello.version, "2.1");
    script.start_match(1);
    script.send_turns([turn(1), turn(2), offering(Legal::Draw(v1::LegalDraw { max_cards: 3 }), 3), turn(4)]);
    let mut notes = Vec::new();
    while notes.len() < 4 {
        notes.extend(script.next_replies().unwrap().into_iter().map(|reply| reply.note));
    }
    assert_eq!(notes, ["1", "", "pat", &"♠".repeat(66)]);
}

#[test]
fn a_spot_is_a_turn_to_assert_on_and_a_wrong_file_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("spot.json");
    let load = |text: &str| fs::write(&path, text).map(|()| load_spot::<Chips>(&path)).unwrap();
    let rules = Some(v1::Rules { game: "holdem".to_owned(), ..Default::default() });
    let match_start = Some(v1::MatchStart { rules, ..Default::default() });
    let text = v1::Spot { match_start, turn: Some(turn(7)), played: None }.to_json();

    let mut spot = load(&format!("\u{feff}{}", text.replace("AsKd", "as KD"))).unwrap();
    assert_eq!((spot.hand(), spot.rules().game(), &*spot.hole().to_string()), (7, "holdem", "AsKd"));
    let action = Counter.act(&mut spot);
    assert_eq!((action.kind(), action.amount(), &action), (ActionKind::RaiseTo, 1, &spot.raise_to(1)));
    assert_eq!((spot.fold().kind(), spot.fold().amount()), (ActionKind::Fold, 0));

    let crowded = v1::Turn { seat: 30, seats: vec![v1::Seat::default(); 40], ..turn(7) };
    let crowded = load(&v1::Spot { turn: Some(crowded), ..Default::default() }.to_json()).unwrap();
    assert_eq!(crowded.position(), "?");

    for (text, complaint) in [
        ("{\n,", "line 2"),
        ("{}", "it has no `turn`"),
        (&text.replace("AsKd", "AsK"), "`turn.hole` is \"AsK\""),
        (&text.replace("\"seat\": 1", "\"seat\": 2"), "`turn.seat` is 2"),
    ] {
        let error = load(text).unwrap_err().to_string();
        assert!(error.contains("spot.json: ") && error.contains(complaint), "{error}");
    }
    assert!(load_spot::<()>(folder.path().join("none")).unwrap_err().to_string().contains("cannot be read"));
}

struct Undecided;

impl Bot for Undecided {
    fn act(&mut self, turn: &mut Turn) -> Action {
        turn.fold()
    }

    fn draw_mix(&mut self, turn: &mut Turn) -> Vec<(Cards, f64)> {
        vec![(Cards::NONE, 0.25), (*turn.hole(), 0.75)]
    }

    fn declare_mix(&mut self, _: &mut Turn) -> Vec<(Declaration, f64)> {
        vec![(Declaration::Low, 1.0)]
    }
}

#[test]
fn draws_and_declarations_mix_too() {
    let mut script = Script::with(|| run(Undecided));
    script.start_match(1);
    let mut mix = |legal| {
        script.send_turns([offering(legal, 1)]);
        let choices = script.next_replies().unwrap().remove(0).mix.into_iter();
        choices.map(|choice| (choice.action.unwrap().kind.unwrap(), choice.probability)).collect::<Vec<_>>()
    };
    let draws = [(Kind::Discard(String::new()), 0.25), (Kind::Discard("AsKd".to_owned()), 0.75)];
    assert_eq!(mix(Legal::Draw(v1::LegalDraw { max_cards: 2 })), draws);
    assert_eq!(mix(Legal::Declare(v1::LegalDeclare {})), [(Kind::Declare(v1::Declaration::Low.into()), 1.0)]);
}

#[test]
fn long_notes_are_cut_at_the_referees_limit_and_sent_in_messages_that_it_takes() {
    let mut script = Script::with(|| {
        run(Acts(|turn| {
            turn.note("x".repeat(70_000));
            turn.fold()
        }))
    });
    let start = v1::MatchStart { tables: 1024, max_note_bytes: 65_536, ..Default::default() };
    script.send(Some(Message::MatchStart(start)));
    script.send_turns((1..=100).map(turn));
    let mut lengths = Vec::new();
    while lengths.len() < 100 {
        let message = script.next_message().unwrap();
        assert!(prost::Message::encoded_len(&message) < 1 << 20);
        lengths.extend(message.replies.iter().map(|reply| reply.note.len()));
    }
    assert_eq!(lengths, [65_536; 100]);
}
