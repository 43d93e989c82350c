//! Takes a format through what is stored of its play. Resuming, the debugger and the audit all use this.

use std::time::Duration;

use felt_arena_engine::Hand;
use felt_arena_proto::v1::{self as proto, FaultCode, request};
use prost::Message;

use super::Job;
use crate::{
    plan::LegId,
    play::{Forfeit, Format, Instruction, JobConfig, PlannedHand, PlayError, Script},
    record::{ExternalInput, Fault, RoomEvent, StoredPlay},
};

/// A live tournament's time is recorded this often, so one that is resumed loses at most this much of its level.
const RECORD_TIME_EVERY: Duration = Duration::from_secs(10);
/// No format goes this many steps without a hand, unless it waits for one that is not stored.
const MAX_IDLE_STEPS: u32 = 1000;

/// What follows the stored hands.
pub enum AfterReplay {
    /// Play goes on, and each new hand has this [`redealt`](crate::record::HandRecord::redealt).
    Play { redealt: u32 },
    /// Play ends.
    Stop,
    /// Play ends sooner, with the hand of this leg and number. The hook changes that hand's script first.
    StopAtHand(LegId, u64, Option<ScriptHook>),
}

/// A function that changes the script of one replayed hand.
pub type ScriptHook = Box<dyn FnOnce(&mut Script) + Send>;

/// Stands between a job's own format and the referee.
///
/// While there is stored play, it gives each hand its record as a [`Script`], and gives the format the stored
/// [`ExternalInput`]s at the steps in which they came. After that it records new inputs, for the next replay.
pub struct ReplayingFormat<'a> {
    format: Box<dyn Format + 'a>,
    stored: StoredPlay,
    after_replay: AfterReplay,
    /// For each player, whether it is sent the stored hands.
    is_asked: Vec<bool>,
    step: u64,
    /// The instructions of this type's own, which go out with the next step.
    own_instructions: Vec<Instruction>,
    /// The inputs that came during the replay. The format gets them after it.
    deferred: Vec<ExternalInput>,
    /// Only a live tournament has a clock.
    clock: Option<TournamentClock>,
    /// The table of the hand with which play ends.
    last_table: Option<usize>,
    hands_in_play: usize,
    idle_steps: u32,
}

/// How long a live tournament has gone on, over all invocations.
#[derive(Default)]
struct TournamentClock {
    /// The driver's time.
    now: Duration,
    /// The tournament's time when it was last recorded.
    recorded: Duration,
    /// The driver's time at that moment. It is `None` until play has gone on in this invocation.
    recorded_at: Option<Duration>,
}

impl<'a> ReplayingFormat<'a> {
    /// Starts the job's format. `is_asked` says of each bot, by its index in the settings, whether it is sent the
    /// stored hands.
    pub fn new(
        job: &Job<'a>,
        config: &JobConfig,
        mut stored: StoredPlay,
        is_asked: impl Fn(usize) -> bool,
        after_replay: AfterReplay,
    ) -> Self {
        let rules = job.settings.format.rules();
        let is_asked: Vec<bool> = job.match_plan.bots.iter().map(|&bot| is_asked(bot)).collect();
        let mut skipped_hands = 0;
        let mut own_instructions = Vec::new();
        if let AfterReplay::Play { .. } = after_replay {
            if rules.has_independent_hands() && !is_asked.contains(&true) {
                skipped_hands = stored.hands().map(|(_, hands)| hands).sum();
                stored.skip_all();
            }
            let forfeits = stored.inputs.iter().filter_map(|(_, input)| forfeit_in(input));
            own_instructions.extend(forfeits.map(|(player, forfeit)| Instruction::Exclude(player, forfeit)));
        }
        let mut format = rules.start(job, config.tables(), skipped_hands);
        if !job.is_live() {
            for player in 0..is_asked.len() as u32 {
                format.arrive(player);
            }
        }
        Self {
            format,
            stored,
            after_replay,
            is_asked,
            step: 0,
            own_instructions,
            deferred: Vec::new(),
            clock: job.is_live().then(TournamentClock::default),
            last_table: None,
            hands_in_play: 0,
            idle_steps: 0,
        }
    }

