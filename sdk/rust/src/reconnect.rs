//! Decides when to reconnect to a host that has promised to hold a lost bot's seat.

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use crate::error::RunError;

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// The shortest time for which a bot keeps trying. After the grace period it has forfeited one match, but may still
/// be in time for the next.
const MIN_RETRY_TIME: Duration = Duration::from_secs(600);

/// A `Reconnect` spaces the attempts to reconnect by random pauses that grow longer.
#[derive(Default)]
pub(crate) struct Reconnect {
    /// The time at which the latest `Welcome` came, and its grace period.
    welcome: Option<(Instant, Duration)>,
    lost_at: Option<Instant>,
    ceiling: Duration,
}

impl Reconnect {
    pub fn welcome(&mut self, grace_ms: u64) {
        self.welcome = Some((Instant::now(), Duration::from_millis(grace_ms)));
        self.lost_at = None;
    }

    /// Returns how long to wait before the next try, or the error if there is to be none.
    pub fn pause_after(&mut self, error: RunError) -> Result<Duration, RunError> {
        let is_temporary = match error {
            RunError::Lost(_) | RunError::Unreachable { .. } | RunError::Untrusted { .. } => true,
            // A host that all its bots come back to at once may turn some away.
            RunError::Busy(_) => self.lost_at.is_some(),
            _ => false,
        };
        let Some((welcomed_at, grace)) = self.welcome.filter(|_| is_temporary) else { return Err(error) };
        let lost_at = *self.lost_at.get_or_insert_with(|| {
            let _ = writeln!(io::stderr(), "{error}; trying to come back");
            // The pauses start short again only if the last stream lasted, to spare a failing host.
            if welcomed_at.elapsed() > LONGEST_PAUSE {
                self.ceiling = Duration::ZERO;
            }
            Instant::now()
        });
        if lost_at.elapsed() > grace.max(MIN_RETRY_TIME) {
            return Err(error);
        }
        self.ceiling = (2 * self.ceiling.max(SHORTEST_PAUSE)).min(LONGEST_PAUSE);
        Ok(rand::random_range(SHORTEST_PAUSE..=self.ceiling))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_within_their_bounds_until_the_retry_time_ends() {
        let mut reconnect = Reconnect::default();
        let lost = || RunError::Lost("gone".to_owned());
        assert!(reconnect.pause_after(lost()).is_err());
        reconnect.welcome(0);
        let pauses: Vec<_> = (0..200).map(|_| reconnect.pause_after(lost()).unwrap()).collect();
        assert!(pauses.iter().all(|pause| (SHORTEST_PAUSE..=LONGEST_PAUSE).contains(pause)));
        assert!(pauses[0] <= 2 * SHORTEST_PAUSE && pauses.iter().any(|&pause| pause > LONGEST_PAUSE / 2));

        for (grace_ms, tries_again) in [(0, false), (u64::MAX, true)] {
            reconnect.welcome(grace_ms);
            reconnect.lost_at = Some(Instant::now() - MIN_RETRY_TIME - LONGEST_PAUSE);
            assert_eq!(reconnect.pause_after(lost()).is_ok(), tries_again);
        }
    }
}
