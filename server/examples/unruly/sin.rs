//! The ways to misbehave.

use std::{
    io::{self, Write},
    process, thread,
    time::UNIX_EPOCH,
};

use felt_arena_proto::v1::{Fold, Hello, Reply, Turn, action::Kind, play_request, turn::Legal};

use crate::{
    AGES, Bot,
    play::{CALL, reply},
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Sin {
    /// Opens the stream, and says nothing
    Mute,
    RepliesFirst,

    Crash,
    /// Reads on, and never answers again
    Hang,
    /// Calls blindly on every turn to come, and reads no more. For one table
    Deaf,
    /// Calls on every second turn before it is sent, and notes when each turn comes. For one table
    Ahead,
    /// Answers only when the next batch comes
    Late,
    /// The same, again and again, with a prompt answer between
    OftenLate,
    /// Thinks until the test says go
    Wait,
    /// Prints 24 MiB
    Chatter,
    Flood,
    FloodEmpty,
    Oversized,
    Garbage,

    Twice,
    /// Repeats its answer to the turn before
    Stale,
    Foreign,
    SecondHello,
    EmptyRequest,

    NoAction,
    BetInDraw,
    DiscardInBet,
    BetInDeclaration,
    FreeFold,
    RaiseNotAllowed,
    RaiseTooSmall,
    RaiseTooLarge,
    RaisePastAllIn,
    RaiseLeast,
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
    /// True if the turn needs no further reply.
    pub fn commit(&mut self, sin: Sin, turn: &Turn, replies: &mut Vec<Reply>) -> bool {
        let mut answered = false;
        match sin {
            Sin::Hang => return true,
            Sin::Crash => {
                eprintln!("out of cheese in hand {} \x1b[2J", turn.hand);
                process::exit(3);
            }
            Sin::Deaf => {
                (turn.id..turn.id + 20_000).for_each(|id| self.wire.reply(vec![reply(id, CALL)]));
                thread::sleep(AGES);
            }
            Sin::Ahead => {
                self.diary.note("micros", &UNIX_EPOCH.elapsed().unwrap().as_micros().to_string());
                if turn.id % 2 == 1 {
                    (turn.id..turn.id + 2).for_each(|id| self.wire.reply(vec![reply(id, CALL)]));
                }
                return true;
            }
            Sin::Late => (self.overdue, answered) = (Some(turn.clone()), true),
            Sin::OftenLate => {
                self.overdue = (self.turns % 2 == 1).then(|| turn.clone());
                return self.overdue.is_some();
            }
            Sin::Wait => self.diary.wait_for_go(),
            Sin::Chatter => {
                let page = format!("{:x<1023}\n", "").repeat(1024);
                for _ in 0..12 {
                    io::stdout().write_all(page.as_bytes()).unwrap();
                    io::stderr().write_all(page.as_bytes()).unwrap();
                }
                println!("that is all");
            }
            Sin::Flood => self.wire.reply(vec![reply(0, CALL); 5000]),
            Sin::FloodEmpty => (0..5000).for_each(|_| self.wire.reply(Vec::new())),
            Sin::Oversized => self.wire.reply(vec![reply(turn.id, Kind::Discard("2c".repeat(1 << 20)))]),
            Sin::Garbage => self.wire.send_bytes(vec![0xff; 64]),
            Sin::Twice => {
                replies.extend([self.fair_reply(turn), reply(turn.id, Kind::Fold(Fold {}))]);
                answered = true;
            }
            Sin::Stale if turn.id == 1 => return false,
            Sin::Stale => replies.push(reply(turn.id - 1, Kind::Fold(Fold {}))),
            Sin::Foreign => replies.push(reply(u64::MAX, Kind::Fold(Fold {}))),
            Sin::SecondHello => self.wire.send(play_request::Message::Hello(Hello::default())),
            Sin::EmptyRequest => self.wire.send_bytes(Vec::new()),
            _ => {
                let Some(wrong) = wrong_reply(sin, turn) else { return false };
                replies.push(wrong);
                answered = true;
            }
        }
        self.diary.note("sinned", &format!("{} {}", turn.id, turn.hand));
        self.args.sin = None;
        answered
    }
}

/// `None` if the turn gives no chance.
fn wrong_reply(sin: Sin, turn: &Turn) -> Option<Reply> {
    let discard = |cards: &str| Kind::Discard(cards.to_owned());
    let kind = match (sin, turn.legal?) {
        (Sin::NoAction, Legal::Bet(_)) | (Sin::NoDeclaration, Legal::Declare(_)) => {
            return Some(Reply { turn_id: turn.id, action: None, ..Default::default() });
        }
        (Sin::BetInDraw, Legal::Draw(_)) | (Sin::BetInDeclaration, Legal::Declare(_)) => CALL,
        (Sin::DiscardInBet, Legal::Bet(_)) => discard(""),
        (Sin::FreeFold, Legal::Bet(bet)) if bet.to_call == 0 => Kind::Fold(Fold {}),
        (Sin::RaiseNotAllowed, Legal::Bet(bet)) if bet.min_raise_to == 0 => Kind::RaiseTo(1000),
        (Sin::RaiseTooSmall, Legal::Bet(bet)) => Kind::RaiseTo(bet.min_raise_to - 1),
        (Sin::RaiseTooLarge, Legal::Bet(bet)) => Kind::RaiseTo(bet.max_raise_to + 1),
        (Sin::RaisePastAllIn, Legal::Bet(bet))
            if bet.min_raise_to == bet.max_raise_to && bet.min_raise_to > 0 =>
        {
            Kind::RaiseTo(bet.max_raise_to + 1)
        }
        (Sin::RaiseLeast, Legal::Bet(_)) => Kind::RaiseTo(i64::MIN),
        (Sin::RaiseMost, Legal::Bet(_)) => Kind::RaiseTo(i64::MAX),
        (Sin::UnreadableCards, Legal::Draw(_)) => discard("에이스\x1b[2J, and the two of clubs"),
        (Sin::UnknownCards, Legal::Draw(_)) => discard("??"),
        (Sin::CardNotHeld, Legal::Draw(_)) => {
            discard(["2c", "3c", "4c", "5c", "6c", "7c"].iter().find(|card| !turn.hole.contains(*card))?)
        }
        (Sin::CardRepeated, Legal::Draw(_)) => discard(&turn.hole[..2].repeat(2)),
        (Sin::TooManyDiscards, Legal::Draw(draw)) => {
            discard(turn.hole.get(..2 * draw.max_cards as usize + 2)?)
        }
        (Sin::UnknownDeclaration, Legal::Declare(_)) => Kind::Declare(7),
        _ => return None,
    };
    Some(reply(turn.id, kind))
}
