//! Takes a format through what is stored of its play. Resuming, the debugger and the audit all use this.

use std::{collections::BTreeMap, time::Duration};

use felt_arena_engine::Hand;
use felt_arena_proto::v1::{self as proto, request};
use prost::Message;

use super::Job;
use crate::{
    plan::LegId,
    play::{Forfeit, Format, GivenUpSeat, Instruction, JobConfig, PlannedHand, PlayError, Script},
    record::{ExternalInput, Fault, HandRecord, RoomEvent, StoredPlay},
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
    /// Play ends, and fails if the job is marked as whole and its format has more to come. The stored room events are
    /// recorded again, so that they can be compared.
    Audit,
    /// Play ends sooner, with the hand of this leg and number. The hook changes that hand's script first.
    StopAtHand(LegId, u64, Option<ScriptHook>),
}

/// What a bot is sent of the stored hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resent {
    Nothing,
    /// The bot is told how each hand ended, and is asked nothing.
    Results,
    /// The bot is sent all that it was sent when the hands were played, and answers its turns again.
    Everything,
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
    /// For each player, what it is sent of the stored hands.
    resent: Vec<Resent>,
    /// The players who gave a hand up, each with the event from which it did. The key is the match and the hand.
    given_up: BTreeMap<(u32, u64), Vec<(u32, usize)>>,
    /// Whether the stored play must lead to the format's own end.
    must_reach_the_end: bool,
    /// Whether the stored hands were passed over, so that no new input has to wait for them.
    has_skipped: bool,
    step: u64,
    /// The instructions that this wrapper adds to the format's. They go out with the next step.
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
    /// Starts the job's format. `resent` says of each bot, by its index in the settings, what it is sent of the
    /// stored hands.
    pub fn new(
        job: &Job<'a>,
        config: &JobConfig,
        mut stored: StoredPlay,
        resent: impl Fn(usize) -> Resent,
        after_replay: AfterReplay,
    ) -> Self {
        let rules = job.settings.format.rules();
        let resent: Vec<Resent> = job.match_plan.bots.iter().map(|&bot| resent(bot)).collect();
        let mut skipped_hands = 0;
        let mut own_instructions = Vec::new();
        if let AfterReplay::Play { .. } = after_replay {
            if rules.has_independent_hands() && resent.iter().all(|&resent| resent == Resent::Nothing) {
                skipped_hands = stored.hands().map(|(_, hands)| hands).sum();
                stored.skip_all();
            }
            let forfeits = stored.inputs.iter().filter_map(|(_, input)| Forfeit::of_input(input));
            own_instructions.extend(forfeits.map(|(player, forfeit)| Instruction::Exclude(player, forfeit)));
        }
        let mut given_up: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for restart in &stored.restarts {
            let player = restart.crash.player as u32;
            own_instructions.push(Instruction::CountRestart(player));
            for hand in &restart.given_up {
                given_up.entry((hand.match_number, hand.hand)).or_default().push((player, hand.from_event));
            }
        }
        // A host may cut a ladder's leg short.
        let must_reach_the_end =
            matches!(after_replay, AfterReplay::Audit) && stored.is_whole && !rules.has_independent_hands();
        let mut format = rules.start(job, config.tables(), skipped_hands);
        if !job.is_live() {
            for player in 0..resent.len() as u32 {
                format.arrive(player);
            }
        }
        Self {
            format,
            stored,
            after_replay,
            resent,
            given_up,
            must_reach_the_end,
            has_skipped: skipped_hands > 0,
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
                if let Some((player, forfeit)) = Forfeit::of_input(input) {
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
        if self.is_replaying() && !self.has_skipped {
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
    fn attach_script(&mut self, table: usize, mut hand: PlannedHand) -> anyhow::Result<Option<PlannedHand>> {
        let location = hand.location;
        for (player, from_event) in
            self.given_up.remove(&(location.leg.match_number, location.hand)).unwrap_or_default()
        {
            let seat = hand.players.iter().position(|&seated| seated == player);
            hand.given_up.extend(seat.map(|seat| GivenUpSeat { seat, from_event }));
        }
        let Some(record) = self.stored.next_hand(location.leg, location.index, self.resent.len())? else {
            let AfterReplay::Play { redealt } = self.after_replay else { return Ok(None) };
            hand.redealt = redealt;
            hand.script = self.saved_script(&hand)?;
            return Ok(Some(hand));
        };
        let mut script = self.script(record, &hand.players);
        if let AfterReplay::StopAtHand(leg, number, hook) = &mut self.after_replay
            && let Some(hook) = hook.take_if(|_| *leg == location.leg && *number == location.hand)
        {
            hook(&mut script);
            self.last_table = Some(table);
        }
        Ok(Some(PlannedHand { redealt: script.record.redealt, script: Some(script), ..hand }))
    }

    /// Returns the script with the answers that are saved of a new hand. A hand that is now dealt differently, as after
    /// a live tournament's new level, has no use for them.
    fn saved_script(&mut self, hand: &PlannedHand) -> anyhow::Result<Option<Box<Script>>> {
        let Some(saved) = self.stored.take_saved_hand(hand.location.leg, hand.location.index) else {
            return Ok(None);
        };
        let record = saved.read(self.resent.len())?;
        if record.redealt != hand.redealt || record.players != hand.players || record.setup != hand.setup {
            return Ok(None);
        }
        let mut script = self.script(record, &hand.players);
        script.is_saved = true;
        Ok(Some(script))
    }

    fn script(&self, record: HandRecord, players: &[u32]) -> Box<Script> {
        let mut script = Script::new(record, 0);
        for (seat, &player) in players.iter().enumerate() {
            let resent = self.resent[player as usize];
            script.unasked |= u32::from(resent != Resent::Everything) << seat;
            script.untold |= u32::from(resent == Resent::Nothing) << seat;
        }
        script
    }

    /// Asks for the stored restarts of this step, for the bots that would otherwise remember more than they did.
    fn replay_restarts(&mut self) {
        while let Some(restart) = self.stored.restarts.pop_front_if(|restart| restart.step <= self.step) {
            let player = restart.crash.player;
            if self.resent[player] != Resent::Nothing {
                self.own_instructions.push(Instruction::ReplayRestart(player as u32));
            }
        }
    }

    /// Returns one of the format's instructions as the referee is to have it, if at all.
    fn pass_on(&mut self, instruction: Instruction, was_replaying: bool) -> Option<Instruction> {
        match instruction {
            Instruction::Deal(table, hand) => match self.attach_script(table, hand) {
                Ok(Some(hand)) => {
                    self.hands_in_play += 1;
                    Some(Instruction::Deal(table, hand))
                }
                Ok(None) => self.must_reach_the_end.then_some(Instruction::Fail(PlayError::MissingRecords)),
                Err(error) => Some(Instruction::Fail(PlayError::UnreadableRecord(error))),
            },
            Instruction::RecordRoomEvent(leg, ..) if self.stored.take_room_event(leg) => {
                matches!(self.after_replay, AfterReplay::Audit).then_some(instruction)
            }
            Instruction::Refuse(..) if was_replaying => None,
            Instruction::Consult { player, .. }
                if self.is_replaying() && self.resent[player as usize] != Resent::Everything =>
            {
                None
            }
            instruction => Some(instruction),
        }
    }
}

fn request_input(player: u32, request: request::Kind) -> ExternalInput {
    ExternalInput::Asked { player, request: proto::Request { kind: Some(request) }.encode_to_vec() }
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
        self.replay_restarts();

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
        if self.must_reach_the_end && is_stuck {
            instructions.push(Instruction::Fail(PlayError::MissingRecords));
        }
        has_more && (self.goes_on() || self.must_reach_the_end || !self.stored.is_replayed())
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
