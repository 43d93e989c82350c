//! The referee's side of one bot's stream: what the bot is asked and told, and what it has answered.

mod receive;
mod restart;
mod send;

use std::{
    collections::{HashSet, VecDeque},
    time::Duration,
};

use felt_arena_engine::Seat;
use felt_arena_proto::v1::{self as proto, FaultCode, Hello, play_request, play_response, request};

use self::restart::Restarts;
use super::{
    EncodedResponse, HandLocation, JobConfig,
    answer::{Answer, Question, Remarks, TurnOutcome},
    batch::BatchQueue,
    clock::Clock,
};
use crate::{
    limits::SPARE_MESSAGES,
    plan::LegId,
    record::{DecisionTimes, ExternalInput, Fault, ForfeitRecord, ProcessExit, fault_name},
};

/// The protocol and the clock of one bot in one job.
///
/// The driver calls [`poll`](Self::poll), does what that returns, and reports what came of it to
/// [`handle`](Self::handle), until the session is idle. Every turn then has an answer of some kind. All times are
/// those of one clock of the driver's choice.
pub struct Session {
    player: u32,
    match_start: proto::MatchStart,
    skips_results: bool,
    clock: Clock,
    /// How long the bot's seat is held in this job while it has no stream. With `None` it cannot come back.
    grace: Option<Duration>,
    grace_used: Duration,

    /// The messages that go out before anything else is done.
    outbox: VecDeque<EncodedResponse>,
    batches: BatchQueue,
    batches_sent: u64,
    /// The last batch that went out, if the bot may come back for it.
    last_batch: Vec<u8>,
    /// The buffer in which each turn is encoded.
    scratch: Vec<u8>,
    awaited: Option<AwaitedBatch>,
    state: SessionState,

    turn_ids: TurnIds,
    /// The turns of this step. The first has the id `first_turn_id`.
    turns: Vec<AskedTurn>,
    first_turn_id: u64,
    turns_sent: usize,
    outcomes_taken: usize,

    /// The faults that cost no turn, each with the table and the seat that it concerns if those are known.
    pub(super) out_of_turn_faults: Vec<(Option<(usize, Seat)>, Fault)>,
    pub(super) requests: Vec<request::Kind>,
    spare_messages_left: u64,
    requests_left: u32,
    decision_times: DecisionTimes,
    timeouts: u32,
    timeouts_in_a_row: u32,
    /// The hand with which the timeouts in a row began.
    first_unanswered: Option<HandLocation>,
    forfeit: Option<Forfeit>,
    restarts: Restarts,
}

/// What a [`Session`] needs its driver to do next.
pub enum SessionAction {
    /// Send this. If the bot has taken nothing from its stream by the deadline, report [`StreamEvent::Blocked`].
    Send { message: EncodedResponse, deadline: Option<Duration> },
    /// Wait for the next [`StreamEvent`], which is a timeout if no other comes by the deadline.
    Receive { deadline: Option<Duration> },
    /// End the stream, and tell the bot this sentence.
    Abort(String),
    /// There is nothing to do until the referee's next step.
    Idle,
}

/// What happened on a bot's stream.
pub enum StreamEvent {
    /// The bot sent this. `None` is a request with nothing in it.
    Message(Option<play_request::Message>),
    /// The deadline for receiving has passed.
    Timeout,
    /// The deadline for sending has passed.
    Blocked,
    /// The stream has ended. A bot that has a grace may still connect again.
    Lost,
    /// The bot is on a new stream, and has lost what was sent on the old one.
    Reconnected,
    /// The bot is gone for good, for this reason.
    Closed(String),
}

/// The turn ids that a stream has used. They outlast a job, so that a late reply is never taken for a new one.
#[derive(Default)]
pub struct TurnIds {
    last: u64,
    /// The turns that timed out, and whose late reply has not come yet.
    timed_out: HashSet<u64>,
}

impl TurnIds {
    pub fn none_used(&self) -> bool {
        self.last == 0
    }
}

/// Why a bot took no further part.
#[derive(Clone, Debug)]
pub struct Forfeit {
    pub code: FaultCode,
    pub detail: String,
    /// The first hand with a turn that the bot did not answer.
    pub hand: Option<(LegId, u64)>,
}

