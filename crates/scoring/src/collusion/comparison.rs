//! Compares how often a bot does something against one opponent and against the others, spot by spot.

/// `Counts` are the decisions in one spot, and those of them that show a sign.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    decisions: u32,
    shown: u32,
}

impl Counts {
    pub fn add(&mut self, is_shown: bool) {
        self.decisions += 1;
        self.shown += u32::from(is_shown);
    }

    pub fn without(self, part: Self) -> Self {
        Self { decisions: self.decisions - part.decisions, shown: self.shown - part.shown }
    }
}

/// A `Comparison` is a test of Mantel and Haenszel's odds ratio against the highest that honest play explains.
#[derive(Default)]
pub(super) struct Comparison {
    /// The number of standard errors by which the odds ratio is above the honest one.
    pub score: f64,
    /// The shares of the decisions that show the sign, with the partner and with the others, in the same mix of spots.
    pub shares: [f64; 2],
    pub decisions: u64,
}

impl Comparison {
    /// Each spot comes with the counts against the partner, and then those against the others.
    pub fn new(spots: impl Iterator<Item = [Counts; 2]>, honest_ratio: f64) -> Self {
        let mut comparison = Self::default();
        let mut excess = 0.0;
        // Starting from 1 keeps a handful of decisions from seeming certain.
        let mut variance = 1.0;
        let mut weights = 0.0;
        for [partner, others] in spots.filter(|[_, others]| others.decisions > 0) {
            let [shown, others_shown] = [partner, others].map(|counts| f64::from(counts.shown));
            let [count, others_count] = [partner, others].map(|counts| f64::from(counts.decisions));
            let [not_shown, others_not_shown] = [count - shown, others_count - others_shown];
            let total = count + others_count;
            let supporting = shown * others_not_shown / total;
            let opposing = not_shown * others_shown / total;
            excess += supporting - honest_ratio * opposing;
            // This is Sato's variance, which holds for a few large spots and for many small ones.
            variance += honest_ratio
                * (supporting * (not_shown + others_shown + 1.0)
                    + opposing * (shown + others_not_shown + 1.0))
                / total;

            let weight = count * others_count / total;
            comparison.shares[0] += weight * shown / count;
            comparison.shares[1] += weight * others_shown / others_count;
            comparison.decisions += u64::from(partner.decisions);
            weights += weight;
        }
        let shares = comparison.shares.map(|sum| sum / f64::max(weights, f64::MIN_POSITIVE));
        Self { score: excess / f64::sqrt(variance), shares, ..comparison }
    }
}
