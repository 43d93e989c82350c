//! One bot in one leg: its batches go out, and its replies are matched to turns, on the clock.

use felt_arena_engine::{Chips, Legal, Seat};
use felt_arena_proto::v1::{self as proto, FaultCode, notice, play_request, play_response, request};

use super::{
    Departure, Forfeit, Place, Terms,
    answer::Answer,
    batch::{self, Batches},
    clock::Clock,
    table::Table,
    view,
};
use crate::{
    store::{Fault, Times},
    transport::{Encoded, Heard, Link},
};

const MAX_TIMEOUTS_IN_A_ROW: u32 = 3;
const MAX_TIMEOUTS: u32 = 20;
/// How far stray messages may outnumber a bot's turns.
const SPARE_STRAYS: u64 = 1000;
const REQUESTS_PER_BATCH: u32 = 8;

/// A turn of this step.
struct Turn {
    table: usize,
    seat: Seat,
    place: Place,
    legal: Legal,
    answer: Answer,
}

/// A fault that costs no turn, with the table and seat that it concerns if they are known.
type Stray = (Option<(usize, Seat)>, Fault);

pub(super) struct Player {
    id: u32,
    link: Link,
    clock: Clock,
    /// Until it is sent.
    match_start: Option<proto::MatchStart>,
    batches: Batches,
    scratch: Vec<u8>,
    /// This step's turns. The first has the id `first_id`, the first `sent` have gone out, and the answers
    /// to the first `played` have been taken.
    turns: Vec<Turn>,
    first_id: u64,
    sent: usize,
    played: usize,
    strays: Vec<Stray>,
    strays_allowed: u64,
    requests: Vec<request::Kind>,
    requests_allowed: u32,
    times: Times,
    timeouts: u32,
    timeouts_in_a_row: u32,
    /// The hand with which those in a row began.
    first_unanswered: Option<Place>,
    forfeit: Option<Forfeit>,
}

impl Player {
    pub fn new(id: u32, link: Link, terms: &Terms) -> Self {
        let clock = Clock::new(terms.clock, link.hello.max_batch);
        Self {
            id,
            match_start: Some(terms.match_start(id, clock.terms())),
            clock,
            first_id: link.turns + 1,
            link,
            batches: Batches::default(),
            scratch: Vec::new(),
            turns: Vec::new(),
            sent: 0,
            played: 0,
            strays: Vec::new(),
            strays_allowed: SPARE_STRAYS,
            requests: Vec::new(),
            requests_allowed: 0,
            times: Times::default(),
            timeouts: 0,
            timeouts_in_a_row: 0,
            first_unanswered: None,
            forfeit: None,
        }
    }

    /// Adds a turn to the next batch. `number` is the table's index.
    pub fn ask(&mut self, (number, table): (usize, &Table), seat: Seat, legal: Legal) {
        if self.played > 0 {
            self.turns.clear();
            (self.first_id, self.sent, self.played) = (self.link.turns + 1, 0, 0);
        }
        self.link.turns += 1;
        let mut answer = Answer::Forfeited;
        if self.forfeit.is_none() {
            let batch = self.batches.filling();
            view::Turn { id: self.link.turns, table, seat, legal }
                .write(&mut batch.fields, &mut self.scratch);
            batch.turns += 1;
            answer = Answer::Open;
        }
        self.turns.push(Turn { table: number, seat, place: *table.place(), legal, answer });
    }

    /// The id and the answer of each turn of this step, in the order in which they were asked.
    pub fn next_answer(&mut self) -> (u64, Answer) {
        let answer = std::mem::replace(&mut self.turns[self.played].answer, Answer::Forfeited);
        self.played += 1;
        (self.first_id + self.played as u64 - 1, answer)
    }

    /// Whether it has said or done anything but answer.
    pub fn has_news(&self) -> bool {
        !self.strays.is_empty() || !self.requests.is_empty()
    }

    pub fn has_forfeited(&self) -> bool {
        self.forfeit.is_some()
    }

    pub fn take_requests(&mut self) -> Vec<request::Kind> {
        std::mem::take(&mut self.requests)
    }

    pub fn take_strays(&mut self) -> Vec<Stray> {
        std::mem::take(&mut self.strays)
    }

    pub fn tell(&mut self, fault: &Fault, turn_id: u64, hand: u64) {
        if self.forfeit.is_none() {
            let fault = proto::Fault { code: fault.code.into(), detail: fault.detail.clone(), turn_id, hand };
            self.batches.add(&proto::Batch { faults: vec![fault], ..Default::default() });
        }
    }