impl Forfeit {
    /// Returns the player and the forfeit of an input, if it is one.
    pub fn of_input(input: &ExternalInput) -> Option<(u32, Self)> {
        let ExternalInput::Forfeited { player, code, ref detail, hand } = *input else { return None };
        Some((
            player,
            Self { code: FaultCode::try_from(code).unwrap_or_default(), detail: detail.clone(), hand },
        ))
    }

    /// Returns the forfeit as it is stored. One that belongs to no hand goes with the `first_leg` of its job.
    pub fn to_record(&self, player: u32, first_leg: LegId, exit: Option<ProcessExit>) -> ForfeitRecord {
        let (leg, hand) = self.hand.unzip();
        let (exit, output) = exit.map(|exit| (exit.exit, exit.output)).unzip();
        ForfeitRecord {
            leg: leg.unwrap_or(first_leg),
            player: player as usize,
            code: fault_name(self.code),
            detail: self.detail.clone(),
            hand,
            exit,
            output,
        }
    }
}

/// What came of one bot's session.
pub struct PlayerOutcome {
    pub player: u32,
    pub forfeit: Option<Forfeit>,
    pub decision_times: DecisionTimes,
    /// The ids to go on from, if the same stream is seated again.
    pub turn_ids: TurnIds,
}

/// Whether a bot is still playing.
enum SessionState {
    Playing,
    /// The match is over, and this is still to be sent.
    Ending(Option<proto::MatchEnd>),
    /// The bot is out, and its stream is still to be ended with this sentence.
    Aborted(Option<String>),
}

/// A turn of this step that the bot has been asked.
struct AskedTurn {
    table: usize,
    seat: Seat,
    location: HandLocation,
    question: Question,
    answer: Answer,
    remarks: Option<Box<Remarks>>,
}

/// A batch that has gone out, and is not yet answered in full.
struct AwaitedBatch {
    turns: usize,
    /// How many answers are still owed. A batch with no turns is owed one empty reply.
    owed: usize,
    /// When the bot last answered, or else when its clock started. It is `None` until the batch has been sent.
    last_answer: Option<Duration>,
    /// When the bot lost its stream, while it is away.
    lost_at: Option<Duration>,
}

impl Session {
    pub(super) fn new(
        config: &JobConfig,
        player: u32,
        hello: &Hello,
        turn_ids: TurnIds,
        grace: Option<Duration>,
    ) -> Self {
        let match_start = config.match_start(player, hello.max_batch);
        Self {
            player,
            outbox: [play_response::Message::MatchStart(match_start.clone()).into()].into(),
            match_start,
            skips_results: hello.skip_results,
            clock: Clock::new(config.clock, hello.max_batch),
            grace,
            grace_used: Duration::ZERO,
            batches: BatchQueue::default(),
            batches_sent: 0,
            last_batch: Vec::new(),
            scratch: Vec::new(),
            awaited: None,
            state: SessionState::Playing,
            first_turn_id: turn_ids.last + 1,
            turn_ids,
            turns: Vec::new(),
            turns_sent: 0,
            outcomes_taken: 0,
            out_of_turn_faults: Vec::new(),
            requests: Vec::new(),
            spare_messages_left: SPARE_MESSAGES,
            requests_left: 0,
            decision_times: DecisionTimes::default(),
            timeouts: 0,
            timeouts_in_a_row: 0,
            first_unanswered: None,
            forfeit: None,
            restarts: Restarts::new(config.restart_limit(player)),
        }
    }

    pub fn player(&self) -> u32 {
        self.player
    }

    /// Returns whether the bot might run out of time if it had to share a core.
    pub fn needs_own_core(&self) -> bool {
        self.clock.may_run_short()
    }

    /// Returns whether the bot has been sent a batch that it has not yet answered in full.
    pub fn is_thinking(&self) -> bool {
        self.awaited.as_ref().is_some_and(|awaited| awaited.last_answer.is_some())
    }

    /// Returns what the driver is to do next. The bot's clock starts at the first call after a batch has been sent.
    pub fn poll(&mut self, now: Duration) -> SessionAction {
        if let SessionState::Aborted(reason) = &mut self.state {
            return reason.take().map_or(SessionAction::Idle, SessionAction::Abort);
        }
        if self.outbox.is_empty() && self.awaited.is_none() {
            self.fill_outbox();
        }
        if let Some(message) = self.outbox.pop_front() {
            return SessionAction::Send {
                message,
                deadline: self.clock.allowance(1).map(|allowance| now + allowance),
            };
        }
        let Some(awaited) = &mut self.awaited else { return SessionAction::Idle };
        if awaited.last_answer.is_none() {
            awaited.last_answer = Some(now);
            self.clock.start(now);
        }
        let deadline = match awaited.lost_at.zip(self.grace) {
            Some((lost_at, grace)) => Some(lost_at + grace.saturating_sub(self.grace_used)),
            None => self.clock.deadline(awaited.owed),
        };
        SessionAction::Receive { deadline }
    }

