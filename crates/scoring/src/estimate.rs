//! A win rate and its interval, from independent samples.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::luck::Outcome;

/// One kind of result, summed over deals.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Sums {
    /// Both sums are taken about the first sample, so a steady win has a variance of exactly 0.
    origin: f64,
    sum: f64,
    squares: f64,
}

impl Sums {
    /// Of the sum of `count` samples. It takes two.
    fn variance(self, count: f64) -> Option<f64> {
        (count > 1.0)
            .then(|| f64::max(self.squares - self.sum * self.sum / count, 0.0) * count / (count - 1.0))
    }
}

/// Samples of one kind, each the outcome of one deal.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Samples {
    count: u64,
    chips: i128,
    raw: Sums,
    all_in: Sums,
    corrected: Sums,
}

impl Samples {
    /// The degrees of freedom of their sum, on the safe side.
    pub fn freedom(groups: &[Self]) -> u64 {
        groups.iter().map(|group| group.count.saturating_sub(1)).min().unwrap_or(0)
    }

    /// The standard error of the corrected sum, in chips. It is 0 with too few samples.
    pub fn error(&self) -> f64 {
        self.corrected.variance(self.count as f64).unwrap_or(0.0).sqrt()
    }

    pub fn variance_of_sum(&self) -> Option<f64> {
        self.corrected.variance(self.count as f64)
    }

    /// Takes in others of the same kind.
    pub fn merge(&mut self, other: &Self) {
        let kinds = [
            (&mut self.raw, other.raw),
            (&mut self.all_in, other.all_in),
            (&mut self.corrected, other.corrected),
        ];
        for (sums, Sums { origin, sum, squares }) in kinds {
            if self.count == 0 {
                sums.origin = origin;
            }
            let (shift, count) = (origin - sums.origin, other.count as f64);
            sums.squares += squares + shift * (2.0 * sum + shift * count);
            sums.sum += sum + shift * count;
        }
        self.count = self.count.saturating_add(other.count);
        self.chips = self.chips.saturating_add(other.chips);
    }

    pub fn add(&mut self, deal: Outcome) {
        let kinds = [
            (&mut self.raw, deal.raw as f64),
            (&mut self.all_in, deal.all_in),
            (&mut self.corrected, deal.corrected),
        ];
        for (sums, chips) in kinds {
            if self.count == 0 {
                sums.origin = chips;
            }
            sums.sum += chips - sums.origin;
            sums.squares += (chips - sums.origin) * (chips - sums.origin);
        }
        self.count += 1;
        self.chips += i128::from(deal.raw);
    }
}

/// In big blinds, or antes, for each 100 hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    /// `None` with no hands.
    pub per_100: Option<f64>,
    /// Half the width of the 95% interval. `None` with too few hands.
    pub margin: Option<f64>,
}

impl Rate {
    fn new(groups: &[Samples], kind: fn(&Samples) -> Sums, hands: u64, unit: i64) -> Self {
        let per_100 = |chips: f64| chips * 100.0 / (unit as f64 * hands as f64);
        let sums = groups.iter().map(|group| (group.count as f64, kind(group)));
        let chips = sums.clone().fold(0.0, |chips, (count, sums)| chips + sums.origin * count + sums.sum);
        let variance: Option<f64> = sums.map(|(count, sums)| sums.variance(count)).sum();
        let freedom = Samples::freedom(groups);
        let margin =
            variance.zip(quantile(freedom)).map(|(variance, quantile)| per_100(quantile * variance.sqrt()));
        Self { per_100: (hands > 0).then(|| per_100(chips)), margin }
    }

    pub fn ci95(&self) -> Option<[f64; 2]> {
        self.per_100.zip(self.margin).map(|(rate, margin)| [rate - margin, rate + margin])
    }
}

/// What a bot won over some hands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub hands: u64,
    /// What was really won.
    pub chips: i128,
    /// These two are the best unbiased [`Rate`].
    pub per_100: Option<f64>,
    pub margin: Option<f64>,
    /// From the chips alone.
    pub raw: Rate,
    /// With all-in pots at their expected value, and no other correction.
    pub all_in: Rate,
}

impl Estimate {
    /// `groups` must be independent of each other: each is from its own range of deals.
    pub(super) fn new(groups: &[Samples], hands: u64, unit: i64) -> Self {
        let rate = |kind| Rate::new(groups, kind, hands, unit);
        let Rate { per_100, margin } = rate(|group| group.corrected);
        let chips = groups.iter().map(|group| group.chips).sum();
        Self {
            hands,
            chips,
            per_100,
            margin,
            raw: rate(|group| group.raw),
            all_in: rate(|group| group.all_in),
        }
    }

    /// Adds one hand to the totals, and not to the rates.
    pub(super) fn count(&mut self, chips: i64) {
        (self.hands, self.chips) = (self.hands + 1, self.chips + i128::from(chips));
    }

    pub fn ci95(&self) -> Option<[f64; 2]> {
        Rate { per_100: self.per_100, margin: self.margin }.ci95()
    }
}

/// Student's t for 95%. With very many samples it is the normal's, which is found more exactly.
pub(super) fn quantile(freedom: u64) -> Option<f64> {
    match freedom {
        100_000.. => Some(Normal::standard().inverse_cdf(0.975)),
        _ => StudentsT::new(0.0, 1.0, freedom as f64).ok().map(|t| t.inverse_cdf(0.975)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate(chips: &[i64], hands: u64) -> Estimate {
        let mut samples = Samples::default();
        chips.iter().for_each(|&chips| samples.add(Outcome::uncorrected(chips)));
        Estimate::new(&[samples], hands, 100)
    }

    #[test]
    fn merged_samples_are_as_if_they_were_taken_together() {
        let (chips, mut merged) = ([700, -50, 30, 30, -900, 100, 250], Samples::default());
        for part in chips.chunks(3) {
            let mut samples = Samples::default();
            part.iter().for_each(|&chips| samples.add(Outcome::uncorrected(chips)));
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
        assert_eq!((estimate(&[50], 2).per_100, estimate(&[50], 2).ci95()), (Some(25.0), None));
        assert_eq!(estimate(&[150; 1000], 2000).ci95(), Some([75.0, 75.0]));
    }

    #[test]
    fn the_quantile_falls_smoothly_to_the_normals() {
        for (freedom, t) in [(1, 12.7062), (30, 2.0423), (4999, 1.9604), (99_999, 1.96), (1 << 40, 1.96)] {
            assert!((quantile(freedom).unwrap() - t).abs() < 1e-4, "{freedom}");
        }
    }
}
