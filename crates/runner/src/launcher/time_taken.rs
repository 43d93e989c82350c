//! Measures how long play has waited for a bot, so that a host can share its time fairly.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

/// `TimeTaken` adds up the waits for all of one bot's processes. Its clones share the sum.
#[derive(Clone, Default)]
pub(crate) struct TimeTaken(Arc<Mutex<Waits>>);

#[derive(Default)]
struct Waits {
    total: Duration,
    open: u32,
    /// The open waits are in the total up to this moment.
    counted_until: Option<Instant>,
}

/// A `Wait` counts until it is dropped.
pub(crate) struct Wait(TimeTaken);

impl Waits {
    fn count(&mut self) -> &mut Self {
        let now = Instant::now();
        self.total += (now - self.counted_until.replace(now).unwrap_or(now)) * self.open;
        self
    }
}

impl TimeTaken {
    pub fn begin_wait(&self) -> Wait {
        self.0.lock().count().open += 1;
        Wait(self.clone())
    }

    /// Returns the sum, with the waits that have not ended.
    pub fn total(&self) -> Duration {
        self.0.lock().count().total
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        self.0.0.lock().count().open -= 1;
    }
}
