//! The state machine that plays one job.

mod restarts;
mod saving;

use std::time::Duration;

use felt_arena_engine::{Action, Chips, Legal, Seat, SetupError};
use felt_arena_proto::v1::{FaultCode, Hello};
pub use restarts::DueRestart;

use super::{
    Format, HandLocation, Instruction, JobConfig, PlayerOutcome, ReplayDiff, Session, Turn, TurnHandle,
    TurnIds, UnknownTurn,
    answer::{Answer, TurnOutcome},
    table::Table,
};
use crate::{
    plan::LegId,
    record::{Fault, Recorder},
};

/// Deals the hands that a [`Format`] plans, asks the players for their turns, and judges their answers.
///
/// It never waits, and reads no clock. Its driver seats the players, and then repeats two things:
///
/// 1. It calls [`advance`](Self::advance), which plays the answers so far and opens the turns of the next step.
/// 2. It gets those turns answered. For a bot on a stream, it polls the bot's [`Session`] until that is idle. For a
///    player in this process, it reads [`turns`](Self::turns) and calls [`answer`](Self::answer).
///
/// A driver that can start bots also carries out the [due restarts](Self::take_due_restarts) before it advances.
///
/// Once `advance` has returned false, the driver polls the sessions a last time, which tells the bots that the match
/// is over, and calls [`finish`](Self::finish). It may take blocks from the [`Recorder`] at any time.
///
/// Tables move in lock-step, and answers are played in the order of the tables. What a bot is sent therefore never
/// depends on who answers first.
pub struct Referee<'a> {
    config: JobConfig,
    format: Box<dyn Format + 'a>,
    players: Vec<PlayerChannel>,
    /// The players who have been seated since the last step.
    arrivals: Vec<(u32, PlayerChannel)>,
    tables: Vec<Table>,
    /// The buffer into which the format writes.
    instructions: Vec<Instruction>,
    step: u64,
    /// The turns of this step, in the order of the tables.
    open_turns: Vec<OpenTurn>,
    /// The turn at which a script stops. It is held back until the others of its step have been answered.
    breakpoint: Option<(usize, Seat, Legal)>,
    hands: u64,
    chips: Vec<Chips>,
    first_fault: Option<StrictFault>,
    replay_diff: ReplayDiff,
    is_halted: bool,
}

/// How the referee reaches a player.
enum PlayerChannel {
    /// The referee plays the default action for it.
    Absent,
    /// The driver answers for it, in this process.
    Local,
    Connected(Box<Session>),
}

/// A turn of this step.
struct OpenTurn {
    table: usize,
    seat: Seat,
    legal: Legal,
    source: AnswerSource,
}

/// Where the answer to a turn comes from.
enum AnswerSource {
    Nobody,
    /// The driver has given this action so far.
    Driver(Option<Action>),
    Session,
}

/// The fault that ended strict play.
#[derive(Clone, Debug)]
pub struct StrictFault {
    pub player: u32,
    pub fault: Fault,
    pub hand: Option<(LegId, u64)>,
}

/// What came of a job, beside its records.
pub struct JobOutcome {
    /// The outcome of each player that had a session, in the order of the players.
    pub players: Vec<PlayerOutcome>,
    pub strict_fault: Option<StrictFault>,
    pub replay_diff: ReplayDiff,
}

/// Why play cannot go on. No answer of a bot causes any of these.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    #[error("hand {} of match {} does not follow from the run's seed and rules", .0.hand, .0.leg.match_number)]
    ReplayMismatch(HandLocation),
    #[error("the store holds play that does not follow from the run's seed and rules")]
    UnreplayedRecords,
    #[error("play is marked as ended, but the store lacks the end of it")]
    MissingRecords,
    #[error("the run's settings give a hand that cannot be dealt")]
    ImpossibleHand(#[from] SetupError),
    #[error(transparent)]
    UnreadableRecord(anyhow::Error),
}

impl<'a> Referee<'a> {
    /// Returns a referee with no players seated.
    pub fn new(config: JobConfig, format: Box<dyn Format + 'a>) -> Self {
        Self {
            players: (0..config.players()).map(|_| PlayerChannel::Absent).collect(),
            chips: vec![0; config.players()],
            config,
            format,
            arrivals: Vec::new(),
            tables: Vec::new(),
            instructions: Vec::new(),
            step: 0,
            open_turns: Vec::new(),
            breakpoint: None,
            hands: 0,
            first_fault: None,
            replay_diff: ReplayDiff::default(),
            is_halted: false,
        }
    }

