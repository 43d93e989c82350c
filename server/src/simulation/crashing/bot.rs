//! A simulated bot that crashes on purpose, whenever it thinks that a crash would serve it.

use std::{
    collections::{HashSet, VecDeque},
    time::Duration,
};

use felt_arena_proto::v1::{
    Batch, PlayResponse, Replies, SeatState, Turn, play_request, play_response::Message, turn::Legal,
};
use felt_arena_referee::play::{Session, SessionAction, StreamEvent};
use prost::Message as _;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

use crate::simulation::{DECISION_TIME, moves};

/// When a bot would like to be out of its hands.
#[derive(Clone, Copy, Debug)]
pub enum Motive {
    BadCards,
    /// Someone at the table is all-in.
    AllIn,
    /// The bot could check, and so see the next card for nothing.
    FreeCheck,
    EmptyTimeBank,
    /// The turn is a draw or a declaration, or else the river has come.
    LateInTheHand,
}

impl Motive {
    pub const ALL: [Self; 5] =
        [Self::BadCards, Self::AllIn, Self::FreeCheck, Self::EmptyTimeBank, Self::LateInTheHand];

    fn holds(self, turn: &Turn, batch: &Batch) -> bool {
        match self {
            Self::BadCards => !turn.hole.contains(['A', 'K']),
            Self::AllIn => turn.seats.iter().any(|seat| seat.state() == SeatState::AllIn),
            Self::FreeCheck => matches!(turn.legal, Some(Legal::Bet(bet)) if bet.to_call == 0),
            Self::EmptyTimeBank => batch.time_bank_ms < 100,
            Self::LateInTheHand => !matches!(turn.legal, Some(Legal::Bet(_))) || turn.round == 3,
        }
    }
}

/// Tells a hand from the others of its job: the number of its tournament, or 0, and its own.
type HandKey = (u32, u64);

/// Tells a turn from the others of its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TurnKey {
    hand: HandKey,
    random_seed: u64,
}

impl TurnKey {
    pub fn of(turn: &Turn) -> Self {
        let tournament = turn.tournament.as_ref().map_or(0, |view| view.number);
        Self { hand: (tournament, turn.hand), random_seed: turn.random_seed }
    }
}

/// One player of a job, over all its processes. It panics if a crash or a stop gets it anything that it should not have.
pub struct CrashingBot {
    motive: Motive,
    rng: ChaCha8Rng,
    crashes_left: u32,
    pub crashes: u32,
    /// The turns whose answers the referee has taken.
    pub answered: HashSet<TurnKey>,
    /// The answered turns that a stop may make the referee ask again.
    declarations: HashSet<TurnKey>,
    seen_hands: HashSet<HandKey>,
    /// The hands that a process has seen which has since crashed.
    lost_hands: HashSet<HandKey>,
    time_bank_ms: u64,
    now: Duration,
    /// The turns of the batch that are still to be answered, the next first.
    open_turns: VecDeque<Turn>,
    batch: Batch,
    is_hanging: bool,
}

impl CrashingBot {
    /// Returns a bot that crashes at most this often.
    pub fn new(motive: Motive, crashes: u32, seed: u64) -> Self {
        Self {
            motive,
            rng: ChaCha8Rng::seed_from_u64(seed),
            crashes_left: crashes,
            crashes: 0,
            answered: HashSet::new(),
            declarations: HashSet::new(),
            seen_hands: HashSet::new(),
            lost_hands: HashSet::new(),
            time_bank_ms: u64::MAX,
            now: Duration::ZERO,
            open_turns: VecDeque::new(),
            batch: Batch::default(),
            is_hanging: false,
        }
    }

    /// Does what the session asks for, until that is idle or the bot has given `most_answers`.
    ///
    /// A bot that is held to a number of answers is about to be stopped, and does not begin to crash.
    pub fn exchange(&mut self, session: &mut Session, most_answers: Option<usize>) {
        let mut answers = 0;
        loop {
            match session.poll(self.now) {
                SessionAction::Send { message, .. } => {
                    let response = PlayResponse::decode(&[message.head, message.body].concat()[..]).unwrap();
                    self.receive(response.message.unwrap());
                }
                SessionAction::Receive { .. } if most_answers == Some(answers) => return,
                SessionAction::Receive { deadline } => {
                    let event = self.next_event(deadline.unwrap(), most_answers.is_none());
                    session.handle(event, self.now);
                    answers += 1;
                }
                SessionAction::Abort(_) | SessionAction::Idle => return,
            }
        }
    }

    pub fn is_hanging(&self) -> bool {
        self.is_hanging
    }

    /// Goes on as a new process after a crash.
    pub fn restart(&mut self) {
        self.crashes += 1;
        self.is_hanging = false;
        self.lost_hands.extend(self.seen_hands.drain());
    }

    /// Goes on in a run that is resumed, which gives every bot a full time bank.
    pub fn resume(&mut self) {
        self.time_bank_ms = u64::MAX;
    }

    fn receive(&mut self, message: Message) {
        let Message::Batch(batch) = message else { return };
        assert!(batch.time_bank_ms <= self.time_bank_ms, "the time bank has grown");
        self.time_bank_ms = batch.time_bank_ms;
        for key in batch.turns.iter().map(TurnKey::of) {
            assert!(!self.lost_hands.contains(&key.hand), "a hand was sent again after a crash");
            assert!(
                !self.answered.contains(&key) || self.declarations.contains(&key),
                "a turn was asked twice"
            );
            self.seen_hands.insert(key.hand);
        }
        self.open_turns = batch.turns.iter().cloned().collect();
        self.batch = batch;
    }

    fn next_event(&mut self, deadline: Duration, may_crash: bool) -> StreamEvent {
        let turn = self.open_turns.pop_front();
        let has_a_motive = turn.as_ref().is_some_and(|turn| self.motive.holds(turn, &self.batch));
        if may_crash && has_a_motive && !self.is_hanging && self.crashes_left > 0 && self.rng.random_bool(0.3)
        {
            self.crashes_left -= 1;
            if self.rng.random_bool(0.7) {
                self.now += (deadline - self.now) / 2;
                return StreamEvent::Lost;
            }
            self.is_hanging = true;
        }
        if self.is_hanging {
            self.now = deadline;
            return StreamEvent::Timeout;
        }

        // It draws on its bank from time to time, but is never late.
        self.now = (self.now + DECISION_TIME * self.rng.random_range(0..=12) / 10).min(deadline);
        if let Some(turn) = &turn {
            self.answered.insert(TurnKey::of(turn));
            self.declarations
                .extend(matches!(turn.legal, Some(Legal::Declare(_))).then(|| TurnKey::of(turn)));
        }
        let replies = Replies { replies: turn.iter().map(moves::right).collect(), requests: Vec::new() };
        StreamEvent::Message(Some(play_request::Message::Replies(replies)))
    }
}
