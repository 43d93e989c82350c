//! A simulated bot, with a stream and a clock of its own. It logs what it is sent, and which faults it makes.

use std::{collections::VecDeque, time::Duration};

use felt_arena_proto::v1::{
    Batch, Fault, FaultCode, HandResult, Hello, MatchEnd, PlayRequest, PlayResponse, Replies, Reply, Request,
    Turn, play_request, play_response::Message,
};
use felt_arena_referee::{
    limits::SPARE_MESSAGES,
    play::{Referee, Session, SessionAction, StreamEvent, TurnIds},
};
use prost::Message as _;

use super::{DECISION_TIME, Dice, GRACE, moves};

/// What a bot thinks about and then loses with its stream is on its clock, so it loses only this many streams.
const MAX_LOST_STREAMS: u32 = 8;

/// How a simulated bot plays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Behaviour {
    /// It answers rightly and in time, though in parts and out of order.
    #[default]
    Honest,
    /// It is honest, but loses its stream, and is back within the grace.
    Flaky,
    /// It is late, wrong and repetitive, short of a forfeit.
    Sloppy,
    /// It stops answering.
    Hanging,
    /// It forfeits in one of the other ways.
    Forfeiting,
    /// It sends anything, so nothing is expected of its own record.
    Arbitrary,
}

/// What a bot was sent, and what the record must say of it.
#[derive(Default)]
pub struct BotLog {
    pub behaviour: Behaviour,
    pub turns: Vec<Turn>,
    pub results: Vec<HandResult>,
    pub told: Vec<Fault>,
    pub end: Option<MatchEnd>,
    /// Each fault comes with the id of its turn.
    pub faults_made: Vec<(u64, FaultCode)>,
    pub expected_forfeit: Option<FaultCode>,
}

/// A bot that answers each message at once, with events that take place at later times of its simulated clock.
#[derive(Default)]
pub struct SimulatedBot {
    pub log: BotLog,
    dice: Dice,
    /// The time that the referee has reached.
    now: Duration,
    /// The time that the bot has reached, which is ahead while it thinks.
    busy_until: Duration,
    /// What the referee has not received yet, each event with its time.
    events: VecDeque<(Duration, StreamEvent)>,
    /// The number of the last batch whose news the bot has had.
    last_batch: u64,
    lost_streams: u32,
    time_away: Duration,
    timeouts: u32,
    /// Whether the bot let the last batch time out.
    was_late: bool,
}

impl SimulatedBot {
    pub fn new(behaviour: Behaviour, dice: Dice) -> Self {
        Self { log: BotLog { behaviour, ..BotLog::default() }, dice, ..Self::default() }
    }

    pub fn hello() -> Hello {
        Hello { protocol_version: 1, max_tables: 64, ..Hello::default() }
    }

    pub fn take_seat(referee: &mut Referee, player: u32) {
        referee.seat(player, &Self::hello(), TurnIds::default(), Some(GRACE));
    }

    /// Does what the bot's session asks for, until that is idle.
    pub fn exchange(&mut self, session: &mut Session) {
        loop {
            match session.poll(self.now) {
                SessionAction::Send { message, .. } => {
                    let response = PlayResponse::decode(&[message.head, message.body].concat()[..]).unwrap();
                    self.receive(response.message.unwrap());
                }
                SessionAction::Receive { deadline } => {
                    let deadline = deadline.expect("the clock is on");
                    let next = self.events.pop_front_if(|(time, _)| *time <= deadline);
                    let (time, event) = next.unwrap_or((deadline, StreamEvent::Timeout));
                    self.now = self.now.max(time);
                    session.handle(event, self.now);
                }
                SessionAction::Abort(_) | SessionAction::Idle => return,
            }
        }
    }

    fn receive(&mut self, message: Message) {
        self.busy_until = self.busy_until.max(self.now);
        // Until the referee has seen the bot's new stream, it sends on the old one.
        let is_on_a_new_stream =
            self.events.iter().any(|(_, event)| matches!(event, StreamEvent::Reconnected));
        if is_on_a_new_stream || self.loses_its_stream() {
            return;
        }
        match message {
            Message::Welcome(_) => unreachable!("the transport sends the welcome"),
            Message::MatchStart(start) => assert!(start.resumed || self.last_batch == 0),
            Message::MatchEnd(end) => {
                self.log.results.extend(end.results.clone());
                self.log.told.extend(end.faults.clone());
                self.log.end = Some(end);
            }
            Message::Batch(batch) => {
                if batch.number != std::mem::replace(&mut self.last_batch, batch.number) {
                    self.log.results.extend(batch.results.clone());
                    self.log.told.extend(batch.faults.clone());
                }
                self.log.turns.extend(batch.turns.clone());
                self.answer(batch);
            }
        }
    }

    fn answer(&mut self, mut batch: Batch) {
        match self.log.behaviour {
            Behaviour::Sloppy if !batch.turns.is_empty() => return self.answer_sloppily(batch),
            Behaviour::Hanging if self.timeouts > 0 || self.dice.roll(4) == 1 => return self.hang(&batch),
            Behaviour::Forfeiting if self.dice.roll(4) == 1 => return self.forfeit(),
            Behaviour::Arbitrary => self.send_anything(&mut batch),
            _ => {}
        }
        loop {
            let count = batch.turns.len() - self.dice.roll(batch.turns.len().max(1));
            let part: Vec<_> =
                (0..count).map(|_| batch.turns.remove(self.dice.roll(batch.turns.len()))).collect();
            self.think(DECISION_TIME / 5);
            self.reply(part.iter().map(moves::right));
            if self.loses_its_stream() || batch.turns.is_empty() {
                return;
            }
        }
    }

