//! The ways in which the bot can misbehave.

use std::{
    io::{self, Write},
    process, thread,
    time::UNIX_EPOCH,
};

use felt_arena_proto::v1::{Fold, Hello, Reply, Turn, action::Kind, play_request, turn::Legal};

use self::Misbehaviour::*;
use crate::{
    Bot, HANG_TIME,
    play::{CALL, reply},
};

/// A `Misbehaviour` is one way to break the protocol or the rules, or to strain the referee.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Misbehaviour {
    /// Opens the stream, and says nothing
    Mute,
    /// Sends replies in place of its hello
    RepliesFirst,

    Crash,
    /// Crashes whenever it faces a bet with no ace or king
    CrashOnBadCards,
    /// Folds on those turns, which is no fault
    FoldOnBadCards,
    /// Reads on, and never answers again
    Hang,
    /// Calls blindly on every turn to come, and reads no more. For one table
    Deaf,
    /// Calls on every second turn before it is sent, and notes when each turn comes. For one table
    Ahead,
    /// Answers only when the next batch comes
    Late,
    /// Answers every second turn late
    OftenLate,
    /// Thinks until the test says go
    Wait,
    /// Prints 24 MiB
    Chatter,
    /// Sends thousands of replies to no turn
    Flood,
    /// Sends thousands of messages with no reply
    FloodEmpty,
    /// Sends a message past the limit on size
    Oversized,
    /// Sends bytes that cannot be decoded
    Garbage,

    /// Answers one turn twice
    Twice,
    /// Repeats its answer to the turn before
    Stale,
    /// Answers a turn that it was never sent
    Foreign,
    SecondHello,
    EmptyRequest,

    // Each of the rest is an illegal action.
    NoAction,
    BetInDraw,
    DiscardInBet,
    BetInDeclaration,
    FreeFold,
    RaiseNotAllowed,
    RaiseTooSmall,
    RaiseTooLarge,
    RaisePastAllIn,
    /// Raises to the lowest number that the field can hold
    RaiseLeast,
    /// Raises to the highest number that the field can hold
    RaiseMost,
    UnreadableCards,
    UnknownCards,
    CardNotHeld,
    CardRepeated,
    TooManyDiscards,
    NoDeclaration,
    UnknownDeclaration,
}

impl Bot {
    /// Misbehaves on this turn if it allows that. Returns whether the turn needs no further reply.
    pub fn misbehave(&mut self, misbehaviour: Misbehaviour, turn: &Turn, replies: &mut Vec<Reply>) -> bool {
        let mut answered = false;
        match misbehaviour {
            Hang => return true,
            CrashOnBadCards | FoldOnBadCards if !faces_a_bet_with_bad_cards(turn) => return false,
            FoldOnBadCards => {
                replies.push(reply(turn.id, Kind::Fold(Fold {})));
                return true;
            }
            Crash | CrashOnBadCards => {
                eprintln!("out of cheese in hand {} \x1b[2J", turn.hand);
                process::exit(3);
            }
            Deaf => {
                self.call_blindly(turn.id..turn.id + 20_000);
                thread::sleep(HANG_TIME);
            }
            Ahead => {
                self.recording.note("micros", &UNIX_EPOCH.elapsed().unwrap().as_micros().to_string());
                if turn.id % 2 == 1 {
                    self.call_blindly(turn.id..turn.id + 2);
                }
                return true;
            }
            Late => {
                self.held_back_turn = Some(turn.clone());
                answered = true;
            }
            OftenLate => {
                self.held_back_turn = (self.turns % 2 == 1).then(|| turn.clone());
                return self.held_back_turn.is_some();
            }
            Wait => self.recording.wait_for_go(),
            Chatter => {
                let page = format!("{:x<1023}\n", "").repeat(1024);
                for _ in 0..12 {
                    io::stdout().write_all(page.as_bytes()).unwrap();
                    io::stderr().write_all(page.as_bytes()).unwrap();
                }
                println!("that is all");
            }
            Flood => self.stream.reply(vec![reply(0, CALL); 5000]),
            FloodEmpty => (0..5000).for_each(|_| self.stream.reply(Vec::new())),
            Oversized => self.stream.reply(vec![reply(turn.id, Kind::Discard("2c".repeat(1 << 20)))]),
            Garbage => self.stream.send_bytes(vec![0xff; 64]),
            Twice => {
                replies.extend([self.legal_reply(turn), reply(turn.id, Kind::Fold(Fold {}))]);
                answered = true;
            }
            Stale if turn.id == 1 => return false,
            Stale => replies.push(reply(turn.id - 1, Kind::Fold(Fold {}))),
            Foreign => replies.push(reply(u64::MAX, Kind::Fold(Fold {}))),
            SecondHello => self.stream.send(play_request::Message::Hello(Hello::default())),
            EmptyRequest => self.stream.send_bytes(Vec::new()),
            _ => {
                let Some(wrong) = wrong_reply(misbehaviour, turn) else { return false };
                replies.push(wrong);
                answered = true;
            }
        }
        self.recording.note("sinned", &format!("{} {}", turn.id, turn.hand));
        self.args.misbehaviour = None;
        answered
    }