    pub fn notify(&mut self, notice: notice::Kind) {
        if self.forfeit.is_none() {
            self.batches.add(&proto::Batch {
                notices: vec![proto::Notice { kind: Some(notice) }],
                ..Default::default()
            });
        }
    }

    /// See [`Order::Consult`](super::Order::Consult).
    pub fn consult(&mut self, notice: notice::Kind, always: bool) {
        if self.forfeit.is_none() && (always || !self.link.hello.skip_results) {
            self.notify(notice);
            self.batches.filling().is_urgent = true;
        }
    }

    pub fn tell_result(&mut self, table: &Table, seat: Seat) {
        if self.forfeit.is_none() && !self.link.hello.skip_results {
            view::write_result(&mut self.batches.filling().fields, table, seat);
        }
    }

    pub fn has_mail(&self) -> bool {
        self.forfeit.is_none() && (self.match_start.is_some() || self.batches.is_due())
    }

    /// Sends what is due, and returns once every turn has an answer of some kind.
    pub async fn exchange(&mut self) {
        if let Err(fault) = self.try_exchange().await {
            self.give_up(fault);
        }
    }

    /// A bot that leaves now has played all its hands.
    pub async fn end_match(mut self, hands: u64, chips: &[Chips]) -> Departure {
        if self.forfeit.is_none() {
            let sent = async {
                self.try_exchange().await?;
                let proto::Batch { results, faults, notices, .. } = self.batches.rest();
                let end = proto::MatchEnd { results, faults, hands, chips: chips.to_vec(), notices };
                self.send(batch::encode(play_response::Message::MatchEnd(end))).await
            };
            if let Err(fault) = sent.await {
                self.link.abort(&fault.detail);
            }
        }
        Departure { player: self.id, link: self.link, forfeit: self.forfeit, times: self.times }
    }

    async fn try_exchange(&mut self) -> Result<(), Fault> {
        if let Some(start) = self.match_start.take() {
            self.send(batch::encode(play_response::Message::MatchStart(start))).await?;
        }
        while let Some(batch) = self.batches.next_due() {
            let turns = batch.turns;
            self.send(batch.finish(self.clock.bank_ms())).await?;
            self.sent += turns;
            self.strays_allowed += turns as u64;
            self.requests_allowed = REQUESTS_PER_BATCH;
            self.collect(turns).await?;
        }
        Ok(())
    }

    async fn send(&mut self, message: Encoded) -> Result<(), Fault> {
        self.clock.start(self.link.now());
        if self.link.send(message, self.clock.deadline(1)).await {
            return Ok(());
        }
        Err(Fault { code: FaultCode::Unresponsive, detail: "it stopped reading its stream".to_owned() })
    }

    /// Waits for the answers to a batch of this many turns. A batch of none is owed an empty reply.
    async fn collect(&mut self, turns: usize) -> Result<(), Fault> {
        let (mut open, mut last_heard) = (turns.max(1), self.link.now());
        self.clock.start(last_heard);
        while open > 0 {
            let answers = match self.link.hear(self.clock.deadline(open)).await {
                Heard::Message(Some(play_request::Message::Replies(part))) => {
                    let asks = !part.requests.is_empty();
                    self.take_requests_in(part.requests)?;
                    match part.replies.len() {
                        0 if turns == 0 => 1,
                        0 if asks => 0,
                        0 => self.count_stray().map(|()| 0)?,
                        _ => self.take_replies(part.replies)?,
                    }
                }
                Heard::Message(_) => {
                    let detail = "after its hello, a bot sends only replies".to_owned();
                    self.stray(None, 0, Fault { code: FaultCode::UnexpectedMessage, detail }).map(|()| 0)?
                }
                Heard::Nothing => {
                    open -= self.time_out(open)?;
                    last_heard = self.link.now();
                    continue;
                }
                Heard::Gone(detail) => return Err(Fault { code: FaultCode::Disconnected, detail }),
            };
            if answers > 0 {
                open -= answers;
                (self.timeouts_in_a_row, self.first_unanswered) = (0, None);
                let now = self.link.now();
                self.clock.earn(answers, now);
                if turns > 0 {
                    self.times.add(answers, now - std::mem::replace(&mut last_heard, now));
                }
            }
        }
        self.clock.stop(last_heard);
        Ok(())
    }