    /// Adds what differs in replayed hands to this, and not to an empty [`ReplayDiff`].
    pub fn with_replay_diff(self, replay_diff: ReplayDiff) -> Self {
        Self { replay_diff, ..self }
    }

    /// Seats a bot that has said this hello on a stream. It plays from the next step on. `grace` is how long its seat
    /// is held if it loses the stream.
    pub fn seat(&mut self, player: u32, hello: &Hello, turn_ids: TurnIds, grace: Option<Duration>) {
        let session = Session::new(&self.config, player, hello, turn_ids, grace);
        self.arrivals.push((player, PlayerChannel::Connected(Box::new(session))));
    }

    /// Seats a player that the driver answers for. It plays from the next step on, with no clock.
    pub fn seat_local(&mut self, player: u32) {
        self.arrivals.push((player, PlayerChannel::Local));
    }

    /// Plays the answers to the open turns, and opens the next ones. Returns false once play is over.
    ///
    /// `now` is the time since any fixed moment. Only a tournament with timed levels goes by it. Under strict settings
    /// the first fault ends play, once the hands on the tables have ended.
    pub fn advance(&mut self, now: Duration, recorder: &mut Recorder) -> Result<bool, PlayError> {
        if let Some((table, seat, legal)) = self.breakpoint.take() {
            self.ask(table, seat, legal);
            self.is_halted = true;
            return Ok(true);
        }
        self.take_requests_and_faults(recorder);
        self.play_answers(recorder)?;
        for (id, player) in std::mem::take(&mut self.arrivals) {
            self.players[id as usize] = player;
            self.format.arrive(id);
        }

        let may_deal = !(self.is_halted || (self.config.is_strict && self.first_fault.is_some()));
        let has_more = may_deal && self.follow_format(now, recorder)?;
        if self.is_halted || !(has_more || self.tables.iter().any(|table| !table.is_free())) {
            for session in self.players.iter_mut().filter_map(PlayerChannel::session) {
                session.end_match(self.hands, &self.chips);
            }
            return Ok(false);
        }
        self.step += 1;
        self.ask_all(recorder)?;
        Ok(true)
    }

    /// Returns the sessions that have something to do, in the order of the players.
    pub fn busy_sessions(&mut self) -> impl Iterator<Item = &mut Session> {
        self.players.iter_mut().filter_map(PlayerChannel::session).filter(|session| !session.is_idle())
    }