    /// Calls on these turns, each in a message of its own, whether they have been sent or not.
    fn call_blindly(&self, turn_ids: std::ops::Range<u64>) {
        for id in turn_ids {
            self.stream.reply(vec![reply(id, CALL)]);
        }
    }
}

fn faces_a_bet_with_bad_cards(turn: &Turn) -> bool {
    matches!(turn.legal, Some(Legal::Bet(bet)) if bet.to_call > 0) && !turn.hole.contains(['A', 'K'])
}

/// Returns the illegal reply, or `None` if this turn does not allow the misbehaviour.
fn wrong_reply(misbehaviour: Misbehaviour, turn: &Turn) -> Option<Reply> {
    let discard = |cards: &str| Kind::Discard(cards.to_owned());
    let kind = match (misbehaviour, turn.legal?) {
        (NoAction, Legal::Bet(_)) | (NoDeclaration, Legal::Declare(_)) => {
            return Some(Reply { turn_id: turn.id, action: None, ..Default::default() });
        }
        (BetInDraw, Legal::Draw(_)) | (BetInDeclaration, Legal::Declare(_)) => CALL,
        (DiscardInBet, Legal::Bet(_)) => discard(""),
        (FreeFold, Legal::Bet(bet)) if bet.to_call == 0 => Kind::Fold(Fold {}),
        (RaiseNotAllowed, Legal::Bet(bet)) if bet.min_raise_to == 0 => Kind::RaiseTo(1000),
        (RaiseTooSmall, Legal::Bet(bet)) => Kind::RaiseTo(bet.min_raise_to - 1),
        (RaiseTooLarge, Legal::Bet(bet)) => Kind::RaiseTo(bet.max_raise_to + 1),
        (RaisePastAllIn, Legal::Bet(bet)) if bet.min_raise_to == bet.max_raise_to && bet.min_raise_to > 0 => {
            Kind::RaiseTo(bet.max_raise_to + 1)
        }
        (RaiseLeast, Legal::Bet(_)) => Kind::RaiseTo(i64::MIN),
        (RaiseMost, Legal::Bet(_)) => Kind::RaiseTo(i64::MAX),
        (UnreadableCards, Legal::Draw(_)) => discard("에이스\x1b[2J, and the two of clubs"),
        (UnknownCards, Legal::Draw(_)) => discard("??"),
        (CardNotHeld, Legal::Draw(_)) => {
            discard(["2c", "3c", "4c", "5c", "6c", "7c"].iter().find(|card| !turn.hole.contains(*card))?)
        }
        (CardRepeated, Legal::Draw(_)) => discard(&turn.hole[..2].repeat(2)),
        (TooManyDiscards, Legal::Draw(draw)) => discard(turn.hole.get(..2 * draw.max_cards as usize + 2)?),
        (UnknownDeclaration, Legal::Declare(_)) => Kind::Declare(7),
        _ => return None,
    };
    Some(reply(turn.id, kind))
}
