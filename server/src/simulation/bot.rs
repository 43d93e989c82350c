//! A simulated bot. It writes down what it is sent, and what its misdeeds must come to.

use std::time::Duration;

use felt_arena_proto::v1::{
    Batch, Fault, FaultCode, HandResult, Hello, MatchEnd, PlayRequest, Replies, Reply, Request, Turn,
    play_request, play_response::Message,
};
use prost::Message as _;
use tokio::{task::yield_now, time::sleep};
use tonic::{Code, Status};

use super::{DECISION_TIME, Dice, GRACE, moves};
use crate::{
    limits::SPARE_MESSAGES,
    transport::{Door, Line},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Temper {
    /// Answers rightly and in time, though in parts and out of order.
    Honest,
    /// Likewise, but loses its stream, and is back within the grace.
    Flaky,
    /// Is late, wrong and repetitive, short of a forfeit.
    Sloppy,
    /// Stops answering.
    Hanging,
    /// Forfeits in one of the other ways.
    Doomed,
    /// Sends anything, so nothing is expected of its own record.
    Wild,
}

pub struct Diary {
    pub temper: Temper,
    pub turns: Vec<Turn>,
    pub results: Vec<HandResult>,
    pub told: Vec<Fault>,
    pub end: Option<MatchEnd>,
    /// Each with the id of its turn.
    pub misdeeds: Vec<(u64, FaultCode)>,
    pub doom: Option<FaultCode>,
}

pub struct Bot {
    door: Door,
    hello: Hello,
    line: Line,
    dice: Dice,
    diary: Diary,
    /// The last batch whose news it has had.
    batch: u64,
    drops: u32,
    away: Duration,
    timeouts: u32,
    /// Whether it let the last batch time out.
    was_late: bool,
}

/// The error is how its last stream ended.
type Step = Result<(), Status>;

impl Bot {
    pub fn new(door: Door, temper: Temper, dice: Dice) -> Self {
        let hello = Hello { protocol_version: 1, max_tables: 64, ..Hello::default() };
        let (turns, results, told, end, misdeeds, doom) = Default::default();
        let diary = Diary { temper, turns, results, told, end, misdeeds, doom };
        let (batch, drops, away, timeouts, was_late) = Default::default();
        Self {
            line: door.connect(hello.clone()).unwrap(),
            door,
            hello,
            dice,
            diary,
            batch,
            drops,
            away,
            timeouts,
            was_late,
        }
    }

    pub async fn play(mut self) -> Diary {
        while self.take_a_message().await.is_ok() {}
        self.diary
    }

    async fn take_a_message(&mut self) -> Step {
        let message = self.line.next().await?;
        if self.loses_its_stream().await? {
            return Ok(());
        }
        match message {
            Message::Welcome(welcome) => assert_eq!(welcome.grace_ms, GRACE.as_millis() as u64),
            Message::MatchStart(start) => assert!(start.resumed || self.batch == 0),
            Message::MatchEnd(end) => {
                self.diary.results.extend(end.results.clone());
                self.diary.told.extend(end.faults.clone());
                self.diary.end = Some(end);
            }
            Message::Batch(batch) => {
                let is_new = batch.number != std::mem::replace(&mut self.batch, batch.number);
                if is_new {
                    self.diary.results.extend(batch.results.clone());
                    self.diary.told.extend(batch.faults.clone());
                }
                self.diary.turns.extend(batch.turns.clone());
                self.answer(batch).await?;
            }
        }
        Ok(())
    }

    async fn answer(&mut self, mut batch: Batch) -> Step {
        match self.diary.temper {
            Temper::Sloppy if !batch.turns.is_empty() => return self.slip(batch).await,
            Temper::Hanging if self.timeouts > 0 || self.dice.roll(4) == 1 => return self.hang(&batch),
            Temper::Doomed if self.diary.doom.is_none() && self.dice.roll(4) == 1 => {
                return self.forfeit().await;
            }
            Temper::Wild => self.rave(&mut batch).await,
            _ => {}
        }
        loop {
            let count = batch.turns.len() - self.dice.roll(batch.turns.len().max(1));
            let part: Vec<_> =
                (0..count).map(|_| batch.turns.remove(self.dice.roll(batch.turns.len()))).collect();
            self.think(DECISION_TIME / 5).await;
            self.reply(part.iter().map(moves::right));
            if self.loses_its_stream().await? || batch.turns.is_empty() {
                return Ok(());
            }
        }
    }

    /// For no time, for a moment, or for up to `most`.
    async fn think(&mut self, most: Duration) -> Duration {
        let time = most * self.dice.pick(&[0, 0, 0, 1, 5, 10]) / 10;
        if time.is_zero() {
            yield_now().await
        } else {
            sleep(time).await
        }
        time
    }

    fn send(&self, message: Option<play_request::Message>) {
        self.line.send(&PlayRequest { message }.encode_to_vec());
    }

    fn say(&self, replies: Replies) {
        self.send(Some(play_request::Message::Replies(replies)));
    }

    fn reply(&self, replies: impl IntoIterator<Item = Reply>) {
        self.say(Replies { replies: replies.into_iter().collect(), requests: Vec::new() });
    }

    /// Returns the old stream, which is open still.
    fn connect(&mut self) -> Result<Line, Status> {
        Ok(std::mem::replace(&mut self.line, self.door.connect(self.hello.clone())?))
    }

    async fn loses_its_stream(&mut self) -> Result<bool, Status> {
        // What it thinks about and then loses is on its clock, so there is an end to this.
        if !matches!(self.diary.temper, Temper::Flaky | Temper::Wild)
            || self.drops == 8
            || self.dice.roll(6) != 1
        {
            return Ok(false);
        }
        self.drops += 1;
        if self.dice.roll(3) == 0 {
            // The referee knows of no break until the new stream is there.
            let mut old = self.connect()?;
            tokio::spawn(async move { while old.next().await.is_ok() {} });
        } else {
            self.line.hang_up();
            let away = self.think((GRACE - self.away) * 2 / 3).await;
            self.away += away;
            self.connect()?;
        }
        Ok(true)
    }

    /// A misdeed at the batch's first turn, whose reply is its last, so that all before it is heard.
    async fn slip(&mut self, batch: Batch) -> Step {
        let (turn, others) = batch.turns.split_first().unwrap();
        let (right, may_be_late) =
            (moves::right(turn), !std::mem::take(&mut self.was_late) && self.timeouts < 10);
        others.iter().for_each(|other| self.reply([moves::right(other)]));
        let (replies, misdeed) = match self.dice.roll(16) {
            lot @ (1 | 2) if may_be_late => {
                (self.timeouts, self.was_late) = (self.timeouts + 1, true);
                self.diary.misdeeds.push((turn.id, FaultCode::Timeout));
                if lot == 1 {
                    sleep(DECISION_TIME + Duration::from_millis(batch.time_bank_ms + 10)).await;
                    self.reply([right]);
                }
                return Ok(());
            }
            3 => (vec![right.clone(), right], Some((turn.id, FaultCode::RepeatedReply))),
            4 => {
                let turn_id = self.dice.pick(&[0, turn.id + batch.turns.len() as u64, u64::MAX]);
                (vec![Reply { turn_id, ..right.clone() }, right], Some((turn_id, FaultCode::UnknownTurn)))
            }
            5 => {
                let message = self.dice.pick(&[None, Some(play_request::Message::Hello(self.hello.clone()))]);
                self.send(message);
                (vec![right], Some((0, FaultCode::UnexpectedMessage)))
            }
            6 => {
                self.say(Replies { replies: Vec::new(), requests: vec![Request::default()] });
                (vec![right], Some((0, FaultCode::WrongRequest)))
            }
            7..13 => {
                let (wrong, code) = moves::wrong(turn, &mut self.dice);
                (vec![wrong], Some((turn.id, code)))
            }
            _ => (vec![right], None),
        };
        self.diary.misdeeds.extend(misdeed);
        self.reply(replies);
        Ok(())
    }

    /// The clock runs out once for each turn, or for a batch of none, and the third time is the last.
    fn hang(&mut self, batch: &Batch) -> Step {
        let late = batch.turns.iter().take(3 - self.timeouts as usize);
        self.diary.misdeeds.extend(late.map(|turn| (turn.id, FaultCode::Timeout)));
        self.timeouts += batch.turns.len().max(1) as u32;
        self.diary.doom = (self.timeouts >= 3).then_some(FaultCode::Unresponsive);
        Ok(())
    }

    async fn forfeit(&mut self) -> Step {
        let way = self.dice.roll(7);
        self.diary.doom = Some(if way < 2 { FaultCode::Flooding } else { FaultCode::Disconnected });
        match way {
            0 => (0..2 * SPARE_MESSAGES).for_each(|_| self.reply([])),
            // Each new stream is sent the batch again, and none of them takes any time.
            1 => {
                for _ in 0..2 * SPARE_MESSAGES {
                    self.connect()?;
                    while !matches!(self.line.next().await?, Message::Batch(_)) {}
                }
            }
            2 => self.line.send(b"\xff no protobuf"),
            3 => self.door.shut(),
            4 => {
                self.hello.version = "another".into();
                self.connect()?;
            }
            // One absence that is too long, or two that are together.
            _ => {
                for away in if way == 5 { vec![GRACE * 11 / 10] } else { vec![GRACE * 6 / 10; 2] } {
                    self.line.hang_up();
                    let ending = loop {
                        if let Err(status) = self.line.next().await {
                            break status;
                        }
                    };
                    assert_eq!(ending.code(), Code::Unavailable);
                    sleep(away).await;
                    self.connect()?;
                }
            }
        }
        Ok(())
    }

    /// Takes from the batch the turns that it leaves unanswered, or answers in its own way.
    async fn rave(&mut self, batch: &mut Batch) {
        loop {
            match self.dice.roll(5) {
                0 => return,
                1 => self.line.send(&self.dice.bytes()),
                2 => _ = self.think(GRACE).await,
                3 => _ = batch.turns.pop(),
                _ => {
                    let replies = moves::any(batch.turns.last().unwrap_or(&Turn::default()), &mut self.dice);
                    self.say(replies);
                }
            }
        }
    }
}
