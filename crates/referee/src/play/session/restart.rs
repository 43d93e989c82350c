//! A session that outlasts its bot's process.

use felt_arena_proto::v1::{self as proto, FaultCode, Hello, play_response};
use felt_arena_text::counted;

use super::{Forfeit, Session, SessionState};
use crate::play::batch::BatchQueue;

/// How often a bot may be started again in its job, and whether that is to happen now.
pub(super) struct Restarts {
    limit: u32,
    used: u32,
    is_due: bool,
}

impl Restarts {
    pub fn new(limit: u32) -> Self {
        Self { limit, used: 0, is_due: false }
    }
}

impl Session {
    /// Takes the bot out of play, and asks for a restart if it may have one.
    pub(super) fn crash(&mut self, mut forfeit: Forfeit) {
        let Restarts { limit, used, .. } = self.restarts;
        // A bot that floods the referee is alive and does so by choice, and a new process would get no new time budget.
        let is_crash = forfeit.code != FaultCode::Flooding && !self.clock.is_budget_spent();
        self.restarts.is_due = is_crash && used < limit;
        if self.restarts.is_due {
            let sentence = format!("this bot is stopped, and will be started again: {}", forfeit.detail);
            self.state = SessionState::Aborted(Some(sentence));
            self.forfeit = Some(forfeit);
            return;
        }
        if is_crash && limit > 0 {
            forfeit.detail += &format!(", and it had had its {}", counted(limit.into(), "restart"));
        }
        self.exclude(forfeit);
    }

    pub(in crate::play) fn count_restart(&mut self) {
        self.restarts.used = self.restarts.used.saturating_add(1);
    }

    /// Asks for a restart that only repeats a stored one.
    pub(in crate::play) fn replay_restart(&mut self) {
        self.restarts.is_due = self.forfeit.is_none();
    }

    /// Returns whether a restart has been asked for since the last call.
    pub(in crate::play) fn take_due_restart(&mut self) -> bool {
        std::mem::take(&mut self.restarts.is_due)
    }

    /// Returns the tables at which the bot gave an answer of its own in this step.
    pub(in crate::play) fn answered_tables(&self) -> impl Iterator<Item = usize> {
        let answered = self.turns[self.outcomes_taken..].iter().filter(|turn| turn.answer.is_the_bots_own());
        answered.map(|turn| turn.table)
    }

    /// Goes on with a new process, and returns the crash of the old one, if it had one.
    ///
    /// The time bank, the timeouts and the spare messages stay as they are, so that a crash refills nothing.
    pub(in crate::play) fn restart(&mut self, hello: &Hello) -> Option<Forfeit> {
        self.state = SessionState::Playing;
        self.skips_results = hello.skip_results;
        self.batches = BatchQueue::default();
        self.awaited = None;
        self.turn_ids.timed_out.clear();
        self.timeouts_in_a_row = 0;
        self.first_unanswered = None;
        self.clock.warm_up_again();
        let clock = Some(self.clock.to_message());
        let start = proto::MatchStart { resumed: true, clock, ..self.match_start.clone() };
        self.outbox = [play_response::Message::MatchStart(start).into()].into();
        self.forfeit.take().inspect(|_| self.count_restart())
    }

    /// Lets the bot's crash stand as a forfeit, and adds why it was not started again.
    pub(in crate::play) fn fail_restart(&mut self, cause: &str) {
        if let Some(forfeit) = &mut self.forfeit {
            forfeit.detail += &format!(", and it could not be started again: {cause}");
        }
    }
}
