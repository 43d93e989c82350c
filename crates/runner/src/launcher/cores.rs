//! Shares the machine's cores among the referees that are playing.

use std::sync::Arc;

/// A `CoreShare` is one referee's part of the cores, which grows as other referees end.
///
/// The launcher keeps the first one, and each referee has a clone, so the count of references tells how many are
/// playing.
#[derive(Clone)]
pub(crate) struct CoreShare {
    all_cores: Arc<usize>,
}

impl CoreShare {
    pub fn new(all_cores: usize) -> Self {
        Self { all_cores: Arc::new(all_cores) }
    }

    /// Returns how many cores the referee's bots may fill now.
    pub fn cores(&self) -> usize {
        let referees = Arc::strong_count(&self.all_cores) - 1;
        (*self.all_cores / referees.max(1)).max(1)
    }
}
