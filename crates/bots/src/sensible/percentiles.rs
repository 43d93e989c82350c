//! Turns the score of a hand into the share of hands that it beats.

/// `Percentiles` hold, for each score, the share of hands that it beats. A tie counts half.
pub struct Percentiles(Vec<f32>);

impl Percentiles {
    /// Returns the percentiles among the scores of all hands, or of a fair sample.
    pub fn among(scores: impl Iterator<Item = u16>) -> Self {
        let mut counts: Vec<f32> = Vec::new();
        for score in scores.map(usize::from) {
            // One spare place stands for every score above the sample's best.
            counts.resize(counts.len().max(score + 2), 0.0);
            counts[score] += 1.0;
        }
        let total: f32 = counts.iter().sum();
        let mut below = 0.0;
        let percentiles = counts.into_iter().map(|count| {
            let percentile = (below + count / 2.0) / total;
            below += count;
            percentile
        });
        Self(percentiles.collect())
    }

    /// Returns the share of hands that this score beats.
    pub fn of(&self, score: u16) -> f64 {
        self.0[usize::from(score).min(self.0.len() - 1)].into()
    }
}
