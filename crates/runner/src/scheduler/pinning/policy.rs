//! Decides when a job is pinned, from how long its exchanges take.

use std::{mem, time::Duration};

/// Exchanges are timed in samples of this many.
const SAMPLE_EXCHANGES: u32 = 128;
/// If a sample takes longer than this, waking a core is a small part of it.
const SLOWEST_SAMPLE: Duration = Duration::from_millis(SAMPLE_EXCHANGES as u64);
/// A bot that takes this long has thought, and not merely paused.
const THINKING_TIME: Duration = Duration::from_millis(20);
/// Pinning has paid if it lasts for this many samples.
const SAMPLES_THAT_PAY: u32 = 2;
/// Trials come at least this often, since a bot's just-in-time compiler spoils the early ones.
const MAX_WAIT_AFTER_TRIAL: u32 = 32;

#[derive(Debug, PartialEq)]
pub(super) enum Decision {
    Pin,
    Unpin,
    Stay,
}

/// A `Policy` tries pinning after enough quick exchanges, keeps it while it is faster, and tries less and less often
/// if it is not.
pub(super) struct Policy {
    sample: Sample,
    trial: Option<Trial>,
    /// These samples are still to pass before the next trial.
    samples_to_wait: u32,
    /// This many are waited for after a trial. It doubles with each that does not pay.
    wait_after_trial: u32,
    /// This many are waited for after a bot has thought. It grows whenever one begins to think while it is pinned, so
    /// a bot that thinks regularly is soon left alone.
    wait_after_thinking: u32,
}

#[derive(Default)]
struct Sample {
    exchanges: u32,
    time: Duration,
}

/// A `Trial` lasts for as long as the job is pinned.
struct Trial {
    unpinned_sample_time: Duration,
    samples: u32,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            sample: Sample::default(),
            trial: None,
            samples_to_wait: 4,
            wait_after_trial: 1,
            wait_after_thinking: 4,
        }
    }
}

impl Policy {
    /// Takes the time of an exchange, and whether the job is still pinned at its end.
    pub fn after_exchange(&mut self, time: Duration, is_pinned: bool) -> Decision {
        if time >= THINKING_TIME {
            return self.after_thinking();
        }
        if self.trial.is_some() && !is_pinned {
            return self.end_trial();
        }
        self.sample.exchanges += 1;
        self.sample.time += time;
        if self.sample.exchanges < SAMPLE_EXCHANGES {
            return Decision::Stay;
        }
        let sample_time = mem::take(&mut self.sample).time;
        self.after_sample(sample_time)
    }

    fn after_thinking(&mut self) -> Decision {
        if self.trial.take().is_some() {
            self.wait_after_thinking = self.wait_after_thinking.saturating_mul(4);
        }
        self.samples_to_wait = self.samples_to_wait.max(self.wait_after_thinking);
        self.sample = Sample::default();
        Decision::Unpin
    }

    fn after_sample(&mut self, time: Duration) -> Decision {
        if let Some(trial) = &mut self.trial {
            if time > trial.unpinned_sample_time {
                return self.end_trial();
            }
            trial.samples = trial.samples.saturating_add(1);
            return Decision::Stay;
        }
        self.samples_to_wait = self.samples_to_wait.saturating_sub(1);
        if self.samples_to_wait > 0 || time > SLOWEST_SAMPLE {
            return Decision::Stay;
        }
        self.trial = Some(Trial { unpinned_sample_time: time, samples: 0 });
        Decision::Pin
    }

    fn end_trial(&mut self) -> Decision {
        let has_paid = self.trial.take().is_some_and(|trial| trial.samples >= SAMPLES_THAT_PAY);
        self.wait_after_trial =
            if has_paid { 1 } else { MAX_WAIT_AFTER_TRIAL.min(2 * self.wait_after_trial) };
        self.samples_to_wait = self.wait_after_trial;
        self.sample = Sample::default();
        Decision::Unpin
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXCHANGES: u32 = 200_000;

    /// Returns the numbers of the exchanges that begin pinned. `micros` gives the time of each.
    fn pinned_exchanges(micros: impl Fn(u32, bool) -> u64) -> Vec<u32> {
        let mut policy = Policy::default();
        let mut is_pinned = false;
        let mut pinned = Vec::new();
        for number in 1..=EXCHANGES {
            pinned.extend(is_pinned.then_some(number));
            let time = Duration::from_micros(micros(number, is_pinned));
            is_pinned &= time < Duration::from_millis(2);
            match policy.after_exchange(time, is_pinned) {
                Decision::Pin => is_pinned = true,
                Decision::Unpin => is_pinned = false,
                Decision::Stay => {}
            }
        }
        pinned
    }

    fn share(pinned: &[u32]) -> f64 {
        pinned.len() as f64 / f64::from(EXCHANGES)
    }

    #[test]
    fn quick_bots_stay_pinned_through_short_pauses() {
        let pinned = pinned_exchanges(|number, is_pinned| match (number % 5_000, is_pinned) {
            (0, _) => 3_000,
            (_, true) => 30,
            (_, false) => 90,
        });
        assert!(share(&pinned) > 0.95, "{}", share(&pinned));
    }

    #[test]
    fn bots_that_are_slower_on_one_core_are_seldom_tried_there() {
        let pinned = pinned_exchanges(|_, is_pinned| if is_pinned { 500 } else { 300 });
        assert!(share(&pinned) < 0.04, "{}", share(&pinned));
    }

    #[test]
    fn bots_that_think_often_are_never_pinned() {
        assert_eq!(pinned_exchanges(|_, _| 1_500), [0; 0]);
        assert_eq!(pinned_exchanges(|number, _| if number % 400 == 0 { 50_000 } else { 90 }), [0; 0]);
    }

    #[test]
    fn a_bot_that_thinks_seldom_is_soon_left_alone() {
        let thinks = |number: u32| number.is_multiple_of(5_000);
        let pinned = pinned_exchanges(|number, _| if thinks(number) { 50_000 } else { 90 });
        assert_eq!(pinned.into_iter().filter(|&number| thinks(number)).count(), 2);
    }
}
