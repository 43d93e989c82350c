/// For each score, the share of hands that it beats. A tie counts half.
pub struct Percentiles(Vec<f32>);

impl Percentiles {
    /// From the scores of all hands, or of a fair sample.
    pub fn among(scores: impl Iterator<Item = u16>) -> Self {
        let mut counts: Vec<f32> = Vec::new();
        for score in scores.map(usize::from) {
            // One spare place stands for every score above the sample's best.
            counts.resize(counts.len().max(score + 2), 0.0);
            counts[score] += 1.0;
        }
        let (total, mut below) = (counts.iter().sum::<f32>(), 0.0);
        for count in &mut counts {
            (*count, below) = ((below + *count / 2.0) / total, below + *count);
        }
        Self(counts)
    }

    pub fn of(&self, score: u16) -> f64 {
        self.0[usize::from(score).min(self.0.len() - 1)].into()
    }
}
