//! Measures the time that bots are charged.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

/// A task on the stopwatch's runtime takes a reading this often, which shows that the runtime is running.
const READING_INTERVAL: Duration = Duration::from_millis(5);
/// At most this much time counts between two readings. The rest of a longer gap is the referee's own stall.
const MAX_COUNTED_GAP: Duration = Duration::from_millis(10);

/// A `Stopwatch` stands still while the referee does (overloaded, swapped out, or stopped with Ctrl-Z), since a
/// reply may then be waiting unread.
#[derive(Clone)]
pub(crate) struct Stopwatch(Arc<Mutex<Reading>>);

/// A `Reading` is the time that a stopwatch had counted at some instant.
struct Reading {
    counted: Duration,
    at: Instant,
}

impl Reading {
    /// Returns the reading for now, given that this was the last one.
    fn next(&self) -> Self {
        let at = Instant::now();
        Self { counted: self.counted + at.saturating_duration_since(self.at).min(MAX_COUNTED_GAP), at }
    }
}

impl Stopwatch {
    /// Starts a stopwatch on the caller's runtime.
    pub fn start() -> Self {
        let last_reading = Arc::new(Mutex::new(Reading { counted: Duration::ZERO, at: Instant::now() }));
        let while_in_use = Arc::downgrade(&last_reading);
        tokio::spawn(async move {
            while let Some(last_reading) = while_in_use.upgrade() {
                sleep(READING_INTERVAL).await;
                let mut last_reading = last_reading.lock();
                *last_reading = last_reading.next();
            }
        });
        Self(last_reading)
    }

    /// Returns the time that has been counted since the start.
    pub fn now(&self) -> Duration {
        self.0.lock().next().counted
    }

    /// Returns the work's result, or `None` once the stopwatch reads `deadline`. Work that is ready is never late.
    pub async fn timeout_at<F: Future>(&self, deadline: Option<Duration>, work: F) -> Option<F::Output> {
        let Some(deadline) = deadline else { return Some(work.await) };
        let mut work = std::pin::pin!(work);
        loop {
            match tokio::time::timeout(deadline.saturating_sub(self.now()), &mut work).await {
                Ok(done) => return Some(done),
                Err(_) if self.now() >= deadline => return None,
                Err(_) => {}
            }
        }
    }
}
