//! A hand that is replayed. It goes on as recorded whatever its bots answer now, and their answers are compared.

use felt_arena_engine::{Action, Seat};

use super::{
    ComparedChoice, Forfeit, HandLocation,
    mix_comparison::{compare, is_same_action},
};
use crate::record::{Decision, Fault, HandRecord, MixAt, MixChoice, ProcessExit};

/// The record that a replayed hand must follow, and what to do with its bots' answers.
#[derive(Clone)]
pub struct Script {
    pub record: HandRecord,
    /// Whether the record is that of a [`SavedHand`](crate::record::SavedHand). Play then goes on where it ends.
    pub is_saved: bool,
    /// A bit for each seat whose bot is sent none of the record's turns.
    pub unasked: u32,
    /// A bit for each seat whose bot is not told the result either.
    pub untold: u32,
    /// Whether the answers that agree with the record are kept too.
    pub is_watched: bool,
    /// The seat whose first answer that changes play is played, after which the hand leaves its record.
    pub plays_on: Option<Seat>,
    /// The event of the decision that is a breakpoint. That turn is sent in a step of its own, and play ends with it.
    pub stop_at: Option<usize>,
}

impl Script {
    /// Returns the script of a stored hand, of which the seats with a bit in `unasked` are sent nothing.
    pub fn new(record: HandRecord, unasked: u32) -> Box<Self> {
        Box::new(Self {
            record,
            is_saved: false,
            unasked,
            untold: unasked,
            is_watched: false,
            plays_on: None,
            stop_at: None,
        })
    }

    /// Returns the seat's next decision after this many events, and the fault for which it was the default action.
    pub(super) fn next_decision(&self, events: usize, seat: Seat) -> Option<(Decision, Option<&Fault>)> {
        let (event, (_, action)) = (events..)
            .zip(self.record.events.get(events..)?)
            .find_map(|(at, event)| Some((at, event.action().filter(|&(actor, _)| actor == seat)?)))?;
        let faults = self.record.faults.iter().filter(|found| found.event == events && found.seat == seat);
        Some((
            Decision { event, seat, action },
            faults.map(|found| &found.fault).find(|fault| fault.costs_the_turn()),
        ))
    }

    /// Sets the probabilities of a recorded decision beside those of a new answer, which plays `action` and may have
    /// been a mixed strategy. The list is empty if neither was one.
    pub(super) fn compare_mixes(
        &self,
        recorded: Decision,
        action: Action,
        mix: Option<&MixAt>,
    ) -> Vec<ComparedChoice> {
        let recorded_mix = self.record.mix_at(recorded.event);
        if recorded_mix.is_none() && mix.is_none() {
            return Vec::new();
        }
        let choices = |mix: Option<&MixAt>, action| match mix {
            Some(mix) => mix.choices.clone(),
            None => vec![MixChoice { action, probability: 1.0 }],
        };
        compare(&choices(recorded_mix, recorded.action), &choices(mix, action))
    }
}

/// A recorded turn, with what a bot answers to it now.
#[derive(Clone)]
pub struct ReplayedTurn {
    pub location: HandLocation,
    pub player: u32,
    /// Which of the hand's decisions this is, from 1.
    pub number: usize,
    pub recorded: Decision,
    /// The answer, which is `None` once the bot has forfeited. Of a mixed strategy it is the action that is picked.
    pub answer: Option<Result<Action, Fault>>,
    /// The probabilities as recorded and as answered. It is empty unless the answer is legal and either is mixed.
    pub mix: Vec<ComparedChoice>,
    pub note: String,
    pub agrees: bool,
}

impl ReplayedTurn {
    /// Returns whether the answer would change the hand. A mixed strategy can differ and still pick the recorded
    /// action.
    pub fn changes_play(&self) -> bool {
        match self.answer {
            Some(Ok(action)) => !self.agrees && !is_same_action(action, self.recorded.action),
            Some(Err(_)) => !self.agrees,
            None => false,
        }
    }
}

/// Returns whether an answer is the recorded one. Mixed strategies are compared by their probabilities, since the pick
/// is the referee's. A fault that is made again is no difference.
pub(super) fn agrees(
    answer: &Result<Action, Fault>,
    mix: &[ComparedChoice],
    recorded: Action,
    fault: Option<&Fault>,
) -> bool {
    match answer {
        Ok(action) if mix.is_empty() => is_same_action(*action, recorded),
        Ok(_) => !mix.iter().any(ComparedChoice::differs),
        Err(now) => fault.is_some_and(|then| then.code == now.code),
    }
}

/// What became of a bot that was sent a replay.
#[derive(Default)]
pub struct StandInOutcome {
    pub forfeit: Option<Forfeit>,
    /// How the bot's last process ended, if it had one.
    pub exit: Option<ProcessExit>,
}

/// How the answers in replayed hands compare with the record.
#[derive(Default)]
pub struct ReplayDiff {
    /// How many differences to keep.
    limit: usize,
    /// The number of hands that followed their record to its end.
    pub hands: u64,
    /// The number of turns that a bot answered.
    pub decisions: u64,
    /// The number of those answers that differ from the record.
    pub differing: u64,
    differences: Vec<ReplayedTurn>,
    /// Every turn of the watched hands.
    pub watched: Vec<ReplayedTurn>,
    /// The hand that was played on, as it ended.
    pub played_on: Option<HandRecord>,
}

impl ReplayDiff {
    /// Returns a diff that keeps the first `limit` differences.
    pub fn keeping(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    pub(super) fn add(&mut self, turn: ReplayedTurn, is_watched: bool) {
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

    /// Returns the first differences, in the order of matches and hands, and drops the rest.
    pub fn differences(&mut self) -> &[ReplayedTurn] {
        self.differences
            .sort_by_key(|turn| (turn.location.leg.match_number, turn.location.hand, turn.number));
        self.differences.truncate(self.limit);
        &self.differences
    }
}
