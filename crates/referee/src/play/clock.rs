//! One bot's clock, as `Clock` in the proto describes it. Time is passed in, so tests need not wait.

use std::time::Duration;

use felt_arena_proto::v1 as proto;

use crate::settings::ClockSettings;

/// A bot is taken to be slow for this many batches, which is enough to have seen every street.
const WARM_UP_BATCHES: u32 = 16;
/// After that it is slow if it has ever used more than one part in this many of a decision's time.
const SLOW_SHARE: u32 = 20;

/// A bot's decision time and time bank. Each answer adds one decision's time, and any more comes from the bank.
pub(super) struct Clock {
    decision: Option<Duration>,
    bank: Duration,
    max_batch: u32,
    /// The moment up to which the time of the bot's answers so far has covered its thinking.
    covered_until: Duration,
    /// What was left of this leg's time budget when the clock was last stopped.
    budget: Option<Duration>,
    /// The moment at which the clock was last started, moved on by any free time since.
    started: Duration,
    batches: u32,
    was_slow: bool,
}

impl Clock {
    /// Returns the clock of a bot that has asked for batches of up to `max_batch` turns.
    pub fn new(settings: ClockSettings, max_batch: u32) -> Self {
        let bank = if settings.decision_time.is_some() { settings.time_bank } else { Duration::ZERO };
        let max_batch = max_batch.clamp(1, settings.max_batch);
        Self {
            decision: settings.decision_time,
            bank,
            max_batch,
            covered_until: Duration::ZERO,
            budget: settings.time_budget,
            started: Duration::ZERO,
            batches: 0,
            was_slow: false,
        }
    }

    pub fn to_message(&self) -> proto::Clock {
        let decision_ms = self.decision.unwrap_or_default().as_millis() as u64;
        proto::Clock { decision_ms, time_bank_ms: self.bank_ms(), max_batch: self.max_batch }
    }

    pub fn bank_ms(&self) -> u64 {
        self.bank.as_millis() as u64
    }

    pub fn start(&mut self, now: Duration) {
        self.covered_until = now;
        self.started = now;
        self.batches = self.batches.saturating_add(1);
    }

    /// Returns whether having to share a core might cost the bot its time.
    pub fn may_run_short(&self) -> bool {
        self.decision.is_some() && (self.was_slow || self.batches < WARM_UP_BATCHES)
    }

    /// Returns how many of the open turns the bot may be thinking about.
    pub fn turns_in_progress(&self, open: usize) -> usize {
        open.clamp(1, self.max_batch as usize)
    }

    /// Returns the longest that the bot may go without an answer.
    pub fn allowance(&self, open: usize) -> Option<Duration> {
        Some(self.decision? * self.turns_in_progress(open) as u32 + self.bank)
    }

    pub fn deadline(&self, open: usize) -> Option<Duration> {
        let for_turns = self.allowance(open).map(|allowance| self.covered_until + allowance);
        for_turns.into_iter().chain(self.end_of_budget()).min()
    }

    /// Returns the moment at which the time budget ends, if the running clock is not stopped before.
    pub fn end_of_budget(&self) -> Option<Duration> {
        Some(self.started + self.budget?)
    }

    pub fn is_budget_spent(&self) -> bool {
        self.budget == Some(Duration::ZERO)
    }

    /// Leaves uncharged the time for which the bot's seat was held.
    pub fn add_free_time(&mut self, away: Duration) {
        self.covered_until += away;
        self.started += away;
    }

    /// Credits the bot with the time for this many answers.
    pub fn earn(&mut self, answers: usize, now: Duration) {
        let earned = self.decision.unwrap_or_default() * answers as u32;
        self.was_slow |= now > self.covered_until + earned / SLOW_SHARE;
        self.covered_until = now.min(self.covered_until + earned);
    }

    /// Ends a batch. The time that the answers did not cover is taken from the bank.
    pub fn stop(&mut self, now: Duration) {
        self.bank = self.bank.saturating_sub(now.saturating_sub(self.covered_until));
        self.budget = self.budget.map(|left| left.saturating_sub(now.saturating_sub(self.started)));
    }

    /// Takes the bot to be slow again, since a new process has to warm up.
    pub fn warm_up_again(&mut self) {
        self.batches = 0;
    }

    /// Empties the bank once the deadline has passed, and returns what to tell the bot.
    pub fn run_out(&mut self, now: Duration) -> String {
        self.bank = Duration::ZERO;
        self.covered_until = now;
        let decision = humantime::format_duration(self.decision.unwrap_or_default());
        format!("no reply within the decision time of {decision} and what was left of the time bank")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn started(max_batch: u32) -> Clock {
        let mut clock = Clock::new(
            ClockSettings {
                decision_time: Some(ms(100)),
                time_bank: ms(1000),
                max_batch: 8,
                time_budget: None,
            },
            max_batch,
        );
        clock.start(ms(0));
        clock
    }

    #[test]
    fn a_slow_decision_draws_on_the_bank_and_a_quick_one_does_not_refill_it() {
        let mut clock = started(0);
        for (start, end, bank) in [(0, 400, 700), (1000, 1001, 700)] {
            clock.start(ms(start));
            clock.earn(1, ms(end));
            clock.stop(ms(end));
            assert_eq!(clock.bank_ms(), bank);
        }
    }

    #[test]
    fn a_bot_is_spared_crowding_until_it_has_proved_quick_and_again_once_it_is_slow() {
        let mut clock = started(0);
        let mut take = |time| {
            clock.start(ms(0));
            clock.earn(10, ms(time));
            clock.may_run_short()
        };
        assert!((2..WARM_UP_BATCHES).all(|_| take(50)));
        assert_eq!([50, 51, 0].map(take), [false, true, true]);
    }

    #[test]
    fn the_time_budget_ends_a_batch_that_the_decision_time_would_allow() {
        let mut clock =
            Clock::new(ClockSettings { time_budget: Some(ms(1500)), ..ClockSettings::DEFAULT }, 1);
        clock.start(ms(0));
        clock.stop(ms(1000));
        clock.start(ms(5000));
        assert_eq!(clock.deadline(1), Some(ms(5500)));
        assert!(!clock.is_budget_spent());
        clock.stop(ms(5500));
        assert!(clock.is_budget_spent());
    }

    #[test]
    fn quick_answers_save_up_no_time_for_a_hang() {
        let mut clock = started(0);
        clock.earn(499, ms(5));
        assert_eq!(clock.deadline(1), Some(ms(5 + 100 + 1000)));
    }

    #[test]
    fn each_answer_earns_the_next_its_time() {
        let mut clock = started(0);
        for answered in 1..=500 {
            assert!(clock.deadline(501 - answered).unwrap() > ms(90 * answered as u64));
            clock.earn(1, ms(90 * answered as u64));
        }
        clock.stop(ms(90 * 500));
        assert_eq!(clock.bank_ms(), 1000);
    }

    #[test]
    fn thinking_about_many_turns_gets_their_time_up_to_the_hosts_cap() {
        let clock = started(1000);
        assert_eq!([500, 3].map(|open| clock.deadline(open)), [Some(ms(1800)), Some(ms(1300))]);
    }

    #[test]
    fn a_large_max_batch_buys_no_time_for_answering_one_by_one() {
        let mut clock = started(8);
        clock.earn(1, ms(800));
        assert_eq!(clock.deadline(500), Some(ms(100 + 800 + 1000)));
    }
}