    /// Returns the open turns of the players that the driver answers for.
    pub fn turns(&self) -> impl Iterator<Item = Turn<'_>> {
        let waiting = self
            .open_turns
            .iter()
            .enumerate()
            .filter(|(_, turn)| matches!(turn.source, AnswerSource::Driver(None)));
        waiting.map(|(index, turn)| Turn {
            handle: TurnHandle { step: self.step, index },
            table: &self.tables[turn.table],
            seat: turn.seat,
            legal: turn.legal,
        })
    }

    /// Answers one of the [`turns`](Self::turns). An illegal action is a fault, as it is for any bot, and so is a turn
    /// that has no answer at the next step.
    pub fn answer(&mut self, turn: TurnHandle, action: Action) -> Result<(), UnknownTurn> {
        match self.open_turns.get_mut(turn.index).filter(|_| turn.step == self.step) {
            Some(OpenTurn { source: AnswerSource::Driver(answer @ None), .. }) => *answer = Some(action),
            _ => return Err(UnknownTurn),
        }
        Ok(())
    }

    /// Answers each of the [`turns`](Self::turns) with what `decide` returns for it.
    pub fn answer_all(&mut self, mut decide: impl FnMut(&Turn) -> Action) {
        let answers: Vec<_> = self.turns().map(|turn| (turn.handle.index, decide(&turn))).collect();
        for (index, action) in answers {
            self.open_turns[index].source = AnswerSource::Driver(Some(action));
        }
    }

    /// Returns whether the next step sends the turn at which a [`Script`](super::Script) stops, and no other.
    pub fn is_at_breakpoint(&self) -> bool {
        self.breakpoint.is_some()
    }

    /// Returns whether a bot has forfeited in this step, which the next step will record.
    pub fn has_new_forfeit(&mut self) -> bool {
        self.players.iter_mut().filter_map(PlayerChannel::session).any(|session| session.has_new_forfeit())
    }

    /// Asks the format to end early, once the hands on the tables have ended. Only a ladder's leg does.
    pub fn stop_dealing(&mut self) {
        self.format.stop_dealing();
    }

    pub fn finish(mut self) -> JobOutcome {
        JobOutcome {
            players: self
                .players
                .iter_mut()
                .filter_map(PlayerChannel::session)
                .map(Session::take_player_outcome)
                .collect(),
            strict_fault: self.first_fault.filter(|_| self.config.is_strict),
            replay_diff: self.replay_diff,
        }
    }

    /// Carries out the format's instructions for this step. Returns whether the format has more to come.
    fn follow_format(&mut self, now: Duration, recorder: &mut Recorder) -> Result<bool, PlayError> {
        let mut instructions = std::mem::take(&mut self.instructions);
        self.format.set_time(now);
        let has_more = self.format.step(&mut instructions);
        for instruction in instructions.drain(..) {
            match instruction {
                Instruction::Deal(table, hand) => {
                    if self.tables.len() <= table {
                        self.tables.resize_with(table + 1, Table::default);
                    }
                    self.tables[table].deal(hand, &self.config, self.step)?;
                }
                Instruction::Notify(player, notice) => {
                    self.with_session(player, |session| session.notify(notice))
                }
                Instruction::Consult { player, notice, always } => {
                    self.with_session(player, |session| session.consult(notice, always));
                }
                Instruction::Refuse(player, fault) => self.refuse_request(player, fault, recorder),
                Instruction::RecordRoomEvent(leg, next_hand, event) => {
                    recorder.add_room_event(leg, next_hand, event)
                }
                Instruction::RecordInput(step, input) => recorder.add_input(step, input),
                Instruction::CloseLeg(leg) => recorder.close_leg(leg),
                Instruction::Exclude(player, forfeit) => {
                    self.with_session(player, |session| session.exclude(forfeit))
                }
                Instruction::CountRestart(player) => self.with_session(player, Session::count_restart),
                Instruction::ReplayRestart(player) => self.with_session(player, Session::replay_restart),
                Instruction::Halt => self.is_halted = true,
                Instruction::Fail(error) => return Err(error),
            }
        }
        self.instructions = instructions;
        Ok(has_more)
    }

    fn with_session(&mut self, player: u32, act: impl FnOnce(&mut Session)) {
        self.players[player as usize].session().map(act);
    }

    fn refuse_request(&mut self, player: u32, fault: Fault, recorder: &mut Recorder) {
        self.with_session(player, |session| session.tell_fault(&fault, 0, 0));
        self.keep_if_first(player, &fault, None);
        recorder.add_fault_outside_hands(player, fault);
    }

    fn keep_if_first(&mut self, player: u32, fault: &Fault, table: Option<usize>) {
        let hand = table.map(|table| self.tables[table].location().leg_and_hand());
        self.first_fault.get_or_insert_with(|| StrictFault { player, fault: fault.clone(), hand });
    }

    /// Opens the turns at every table, up to one at which a script stops.
    fn ask_all(&mut self, recorder: &mut Recorder) -> Result<(), PlayError> {
        let mut turns = Vec::new();
        for table in 0..self.tables.len() {
            if self.tables[table].is_free() {
                continue;
            }
            turns.extend(self.tables[table].hand().turns());
            for (seat, legal) in turns.drain(..) {
                if self.tables[table].stops_before(seat) {
                    self.breakpoint = Some((table, seat, legal));
                    return Ok(());
                }
                self.ask(table, seat, legal);
            }
            // The forced bets may have left nothing to decide.
            self.close_if_over(table, recorder)?;
        }
        Ok(())
    }

    fn ask(&mut self, index: usize, seat: Seat, legal: Legal) {
        let table = &self.tables[index];
        let source = match &mut self.players[table.players()[seat] as usize] {
            PlayerChannel::Connected(session) if table.asks(seat) => {
                session.ask(index, table, seat, legal);
                AnswerSource::Session
            }
            PlayerChannel::Local if table.asks(seat) => AnswerSource::Driver(None),
            _ => AnswerSource::Nobody,
        };
        self.open_turns.push(OpenTurn { table: index, seat, legal, source });
    }

    /// Takes all that bots said or did beside answering. A fault goes with its hand, if that is still in play.
    fn take_requests_and_faults(&mut self, recorder: &mut Recorder) {
        for player in 0..self.players.len() as u32 {
            let Some(session) = self.players[player as usize].session().filter(|session| session.has_news())
            else {
                continue;
            };
            let faults = std::mem::take(&mut session.out_of_turn_faults);
            let forfeit = session.forfeit().cloned();
            for request in std::mem::take(&mut session.requests) {
                if let Err(fault) = self.format.request(player, request) {
                    self.refuse_request(player, fault, recorder);
                }
            }
            for (table_and_seat, fault) in faults {
                self.keep_if_first(player, &fault, table_and_seat.map(|(table, _)| table));
                // A replayed hand keeps the faults of its record, and a crash must still be counted.
                let is_kept_in =
                    |table: usize| !(fault.ends_the_stream() && self.tables[table].is_scripted());
                match table_and_seat.filter(|&(table, _)| is_kept_in(table)) {
                    Some((table, seat)) => self.tables[table].add_fault(seat, fault),
                    None => recorder.add_fault_outside_hands(player, fault),
                }
            }
            if let Some(forfeit) = forfeit {
                self.format.forfeit(player, &forfeit);
            }
        }
    }

    fn play_answers(&mut self, recorder: &mut Recorder) -> Result<(), PlayError> {
        let mut open_turns = std::mem::take(&mut self.open_turns);
        for OpenTurn { table: index, seat, source, .. } in open_turns.drain(..) {
            let table = &mut self.tables[index];
            let player = table.players()[seat];
            let was_asked = !matches!(source, AnswerSource::Nobody);
            let TurnOutcome { turn_id, mut answer, remarks } =
                match (source, &mut self.players[player as usize]) {
                    (AnswerSource::Session, PlayerChannel::Connected(session)) => session.take_turn_outcome(),
                    (AnswerSource::Driver(Some(action)), _) => Answer::from_local(action).into(),
                    (AnswerSource::Driver(None), _) => {
                        Answer::fault(FaultCode::NoAction, "the turn was not answered").into()
                    }
                    _ => Answer::Forfeited.into(),
                };

            let is_scripted = table.is_scripted();
            if is_scripted {
                let note = remarks.as_ref().map_or("", |remarks| &remarks.note);
                answer =
                    table.follow_script(seat, was_asked.then_some(answer), note, &mut self.replay_diff)?;
            }
            if let Some(remarks) = remarks {
                table.add_remarks(seat, *remarks);
            }
            if let Some(fault) = table.play(seat, answer).filter(|_| was_asked) {
                let hand = table.location().hand;
                if table.tells(seat) {
                    self.with_session(player, |session| session.tell_fault(&fault, turn_id, hand));
                }
                if !is_scripted {
                    self.keep_if_first(player, &fault, Some(index));
                }
            }
            if is_scripted {
                self.tables[index].leave_saved_script()?;
            }
            self.close_if_over(index, recorder)?;
        }
        self.open_turns = open_turns;
        Ok(())
    }

    fn close_if_over(&mut self, index: usize, recorder: &mut Recorder) -> Result<(), PlayError> {
        let table = &mut self.tables[index];
        if !table.hand().is_over() {
            return Ok(());
        }
        for (seat, payoff) in table.hand().payoffs().enumerate() {
            let player = table.players()[seat] as usize;
            self.chips[player] = self.chips[player].saturating_add(payoff);
            if let Some(session) = self.players[player].session().filter(|_| table.tells(seat)) {
                session.tell_result(table, seat);
            }
        }
        self.hands += 1;
        self.format.end_hand(index, table.players(), table.hand());
        table.close(recorder, &mut self.replay_diff)
    }
}

impl PlayerChannel {
    fn session(&mut self) -> Option<&mut Session> {
        match self {
            Self::Connected(session) => Some(session),
            Self::Absent | Self::Local => None,
        }
    }
}
