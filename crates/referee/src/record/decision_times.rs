//! How long a bot took to decide.

use std::{collections::BTreeMap, time::Duration};

/// A histogram of how long decisions took. Its keys are nanoseconds, to within 3%, and are part of the store's format.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct DecisionTimes(pub BTreeMap<u64, u64>);

impl DecisionTimes {
    /// Adds decisions that were answered together, each with an equal share of the time.
    pub fn add(&mut self, decisions: usize, together: Duration) {
        let nanos = (together.as_nanos() / decisions.max(1) as u128).min(1 << 62) as u64;
        let step = 1 << nanos.checked_ilog2().unwrap_or(0).saturating_sub(4);
        *self.0.entry(nanos / step * step + step / 2).or_default() += decisions as u64;
    }

    pub fn merge(&mut self, other: &Self) {
        for (&nanos, &decisions) in &other.0 {
            let count = self.0.entry(nanos).or_default();
            *count = count.saturating_add(decisions);
        }
    }

    /// Returns each length of time, the shortest first, with its number of decisions.
    pub fn lengths(&self) -> impl Iterator<Item = (Duration, u64)> {
        self.0.iter().map(|(&nanos, &decisions)| (Duration::from_nanos(nanos), decisions))
    }

    fn decisions(&self) -> f64 {
        self.0.values().map(|&decisions| decisions as f64).sum()
    }

    pub fn mean(&self) -> Option<Duration> {
        let nanos: f64 = self.0.iter().map(|(&nanos, &decisions)| nanos as f64 * decisions as f64).sum();
        (self.decisions() > 0.0).then(|| Duration::from_nanos((nanos / self.decisions()) as u64))
    }

    /// Returns the time within which this share of the decisions came.
    pub fn quantile(&self, share: f64) -> Option<Duration> {
        let wanted = share * self.decisions();
        let mut seen = 0.0;
        let reached = self.0.iter().find(|&(_, &decisions)| {
            seen += decisions as f64;
            seen >= wanted
        });
        reached.map(|(&nanos, _)| Duration::from_nanos(nanos))
    }
}