    /// Says that a player will not come, so that it gives up its seat in a ring game.
    pub fn mark_absent(&mut self, player: u32) {
        self.deferred.push(request_input(player, request::Kind::Leave(proto::Leave {})));
    }

    fn goes_on(&self) -> bool {
        matches!(self.after_replay, AfterReplay::Play { .. })
    }

    fn is_replaying(&self) -> bool {
        !self.stored.is_replayed() || !self.stored.inputs.is_empty() || !self.goes_on()
    }

    /// Gives the format an input.
    fn apply(&mut self, input: &ExternalInput) {
        match *input {
            ExternalInput::Arrived { player } => self.format.arrive(player),
            ExternalInput::Asked { player, ref request } => {
                let request = proto::Request::decode(&request[..]).ok().and_then(|request| request.kind);
                request.map(|request| self.format.request(player, request));
            }
            ExternalInput::Forfeited { .. } => {
                if let Some((player, forfeit)) = forfeit_in(input) {
                    self.format.forfeit(player, &forfeit);
                }
            }
            ExternalInput::Time { milliseconds } => {
                let recorded = Duration::from_millis(milliseconds);
                let now = self.clock.as_ref().map_or(Duration::ZERO, |clock| clock.now);
                self.clock = Some(TournamentClock { now, recorded, recorded_at: None });
                self.format.set_time(recorded);
            }
        }
    }

    /// Applies and records a new input, or defers it until the replay is over.
    fn take_input(&mut self, input: ExternalInput) {
        if self.is_replaying() {
            self.deferred.push(input);
        } else {
            self.apply(&input);
            self.own_instructions.push(Instruction::RecordInput(self.step, input));
        }
    }

    /// Takes one step of the format. A live tournament is told the time first, which is recorded where it matters.
    fn step_format(&mut self, instructions: &mut Vec<Instruction>) -> bool {
        let is_replaying = self.is_replaying();
        let Some(clock) = self.clock.as_mut().filter(|_| !is_replaying) else {
            return self.format.step(instructions);
        };
        let recorded_at = clock.recorded_at.get_or_insert(clock.now);
        let unrecorded = Duration::from_millis(clock.now.saturating_sub(*recorded_at).as_millis() as u64);
        self.format.set_time(clock.recorded + unrecorded);
        let has_more = self.format.step(instructions);

        // The time changes nothing but the level, so the steps between levels need no record of it.
        let is_new_level = |instruction: &Instruction| {
            matches!(instruction, Instruction::RecordRoomEvent(_, _, RoomEvent::Level { .. }))
        };
        if unrecorded >= RECORD_TIME_EVERY || instructions.iter().any(is_new_level) {
            clock.recorded += unrecorded;
            *recorded_at += unrecorded;
            let time = ExternalInput::Time { milliseconds: clock.recorded.as_millis() as u64 };
            self.own_instructions.push(Instruction::RecordInput(self.step, time));
        }
        has_more
    }

    /// Gives a stored hand its script. Returns `None` if the hand is not to be dealt.
    fn attach_script(&mut self, table: usize, hand: PlannedHand) -> anyhow::Result<Option<PlannedHand>> {
        let location = hand.location;
        let Some(record) = self.stored.next_hand(location.leg, location.index, self.is_asked.len())? else {
            let AfterReplay::Play { redealt } = self.after_replay else { return Ok(None) };
            return Ok(Some(PlannedHand { redealt, ..hand }));
        };
        let unasked = (0..).zip(&hand.players).filter(|&(_, &player)| !self.is_asked[player as usize]);
        let mut script = Script::new(record, unasked.fold(0, |seats, (seat, _): (u32, _)| seats | 1 << seat));
        if let AfterReplay::StopAtHand(leg, number, hook) = &mut self.after_replay
            && let Some(hook) = hook.take_if(|_| *leg == location.leg && *number == location.hand)
        {
            hook(&mut script);
            self.last_table = Some(table);
        }
        Ok(Some(PlannedHand { redealt: script.record.redealt, script: Some(script), ..hand }))
    }

