//! One bot in one leg: what it is asked and told, and the batches that carry it.

mod replies;

use felt_arena_engine::{Chips, Legal, Seat};
use felt_arena_proto::v1::{self as proto, FaultCode, notice, play_response, request};

use super::{
    Departure, Forfeit, Place, Terms,
    answer::{Answer, Remarks, Reply},
    batch::{self, Batches},
    clock::Clock,
    table::Table,
    view,
};
use crate::{
    store::{Fault, Times},
    transport::{Encoded, Link},
};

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
    remarks: Option<Box<Remarks>>,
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
        self.turns.push(Turn { table: number, seat, place: *table.place(), legal, answer, remarks: None });
    }

    /// What came of each turn of this step, in the order in which they were asked.
    pub fn next_answer(&mut self) -> Reply {
        let (turn_id, turn) = (self.first_id + self.played as u64, &mut self.turns[self.played]);
        self.played += 1;
        Reply {
            turn_id,
            answer: std::mem::replace(&mut turn.answer, Answer::Forfeited),
            remarks: turn.remarks.take(),
        }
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
