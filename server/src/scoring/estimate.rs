//! A win rate and its interval, from independent samples.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// Samples of one kind, each the chips won on one deal. The sums are whole numbers, so a bot that breaks even
/// on every deal scores exactly 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Samples {
    count: u64,
    sum: i128,
    /// Squares are taken about the first sample, so a steady win has a variance of exactly 0.
    origin: i64,
    squares: f64,
}

impl Samples {
    pub fn add(&mut self, chips: i64) {
        if self.count == 0 {
            self.origin = chips;
        }
        self.count += 1;
        self.sum += i128::from(chips);
        self.squares += ((chips - self.origin) as f64).powi(2);
    }

    /// The variance of the sum. It takes two samples.
    fn variance(&self) -> Option<f64> {
        let (count, shifted) =
            (self.count as f64, (self.sum - i128::from(self.origin) * i128::from(self.count)) as f64);
        (self.count > 1).then(|| (self.squares - shifted * shifted / count).max(0.0) * count / (count - 1.0))
    }
}

/// What a bot won over some hands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub hands: u64,
    pub chips: i128,
    /// In big blinds, or antes, for each 100 hands. `None` with no hands.
    pub per_100: Option<f64>,
    /// Half the width of the 95% interval. `None` with too few hands.
    pub margin: Option<f64>,
}

impl Estimate {
    /// `groups` must be independent of each other: each is from its own range of deals.
    pub(super) fn new(groups: &[Samples], hands: u64, unit: i64) -> Self {
        let chips: i128 = groups.iter().map(|group| group.sum).sum();
        let per_100 = |chips: f64| chips * 100.0 / (unit as f64 * hands as f64);
        let variance: Option<f64> = groups.iter().map(Samples::variance).sum();
        let freedom = groups.iter().map(|group| group.count.saturating_sub(1)).min().unwrap_or(0);
        let margin =
            variance.zip(quantile(freedom)).map(|(variance, quantile)| per_100(quantile * variance.sqrt()));
        Self { hands, chips, per_100: (hands > 0).then(|| per_100(chips as f64)), margin }
    }

    pub fn ci95(&self) -> Option<[f64; 2]> {
        self.per_100.zip(self.margin).map(|(rate, margin)| [rate - margin, rate + margin])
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
        chips.iter().for_each(|&chips| samples.add(chips));
        Estimate::new(&[samples], hands, 100)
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