    fn take_requests_in(&mut self, requests: Vec<proto::Request>) -> Result<(), Fault> {
        for request in requests {
            match self.requests_allowed.checked_sub(1) {
                Some(left) => self.requests_allowed = left,
                None => self.count_stray()?,
            }
            match request.kind {
                Some(kind) => self.requests.push(kind),
                None => {
                    let detail = "a request asks for nothing".to_owned();
                    let fault = Fault { code: FaultCode::WrongRequest, detail };
                    self.tell(&fault, 0, 0);
                    self.strays.push((None, fault));
                }
            }
        }
        Ok(())
    }

    /// Returns how many open turns were answered.
    fn take_replies(&mut self, replies: Vec<proto::Reply>) -> Result<usize, Fault> {
        let mut answers = 0;
        for proto::Reply { turn_id, action, mix } in replies {
            let index = turn_id
                .checked_sub(self.first_id)
                .filter(|&index| index < self.sent as u64)
                .map(|index| index as usize);
            match index.map(|index| &mut self.turns[index]) {
                Some(turn) if matches!(turn.answer, Answer::Open) => {
                    turn.answer = Answer::read(action, mix, turn.legal);
                    answers += 1;
                }
                // Late, and already counted as a timeout.
                _ if self.link.timed_out.remove(&turn_id) => {}
                _ if (1..self.first_id + self.sent as u64).contains(&turn_id) => {
                    let detail = format!("turn {turn_id} was answered a second time");
                    self.stray(index, turn_id, Fault { code: FaultCode::RepeatedReply, detail })?;
                }
                _ => {
                    let detail = format!("this bot was never sent a turn {turn_id}; echo the turn's id");
                    self.stray(None, turn_id, Fault { code: FaultCode::UnknownTurn, detail })?;
                }
            }
        }
        Ok(answers)
    }

    fn stray(&mut self, index: Option<usize>, turn_id: u64, fault: Fault) -> Result<(), Fault> {
        self.count_stray()?;
        let turn = index.filter(|&index| index >= self.played).map(|index| &self.turns[index]);
        let (place, hand) =
            (turn.map(|turn| (turn.table, turn.seat)), turn.map_or(0, |turn| turn.place.hand));
        self.tell(&fault, turn_id, hand);
        self.strays.push((place, fault));
        Ok(())
    }

    fn count_stray(&mut self) -> Result<(), Fault> {
        self.strays_allowed = self.strays_allowed.checked_sub(1).ok_or_else(|| Fault {
            code: FaultCode::Flooding,
            detail: format!("its messages that answered nothing outnumbered its turns by {SPARE_STRAYS}"),
        })?;
        Ok(())
    }

    /// Gives up on the turns that the bot should have been thinking about, and returns how many they are.
    fn time_out(&mut self, open: usize) -> Result<usize, Fault> {
        let (count, detail) = (self.clock.at_once(open), self.clock.run_out(self.link.now()));
        let waiting =
            (self.first_id..).zip(&mut self.turns).filter(|(_, turn)| matches!(turn.answer, Answer::Open));
        for (id, turn) in waiting.take_while(|&(id, _)| id < self.first_id + self.sent as u64).take(count) {
            turn.answer = Answer::fault(FaultCode::Timeout, &detail);
            self.link.timed_out.insert(id);
            self.first_unanswered.get_or_insert(turn.place);
        }
        self.timeouts += 1;
        self.timeouts_in_a_row += 1;
        let detail = match (self.timeouts_in_a_row, self.timeouts) {
            (MAX_TIMEOUTS_IN_A_ROW.., _) => {
                format!("it ran out of time {MAX_TIMEOUTS_IN_A_ROW} times in a row")
            }
            (_, MAX_TIMEOUTS..) => format!("it ran out of time {MAX_TIMEOUTS} times"),
            _ => return Ok(count),
        };
        Err(Fault { code: FaultCode::Unresponsive, detail })
    }

    /// The fault is booked with the first open turn, which is the one that the bot was working on.
    fn give_up(&mut self, fault: Fault) {
        self.link.abort(&fault.detail);
        let mut first = None;
        for turn in self.turns.iter_mut().filter(|turn| matches!(turn.answer, Answer::Open)) {
            turn.answer = Answer::Forfeited;
            first.get_or_insert((turn.table, turn.seat, turn.place));
        }
        let place = self.first_unanswered.or(first.map(|(.., place)| place));
        self.forfeit = Some(Forfeit { code: fault.code, detail: fault.detail.clone(), place });
        self.strays.push((first.map(|(table, seat, _)| (table, seat)), fault));
    }
}