    /// Returns one of the format's instructions as the referee is to have it, if at all.
    fn pass_on(&mut self, instruction: Instruction, was_replaying: bool) -> Option<Instruction> {
        match instruction {
            Instruction::Deal(table, hand) => match self.attach_script(table, hand).transpose()? {
                Ok(hand) => {
                    self.hands_in_play += 1;
                    Some(Instruction::Deal(table, hand))
                }
                Err(error) => Some(Instruction::Fail(PlayError::UnreadableRecord(error))),
            },
            Instruction::RecordRoomEvent(leg, ..) if self.stored.take_room_event(leg) => None,
            Instruction::Refuse(..) if was_replaying => None,
            Instruction::Consult { player, .. } if self.is_replaying() && !self.is_asked[player as usize] => {
                None
            }
            instruction => Some(instruction),
        }
    }
}

fn request_input(player: u32, request: request::Kind) -> ExternalInput {
    ExternalInput::Asked { player, request: proto::Request { kind: Some(request) }.encode_to_vec() }
}

fn forfeit_in(input: &ExternalInput) -> Option<(u32, Forfeit)> {
    let ExternalInput::Forfeited { player, code, ref detail, hand } = *input else { return None };
    Some((
        player,
        Forfeit { code: FaultCode::try_from(code).unwrap_or_default(), detail: detail.clone(), hand },
    ))
}

impl Format for ReplayingFormat<'_> {
    fn step(&mut self, instructions: &mut Vec<Instruction>) -> bool {
        let was_replaying = self.is_replaying();
        while let Some((_, input)) = self.stored.inputs.pop_front_if(|(step, _)| *step <= self.step) {
            self.apply(&input);
        }
        if !self.is_replaying() {
            for input in std::mem::take(&mut self.deferred) {
                self.take_input(input);
            }
        }
        let has_more = self.step_format(instructions);
        self.step += 1;

        // The two lists change places, so that neither is allocated again.
        let mut passed = std::mem::take(&mut self.own_instructions);
        passed.extend(
            instructions.drain(..).filter_map(|instruction| self.pass_on(instruction, was_replaying)),
        );
        self.own_instructions = std::mem::replace(instructions, passed);

        self.idle_steps = if self.hands_in_play == 0 { self.idle_steps + 1 } else { 0 };
        let is_stuck = !self.goes_on() && self.idle_steps > MAX_IDLE_STEPS;
        if !self.stored.is_replayed() && (!has_more || is_stuck) {
            instructions.push(Instruction::Fail(PlayError::UnreplayedRecords));
        }
        has_more && (self.goes_on() || !self.stored.is_replayed())
    }

    fn end_hand(&mut self, table: usize, players: &[u32], hand: &Hand) {
        self.hands_in_play -= 1;
        if self.last_table.take_if(|last| *last == table).is_some() {
            self.own_instructions.push(Instruction::Halt);
        }
        self.format.end_hand(table, players, hand);
    }

    fn request(&mut self, player: u32, request: request::Kind) -> Result<(), Fault> {
        // During the replay, the stored inputs say what was asked for.
        if !self.is_replaying() {
            self.format.request(player, request)?;
            self.own_instructions.push(Instruction::RecordInput(self.step, request_input(player, request)));
        }
        Ok(())
    }

    fn arrive(&mut self, player: u32) {
        if self.clock.is_some() {
            self.take_input(ExternalInput::Arrived { player });
        }
    }

    fn forfeit(&mut self, player: u32, forfeit: &Forfeit) {
        let Forfeit { code, detail, hand } = forfeit.clone();
        self.take_input(ExternalInput::Forfeited { player, code: code.into(), detail, hand });
    }

    fn set_time(&mut self, now: Duration) {
        if let Some(clock) = &mut self.clock {
            clock.now = now;
        }
    }

    fn stop_dealing(&mut self) {
        self.format.stop_dealing();
    }
}
