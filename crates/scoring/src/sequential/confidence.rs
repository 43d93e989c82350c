//! A confidence sequence: an interval that may be looked at after every deal, and still holds the true mean at
//! every look in 95% of all tests.
//!
//! Picture bets against "the mean is m", each staking a fixed share λ of its wealth on every deal. If the mean is
//! m they are fair, so their average wealth ever grows 40-fold with a chance of at most 1 in 40 (Ville's
//! inequality), on each side. The interval is the values of m for which it has not. No bet may stake more than the
//! worst possible deal could take, which is what allows for huge pots that have not been seen yet.

/// A mean is ruled out once the bets against it have multiplied their wealth by this.
const ODDS: f64 = 40.0;
/// The share of its wealth that the boldest bet would lose on the worst possible deal.
const BOLDEST: f64 = 0.75;
/// The number of bets. Each stakes half as much as the one before, which covers any spread of results and
/// length of test.
const BETS: i32 = 20;
/// Deviations are taken from the mean so far, kept within this share of the bound.
const MAX_CENTRE: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(super) struct ConfidenceSequence {
    bound: f64,
    count: f64,
    sum: f64,
    squares: f64,
}

impl ConfidenceSequence {
    /// Begins a sequence for samples between `-bound` and `bound`.
    pub fn new(bound: f64) -> Self {
        Self { bound, count: 0.0, sum: 0.0, squares: 0.0 }
    }

    pub fn add(&mut self, sample: f64) {
        let centre = self.mean().clamp(-MAX_CENTRE * self.bound, MAX_CENTRE * self.bound);
        self.count += 1.0;
        self.sum += sample;
        self.squares += (sample - centre).powi(2);
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count.max(1.0)
    }

    /// Returns the sequence as it would be after this many times as many samples, if they went on as they have.
    pub fn times(&self, times: f64) -> Self {
        Self { count: self.count * times, sum: self.sum * times, squares: self.squares * times, ..*self }
    }

    pub fn interval(&self) -> [f64; 2] {
        let mut near = 0.0;
        let mut far = 2.0 * self.bound;
        for _ in 0..60 {
            let middle = (near + far) / 2.0;
            *(if self.wealth(middle) >= ODDS { &mut far } else { &mut near }) = middle;
        }
        [self.mean() - far, self.mean() + far].map(|end| end.clamp(-self.bound, self.bound))
    }

    /// Returns a lower bound on what the bets have made against a mean this far from that of the samples. For y ≥ -c,
    /// ln(1 + y) ≥ y - y²(-ln(1 - c) - c)/c², so two sums are all that is needed of the samples.
    fn wealth(&self, distance: f64) -> f64 {
        let bet = |nth: i32| {
            let risked = BOLDEST * 0.5f64.powi(nth);
            let stake = risked / ((1.0 + MAX_CENTRE) * self.bound);
            let cost = (-(-risked).ln_1p() - risked) / (risked * risked);
            // These shares sum to just under 1. The bold bets, which end tests between close bots, get the most.
            (stake * self.count * distance - cost * stake * stake * self.squares).exp()
                / f64::from((nth + 1) * (nth + 2))
        };
        (0..BETS).map(bet).sum()
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    use super::*;

    /// The share of tests in which each kind of interval ruled out a mean of 0 at some look.
    #[derive(Debug, Default)]
    struct Alarms {
        sequential: f64,
        ordinary: f64,
    }

    fn alarms(sample: impl Fn(&mut ChaCha8Rng) -> f64) -> Alarms {
        let mut alarms = Alarms::default();
        for seed in 0..300 {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let mut sequence = ConfidenceSequence::new(100.0);
            let mut sequential = false;
            let mut ordinary = false;
            for count in 1..=2000 {
                sequence.add(sample(&mut rng));
                if count % 20 == 0 {
                    sequential |= sequence.wealth(sequence.mean().abs()) >= ODDS;
                    ordinary |= sequence.sum.abs() > 1.96 * sequence.squares.sqrt();
                }
            }
            alarms.sequential += f64::from(sequential) / 300.0;
            alarms.ordinary += f64::from(ordinary) / 300.0;
        }
        alarms
    }

    #[test]
    fn looking_all_the_time_raises_few_false_alarms() {
        let coin_flips = alarms(|rng| if rng.random() { 100.0 } else { -100.0 });
        // This bot wins a little 500 times for each stack that it loses.
        let rare_losses = alarms(|rng| if rng.random_range(0..501) == 0 { -100.0 } else { 0.2 });
        for alarms in [coin_flips, rare_losses] {
            assert!(alarms.sequential <= 0.05 && alarms.ordinary > 0.25, "{alarms:?}");
        }
    }

    #[test]
    fn a_real_edge_is_found() {
        assert!(alarms(|rng| rng.random_range(-9.0..11.0)).sequential > 0.99);
    }

    #[test]
    fn no_samples_and_no_variance_give_finite_intervals_that_close() {
        let mut sequence = ConfidenceSequence::new(100.0);
        assert_eq!(sequence.interval(), [-100.0, 100.0]);
        (0..100_000).for_each(|_| sequence.add(0.0));
        let [low, high] = sequence.interval();
        assert!(low == -high && (0.001..0.01).contains(&high), "{high}");
    }
}
