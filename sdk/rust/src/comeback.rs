//! When to try a host again, once it has said that it holds a lost bot's seat.

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use crate::error::Error;

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// Past its grace a bot has forfeited one match, but may still be in time for the next.
const LEAST_PATIENCE: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(crate) struct Comeback {
    /// The latest Welcome: when it came, and its grace.
    welcome: Option<(Instant, Duration)>,
    lost_at: Option<Instant>,
    ceiling: Duration,
}

impl Comeback {
    pub fn welcome(&mut self, grace_ms: u64) {
        (self.welcome, self.lost_at) = (Some((Instant::now(), Duration::from_millis(grace_ms))), None);
    }

    /// How long to wait before the next try, or the error if there is to be none.
    pub fn pause_after(&mut self, error: Error) -> Result<Duration, Error> {
        let may_pass = match error {
            Error::Lost(_) | Error::Unreachable { .. } | Error::Untrusted { .. } => true,
            // A host that all its bots come back to at once may turn some away.
            Error::Busy(_) => self.lost_at.is_some(),
            _ => false,
        };
        let Some((welcomed_at, grace)) = self.welcome.filter(|_| may_pass) else { return Err(error) };
        let lost_at = *self.lost_at.get_or_insert_with(|| {
            let _ = writeln!(io::stderr(), "{error}; trying to come back");
            // A host that drops the bot as soon as it has welcomed it earns no faster tries.
            if welcomed_at.elapsed() > LONGEST_PAUSE {
                self.ceiling = Duration::ZERO;
            }
            Instant::now()
        });
        if lost_at.elapsed() > grace.max(LEAST_PATIENCE) {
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
    fn pauses_grow_within_their_bounds_until_patience_ends() {
        let (mut comeback, lost) = (Comeback::default(), || Error::Lost("gone".to_owned()));
        assert!(comeback.pause_after(lost()).is_err());
        comeback.welcome(0);
        let pauses: Vec<_> = (0..200).map(|_| comeback.pause_after(lost()).unwrap()).collect();
        assert!(pauses.iter().all(|pause| (SHORTEST_PAUSE..=LONGEST_PAUSE).contains(pause)));
        assert!(pauses[0] <= 2 * SHORTEST_PAUSE && pauses.iter().any(|&pause| pause > LONGEST_PAUSE / 2));

        for (grace_ms, tries_again) in [(0, false), (u64::MAX, true)] {
            comeback.welcome(grace_ms);
            comeback.lost_at = Some(Instant::now() - LEAST_PATIENCE - LONGEST_PAUSE);
            assert_eq!(comeback.pause_after(lost()).is_ok(), tries_again);
        }
    }
}
