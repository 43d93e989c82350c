//! A win rate and its interval, from independent samples.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::Winnings;

/// A 95% interval reaches this many standard errors to each side, under the normal distribution.
pub const Z_95: f64 = 1.959_964;
/// From this many degrees of freedom on, Student's t is taken to be the normal distribution.
pub(crate) const NORMAL_FREEDOM: u64 = 100_000;
/// The weight of the [unseen result](Samples::unseen_result) in the variance.
const UNSEEN_SHARE: f64 = 0.1;

/// The sum of some samples, and the sum of their squares.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Moments {
    /// The first sample. Both sums are taken about it, so a steady win has a variance of exactly 0.
    origin: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    /// Returns the variance of the sum of `count` samples, if there are at least two.
    fn variance(self, count: f64) -> Option<f64> {
        (count > 1.0)
            .then(|| f64::max(self.squares - self.sum * self.sum / count, 0.0) * count / (count - 1.0))
    }
}

/// Independent samples of a player's winnings. A host stores them, so the names of the fields are fixed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Samples {
    pub count: u64,
    pub chips: i128,
    raw: Moments,
    all_in: Moments,
    corrected: Moments,
    /// The sum of the samples' [`squares`](Winnings::squares), and the sum of the squares of those.
    #[serde(default)]
    sizes: [f64; 2],
}

impl Samples {
    /// Returns the degrees of freedom of the groups' sum, erring on the safe side.
    pub fn freedom(groups: &[Self]) -> u64 {
        groups.iter().map(|group| group.count.saturating_sub(1)).min().unwrap_or(0)
    }

    /// Returns the size of a large result that the samples might have had, in chips.
    ///
    /// Between close versions of a bot, a few large pots decide the rate, and a short match that happens to lack them
    /// shows too little variance. So an interval allows for one more result, as large as those of the single hands that
    /// hold most of the variance.
    pub fn unseen_result(groups: &[Self]) -> f64 {
        let [squares, fourth_powers] =
            [0, 1].map(|at| groups.iter().map(|group| group.sizes[at]).sum::<f64>());
        if squares > 0.0 { (UNSEEN_SHARE * fourth_powers / squares).sqrt() } else { 0.0 }
    }

    /// Returns the variance of the sum of the corrected winnings, if there are at least two samples.
    pub fn variance_of_sum(&self) -> Option<f64> {
        Some(self.corrected.variance(self.count as f64)? + Self::unseen_result(&[*self]).powi(2))
    }

    /// Returns the corrected rate of these groups, which is cheaper than a whole [`Estimate`].
    pub fn corrected_per_100(groups: &[Self], hands: u64, unit: i64) -> Option<f64> {
        (hands > 0).then(|| per_100(Self::sum(groups, |group| group.corrected), hands, unit))
    }

    fn sum(groups: &[Self], moments_of: fn(&Self) -> Moments) -> f64 {
        groups.iter().fold(0.0, |chips, group| {
            let own = moments_of(group);
            chips + own.origin * group.count as f64 + own.sum
        })
    }

    /// Adds other samples from the same distribution.
    pub fn merge(&mut self, other: &Self) {
        let own = [&mut self.raw, &mut self.all_in, &mut self.corrected];
        for (own, more) in own.into_iter().zip([other.raw, other.all_in, other.corrected]) {
            if self.count == 0 {
                own.origin = more.origin;
            }
            let shift = more.origin - own.origin;
            own.squares += more.squares + shift * (2.0 * more.sum + shift * other.count as f64);
            own.sum += more.sum + shift * other.count as f64;
        }
        self.sizes = [0, 1].map(|at| self.sizes[at] + other.sizes[at]);
        self.count = self.count.saturating_add(other.count);
        self.chips = self.chips.saturating_add(other.chips);
    }

    pub fn add(&mut self, sample: Winnings) {
        let own = [&mut self.raw, &mut self.all_in, &mut self.corrected];
        for (own, chips) in own.into_iter().zip([sample.raw as f64, sample.all_in, sample.corrected]) {
            if self.count == 0 {
                own.origin = chips;
            }
            own.sum += chips - own.origin;
            own.squares += (chips - own.origin) * (chips - own.origin);
        }
        self.sizes = [self.sizes[0] + sample.squares, self.sizes[1] + sample.squares * sample.squares];
        self.count += 1;
        self.chips += i128::from(sample.raw);
    }
}

fn per_100(chips: f64, hands: u64, unit: i64) -> f64 {
    chips * 100.0 / (unit as f64 * hands as f64)
}

/// A `Rate` is a win rate in big blinds, or antes, for each 100 hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    /// The rate, or `None` with no hands.
    pub per_100: Option<f64>,
    /// Half the width of the 95% interval, or `None` with too few hands.
    pub margin: Option<f64>,
}