    /// Lets no time pass, or a moment, or up to `most`, and returns how much.
    fn think(&mut self, most: Duration) -> Duration {
        let time = most * self.dice.pick(&[0, 0, 0, 1, 5, 10]) / 10;
        self.busy_until += time;
        time
    }

    fn emit(&mut self, event: StreamEvent) {
        self.events.push_back((self.busy_until, event));
    }

    fn send(&mut self, replies: Replies) {
        self.emit(StreamEvent::Message(Some(play_request::Message::Replies(replies))));
    }

    fn reply(&mut self, replies: impl IntoIterator<Item = Reply>) {
        self.send(Replies { replies: replies.into_iter().collect(), requests: Vec::new() });
    }

    fn loses_its_stream(&mut self) -> bool {
        let may_lose_it = matches!(self.log.behaviour, Behaviour::Flaky | Behaviour::Arbitrary);
        if !may_lose_it || self.lost_streams == MAX_LOST_STREAMS || self.dice.roll(6) != 1 {
            return false;
        }
        self.lost_streams += 1;
        if self.dice.roll(3) == 0 {
            // The referee knows of no break until the new stream is there, and never gets the last message on the old.
            self.events.pop_back();
        } else {
            self.emit(StreamEvent::Lost);
            let away = self.think((GRACE - self.time_away) * 2 / 3);
            self.time_away += away;
        }
        self.emit(StreamEvent::Reconnected);
        true
    }

    /// May make a fault at the batch's first turn. That is answered last, so that all before it is heard.
    fn answer_sloppily(&mut self, batch: Batch) {
        let (turn, others) = batch.turns.split_first().unwrap();
        let right = moves::right(turn);
        let may_be_late = !std::mem::take(&mut self.was_late) && self.timeouts < 10;
        for other in others {
            self.reply([moves::right(other)]);
        }
        let (replies, fault) = match self.dice.roll(16) {
            roll @ (1 | 2) if may_be_late => {
                self.timeouts += 1;
                self.was_late = true;
                self.log.faults_made.push((turn.id, FaultCode::Timeout));
                if roll == 1 {
                    self.busy_until += DECISION_TIME + Duration::from_millis(batch.time_bank_ms + 10);
                    self.reply([right]);
                }
                return;
            }
            3 => (vec![right.clone(), right], Some((turn.id, FaultCode::RepeatedReply))),
            4 => {
                let turn_id = self.dice.pick(&[0, turn.id + batch.turns.len() as u64, u64::MAX]);
                (vec![Reply { turn_id, ..right.clone() }, right], Some((turn_id, FaultCode::UnknownTurn)))
            }
            5 => {
                let message = self.dice.pick(&[None, Some(play_request::Message::Hello(Self::hello()))]);
                self.emit(StreamEvent::Message(message));
                (vec![right], Some((0, FaultCode::UnexpectedMessage)))
            }
            6 => {
                self.send(Replies { replies: Vec::new(), requests: vec![Request::default()] });
                (vec![right], Some((0, FaultCode::WrongRequest)))
            }
            7..13 => {
                let (wrong, code) = moves::wrong(turn, &mut self.dice);
                (vec![wrong], Some((turn.id, code)))
            }
            _ => (vec![right], None),
        };
        self.log.faults_made.extend(fault);
        self.reply(replies);
    }

    /// Answers nothing. The clock runs out once for each turn, or for a batch of none, and the third time is the last.
    fn hang(&mut self, batch: &Batch) {
        let late = batch.turns.iter().take(3 - self.timeouts as usize);
        self.log.faults_made.extend(late.map(|turn| (turn.id, FaultCode::Timeout)));
        self.timeouts += batch.turns.len().max(1) as u32;
        self.log.expected_forfeit = (self.timeouts >= 3).then_some(FaultCode::Unresponsive);
    }

    fn forfeit(&mut self) {
        self.log.expected_forfeit = Some(match self.dice.roll(6) {
            way @ (0 | 1) => {
                for _ in 0..2 * SPARE_MESSAGES {
                    if way == 0 { self.reply([]) } else { self.emit(StreamEvent::Reconnected) }
                }
                FaultCode::Flooding
            }
            2 => {
                self.emit(StreamEvent::Blocked);
                FaultCode::Unresponsive
            }
            3 => {
                self.emit(StreamEvent::Closed("its token was revoked".to_owned()));
                FaultCode::Disconnected
            }
            // One absence is too long, or two are together.
            way => {
                for away in if way == 4 { vec![GRACE * 11 / 10] } else { vec![GRACE * 6 / 10; 2] } {
                    self.emit(StreamEvent::Lost);
                    self.busy_until += away;
                    self.emit(StreamEvent::Reconnected);
                }
                FaultCode::Disconnected
            }
        });
    }

    /// Sends arbitrary messages, and takes from the batch the turns that are to stay unanswered.
    fn send_anything(&mut self, batch: &mut Batch) {
        loop {
            match self.dice.roll(5) {
                0 => return,
                1 => match PlayRequest::decode(&self.dice.bytes()[..]) {
                    Ok(request) => self.emit(StreamEvent::Message(request.message)),
                    Err(error) => self.emit(StreamEvent::Closed(error.to_string())),
                },
                2 => _ = self.think(GRACE),
                3 => _ = batch.turns.pop(),
                _ => {
                    let replies = moves::any(batch.turns.last().unwrap_or(&Turn::default()), &mut self.dice);
                    self.send(replies);
                }
            }
        }
    }
}
