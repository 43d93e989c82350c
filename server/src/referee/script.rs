//! A hand that is played again: whatever its bots answer now, it goes on as recorded, and their answers are compared.

use felt_arena_engine::{Action, Seat};
use felt_arena_proto::v1::FaultCode;
use futures_util::future::BoxFuture;

use super::Place;
use crate::store::{Decision, Fault, HandRecord};

pub struct Script {
    pub record: HandRecord,
    /// A bit for each seat whose bot is sent nothing of the hand.
    pub unasked: u32,
    /// Whether answers that agree are wanted too.
    pub is_watched: bool,
    /// The seat whose first differing answer is played, after which the hand is live.
    pub plays_on: Option<Seat>,
    /// A decision, by its event, that is sent alone once the future is done. Play ends with its answer.
    pub stop: Option<(usize, BoxFuture<'static, ()>)>,
}

impl Script {
    pub fn new(record: HandRecord, unasked: u32) -> Box<Self> {
        Box::new(Self { record, unasked, is_watched: false, plays_on: None, stop: None })
    }

    /// The seat's next decision after this many events, and the fault for which it was the default action.
    pub(super) fn line(&self, events: usize, seat: Seat) -> Option<(Decision, Option<&Fault>)> {
        let (event, (_, action)) = (events..)
            .zip(self.record.events.get(events..)?)
            .find_map(|(at, event)| Some((at, event.action().filter(|&(actor, _)| actor == seat)?)))?;
        let costs_the_turn =
            |fault: &&Fault| fault.code <= FaultCode::NoDeclaration || fault.code == FaultCode::MalformedMix;
        let faults = self.record.faults.iter().filter(|found| (found.event, found.seat) == (events, seat));
        Some((Decision { event, seat, action }, faults.map(|found| &found.fault).find(costs_the_turn)))
    }
}

/// What a bot now makes of a recorded turn.
#[derive(Clone)]
pub struct Rehearsed {
    pub place: Place,
    pub player: u32,
    /// Which of the hand's decisions it is, from 1.
    pub number: usize,
    pub recorded: Decision,
    /// `None` once the bot is gone.
    pub answer: Option<Result<Action, Fault>>,
    pub note: String,
    pub agrees: bool,
}

/// The order of discards is no difference, and nor is a fault that is made again.
pub(super) fn agrees(answer: &Result<Action, Fault>, recorded: Action, fault: Option<&Fault>) -> bool {
    match (answer, recorded) {
        (Ok(Action::Discard(now)), Action::Discard(then)) => now.set() == then.set(),
        (Ok(now), then) => *now == then,
        (Err(now), _) => fault.is_some_and(|then| then.code == now.code),
    }
}

/// What came of hands that were played again.
#[derive(Default)]
pub struct Findings {
    /// How many differences to keep.
    limit: usize,
    /// How many hands followed their record, how many of their turns were answered, and how many differently.
    pub hands: u64,
    pub decisions: u64,
    pub differing: u64,
    differences: Vec<Rehearsed>,
    /// Every turn of the watched hands.
    pub watched: Vec<Rehearsed>,
    /// A hand that was played on, as it ended.
    pub played_on: Option<HandRecord>,
}

impl Findings {
    pub fn keeping(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    pub(super) fn add(&mut self, turn: Rehearsed, is_watched: bool) {
        if is_watched {
            self.watched.push(turn.clone());
        }
        if turn.answer.is_some() && !turn.agrees {
            self.differing += 1;
            self.differences.push(turn);
        }
        if self.differences.len() > self.limit.saturating_mul(2).max(1024) {
            self.differences();
        }
    }

    /// The first ones, in the order of matches and hands.
    pub fn differences(&mut self) -> &[Rehearsed] {
        self.differences.sort_by_key(|turn| (turn.place.leg.match_number, turn.place.hand, turn.number));
        self.differences.truncate(self.limit);
        &self.differences
    }
}
