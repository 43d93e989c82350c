//! One bot in one leg: what it is asked and told, and the batches that carry it.

mod replies;

use felt_arena_engine::{Chips, Legal, Seat};
use felt_arena_proto::v1::{self as proto, FaultCode, notice, play_response, request};
use prost::Message;
use tokio::sync::Semaphore;

use super::{
    Departure, Forfeit, Place, Terms,
    answer::{Answer, Remarks, Reply},
    batch::Batches,
    clock::Clock,
    table::Table,
    view,
};
use crate::{
    limits,
    store::{Fault, Times},
    transport::{Encoded, Link},
};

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
    match_start: proto::MatchStart,
    has_started: bool,
    /// How many batches have gone out, and the last of them if the bot may come back for it.
    batches_sent: u64,
    last_batch: Vec<u8>,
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
    pub fn new(id: u32, mut link: Link, terms: &Terms) -> Self {
        let clock = Clock::new(terms.clock, link.hello().max_batch);
        link.sit_down();
        Self {
            id,
            match_start: terms.match_start(id, link.hello().max_batch),
            has_started: false,
            batches_sent: 0,
            last_batch: Vec::new(),
            clock,
            first_id: link.turns + 1,
            link,
            batches: Batches::default(),
            scratch: Vec::new(),
            turns: Vec::new(),
            sent: 0,
            played: 0,
            strays: Vec::new(),
            strays_allowed: limits::SPARE_MESSAGES,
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

    pub fn forfeit(&self) -> Option<&Forfeit> {
        self.forfeit.as_ref()
    }

    pub fn bar(&mut self, forfeit: Forfeit) {
        self.link.abort(&forfeit.detail);
        self.forfeit = Some(forfeit);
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
        if self.forfeit.is_none() && (always || !self.link.hello().skip_results) {
            self.notify(notice);
            self.batches.filling().is_urgent = true;
        }
    }

    pub fn tell_result(&mut self, table: &Table, seat: Seat) {
        if self.forfeit.is_none() && !self.link.hello().skip_results {
            view::write_result(&mut self.batches.filling().fields, table, seat);
        }
    }

    pub fn has_mail(&self) -> bool {
        self.forfeit.is_none() && (!self.has_started || self.batches.is_due())
    }

    /// Sends what is due, and returns once every turn has an answer of some kind.
    /// A bot whose clock would suffer from crowding first waits for one of the `cores`.
    pub async fn exchange(&mut self, cores: Option<&Semaphore>) {
        let outcome = match cores.zip(self.link.activity()).filter(|_| self.clock.may_be_tight()) {
            None => self.try_exchange().await,
            Some((cores, activity)) => {
                let core = cores.acquire().await;
                let give_way = async {
                    activity.until_asleep().await;
                    drop(core);
                    std::future::pending().await
                };
                tokio::select! { biased; outcome = self.try_exchange() => outcome, never = give_way => never }
            }
        };
        if let Err(fault) = outcome {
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
                self.send(Encoded::of(play_response::Message::MatchEnd(end))).await
            };
            if let Err(fault) = sent.await {
                self.link.abort(&fault.detail);
            }
        }
        Departure { player: self.id, link: self.link, forfeit: self.forfeit, times: self.times }
    }

    async fn try_exchange(&mut self) -> Result<(), Fault> {
        if !std::mem::replace(&mut self.has_started, true) {
            let start = self.match_start.clone();
            self.send(Encoded::of(play_response::Message::MatchStart(start))).await?;
        }
        while let Some(batch) = self.batches.next_due() {
            let turns = batch.turns;
            self.batches_sent += 1;
            let batch = batch.finish(self.batches_sent, self.clock.bank_ms());
            if self.link.may_come_back() {
                self.last_batch.clone_from(&batch.body);
            }
            self.send(batch).await?;
            self.sent += turns;
            self.strays_allowed += turns as u64;
            self.requests_allowed = REQUESTS_PER_BATCH;
            self.collect(turns).await?;
        }
        Ok(())
    }

    /// Sends a bot that has come back all that it needs to go on.
    async fn send_again(&mut self) -> Result<(), Fault> {
        let start = proto::MatchStart { resumed: true, ..self.match_start.clone() };
        let mut batch = proto::Batch::decode(&self.last_batch[..]).expect("we encoded it");
        batch
            .turns
            .retain(|turn| matches!(self.turns[(turn.id - self.first_id) as usize].answer, Answer::Open));
        self.send(Encoded::of(play_response::Message::MatchStart(start))).await?;
        self.send(Encoded::of(play_response::Message::Batch(batch))).await
    }

    async fn send(&mut self, message: Encoded) -> Result<(), Fault> {
        let deadline = self.clock.allowance(1).map(|allowance| self.link.now() + allowance);
        if self.link.send(message, deadline).await {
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
        self.forfeit = Some(Forfeit {
            code: fault.code,
            detail: fault.detail.clone(),
            hand: place.map(|place| (place.leg, place.hand)),
        });
        self.strays.push((first.map(|(table, seat, _)| (table, seat)), fault));
    }
}