    /// Takes what happened on the stream after a [`SessionAction::Receive`], or that a send was blocked.
    pub fn handle(&mut self, event: StreamEvent, now: Duration) {
        let was_thinking = self.is_thinking();
        let was_blocked = matches!(event, StreamEvent::Blocked);
        if let Err(fault) = self.receive(event, now) {
            // A bot that is started again keeps its time bank, so the time up to its crash must be charged.
            if was_blocked {
                self.clock.run_out(now);
            } else if was_thinking {
                self.clock.stop(now);
            }
            self.give_up(fault);
        }
    }

    pub(super) fn is_idle(&self) -> bool {
        match &self.state {
            SessionState::Aborted(reason) => reason.is_none(),
            SessionState::Ending(Some(_)) => false,
            _ => self.outbox.is_empty() && self.awaited.is_none() && !self.batches.is_due(),
        }
    }

    /// Returns what came of the next turn of this step, in the order in which the turns were asked.
    pub(super) fn take_turn_outcome(&mut self) -> TurnOutcome {
        let turn_id = self.first_turn_id + self.outcomes_taken as u64;
        let turn = &mut self.turns[self.outcomes_taken];
        self.outcomes_taken += 1;
        TurnOutcome {
            turn_id,
            answer: std::mem::replace(&mut turn.answer, Answer::Forfeited),
            remarks: turn.remarks.take(),
        }
    }

    /// Returns what has come of this step's turns so far, with the table and the seat of each. Requests and faults
    /// that came with the answers could not be given again, so a bot that has made any has none.
    pub(super) fn outcomes_so_far(&self) -> impl Iterator<Item = (usize, Seat, TurnOutcome)> {
        let is_settled = |turn: &&AskedTurn| !self.has_news() && turn.answer != Answer::Open;
        self.turns[self.outcomes_taken..].iter().filter(is_settled).map(|turn| {
            let outcome = TurnOutcome { remarks: turn.remarks.clone(), ..turn.answer.clone().into() };
            (turn.table, turn.seat, outcome)
        })
    }

    /// Returns whether the bot has said or done anything in this step but answer.
    pub(super) fn has_news(&self) -> bool {
        !self.out_of_turn_faults.is_empty() || !self.requests.is_empty()
    }

    pub(super) fn has_new_forfeit(&self) -> bool {
        self.has_news() && self.forfeit.is_some()
    }

    pub(super) fn forfeit(&self) -> Option<&Forfeit> {
        self.forfeit.as_ref()
    }

    /// Ends the bot's part in the job.
    pub(super) fn exclude(&mut self, forfeit: Forfeit) {
        self.state = SessionState::Aborted(Some(format!("this bot forfeits: {}", forfeit.detail)));
        self.forfeit = Some(forfeit);
    }

    pub(super) fn take_player_outcome(&mut self) -> PlayerOutcome {
        PlayerOutcome {
            player: self.player,
            forfeit: self.forfeit.take(),
            decision_times: std::mem::take(&mut self.decision_times),
            turn_ids: std::mem::take(&mut self.turn_ids),
        }
    }

    /// Makes the bot forfeit, unless its driver restarts it before the next step. The fault goes with its first open
    /// turn, which is the one that it was working on.
    fn give_up(&mut self, fault: Fault) {
        if !matches!(self.state, SessionState::Playing) {
            // A bot that leaves now has played all its hands.
            self.state = SessionState::Aborted(Some(format!("this bot forfeits: {}", fault.detail)));
            return;
        }
        let mut first = None;
        for turn in self.turns.iter_mut().filter(|turn| turn.answer == Answer::Open) {
            turn.answer = Answer::Forfeited;
            first.get_or_insert(&*turn);
        }
        let hand =
            self.first_unanswered.or(first.map(|turn| turn.location)).map(|location| location.leg_and_hand());
        self.out_of_turn_faults.push((first.map(|turn| (turn.table, turn.seat)), fault.clone()));
        self.crash(Forfeit { code: fault.code, detail: fault.detail, hand });
    }
}
