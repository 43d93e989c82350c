use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use tokio::time::{Instant, sleep};

const BEAT: Duration = Duration::from_millis(5);
/// A longer silence between two beats is the referee's own stall.
const LONGEST_BEAT: Duration = Duration::from_millis(10);

/// The time that bots are charged. It stands still while the referee does (overloaded, swapped out, stopped
/// with Ctrl-Z), since a reply may then be waiting unread.
#[derive(Clone)]
pub(crate) struct Stopwatch(Arc<Mutex<Beat>>);

struct Beat {
    counted: Duration,
    at: Instant,
}

impl Beat {
    fn reading(&self, now: Instant) -> Duration {
        self.counted + now.saturating_duration_since(self.at).min(LONGEST_BEAT)
    }
}

impl Stopwatch {
    pub fn start() -> Self {
        let stopwatch = Self(Arc::new(Mutex::new(Beat { counted: Duration::ZERO, at: Instant::now() })));
        let watched = Arc::downgrade(&stopwatch.0);
        tokio::spawn(async move {
            while let Some(beat) = watched.upgrade() {
                sleep(BEAT).await;
                let (mut beat, now) = (beat.lock().unwrap_or_else(PoisonError::into_inner), Instant::now());
                *beat = Beat { counted: beat.reading(now), at: now };
            }
        });
        stopwatch
    }

    pub fn now(&self) -> Duration {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).reading(Instant::now())
    }

    /// The work's result, or `None` once the stopwatch reads `deadline`. Work that is ready is never late.
    pub async fn until<T>(&self, deadline: Option<Duration>, work: impl Future<Output = T>) -> Option<T> {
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