impl Rate {
    fn new(
        groups: &[Samples],
        moments_of: fn(&Samples) -> Moments,
        unseen: f64,
        hands: u64,
        unit: i64,
    ) -> Self {
        let variance: Option<f64> =
            groups.iter().map(|group| moments_of(group).variance(group.count as f64)).sum();
        let t = t_95(Samples::freedom(groups));
        let margin = variance
            .zip(t)
            .map(|(variance, t)| per_100(t * (variance + unseen * unseen).sqrt(), hands, unit));
        Self { per_100: (hands > 0).then(|| per_100(Samples::sum(groups, moments_of), hands, unit)), margin }
    }

    /// Returns the two ends of the 95% interval.
    pub fn ci95(&self) -> Option<[f64; 2]> {
        self.per_100.zip(self.margin).map(|(rate, margin)| [rate - margin, rate + margin])
    }
}

/// An `Estimate` says what a bot won over some hands, and at what rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub hands: u64,
    /// The chips that were really won.
    pub chips: i128,
    /// The best unbiased rate, with all the luck taken out that can be.
    pub per_100: Option<f64>,
    /// Half the width of that rate's 95% interval.
    pub margin: Option<f64>,
    /// The rate of the chips alone.
    pub raw: Rate,
    /// The rate with all-in pots at their expected value, and no other correction.
    pub all_in: Rate,
}

impl Estimate {
    /// These read the corrected rate, the raw rate and the all-in rate.
    pub(crate) const RATES: [fn(&Self) -> Rate; 3] = [Self::corrected, |own| own.raw, |own| own.all_in];

    /// The `groups` must be independent of each other: each is from its own range of deals.
    pub(crate) fn new(groups: &[Samples], hands: u64, unit: i64) -> Self {
        let Rate { per_100, margin } =
            Rate::new(groups, |group| group.corrected, Samples::unseen_result(groups), hands, unit);
        let raw = Rate::new(groups, |group| group.raw, 0.0, hands, unit);
        let all_in = Rate::new(groups, |group| group.all_in, 0.0, hands, unit);
        Self { hands, chips: groups.iter().map(|group| group.chips).sum(), per_100, margin, raw, all_in }
    }

    fn corrected(&self) -> Rate {
        Rate { per_100: self.per_100, margin: self.margin }
    }

    /// Returns the two ends of the corrected rate's 95% interval.
    pub fn ci95(&self) -> Option<[f64; 2]> {
        self.corrected().ci95()
    }

    /// Orders the higher rate first, and an estimate with no rate last.
    pub(crate) fn best_first(&self, other: &Self) -> Ordering {
        other.per_100.unwrap_or(f64::NEG_INFINITY).total_cmp(&self.per_100.unwrap_or(f64::NEG_INFINITY))
    }
}

/// Returns Student's t for a 95% interval. With very many samples it is the normal's, which is found more exactly.
pub(crate) fn t_95(freedom: u64) -> Option<f64> {
    match freedom {
        NORMAL_FREEDOM.. => Some(Normal::standard().inverse_cdf(0.975)),
        _ => StudentsT::new(0.0, 1.0, freedom as f64).ok().map(|t| t.inverse_cdf(0.975)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate(chips: &[i64], hands: u64) -> Estimate {
        let mut samples = Samples::default();
        chips.iter().for_each(|&chips| samples.add(Winnings::uncorrected(chips)));
        Estimate::new(&[samples], hands, 100)
    }

    #[test]
    fn merged_samples_are_as_if_they_were_taken_together() {
        let chips = [700, -50, 30, 30, -900, 100, 250];
        let mut merged = Samples::default();
        for part in chips.chunks(3) {
            let mut samples = Samples::default();
            part.iter().for_each(|&chips| samples.add(Winnings::uncorrected(chips)));
            merged.merge(&samples);
        }
        assert_eq!(Estimate::new(&[merged], 7, 100), estimate(&chips, 7));
    }

    #[test]
    fn the_interval_is_students() {
        // Five deals of two hands: a mean of 1.5 big blinds a hand, a standard error of 0.3536, and t = 2.7764.
        let estimate = estimate(&[100, 200, 300, 400, 500], 10);
        assert_eq!(estimate.per_100, Some(150.0));
        assert!((estimate.margin.unwrap() - 98.162).abs() < 0.001, "{estimate:?}");
    }

    #[test]
    fn too_little_data_gives_no_figure_and_no_variance_a_finite_one() {
        assert_eq!(Estimate::new(&[], 0, 100), Estimate::default());
        assert_eq!(estimate(&[50], 2).per_100, Some(25.0));
        assert_eq!(estimate(&[50], 2).ci95(), None);
        assert_eq!(estimate(&[150; 1000], 2000).ci95(), Some([75.0, 75.0]));
    }

    #[test]
    fn the_quantile_falls_smoothly_to_the_normals() {
        for (freedom, t) in [(1, 12.7062), (30, 2.0423), (4999, 1.9604), (99_999, 1.96), (1 << 40, 1.96)] {
            assert!((t_95(freedom).unwrap() - t).abs() < 1e-4, "{freedom}");
        }
    }
}
