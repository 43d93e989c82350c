//! How bots' totals vary together. They share deals, and what one wins another loses, so the variance of the gap
//! between two is not the sum of theirs.

use std::collections::BTreeMap;

use crate::{luck::Outcome, pass::Tally};

#[derive(Default)]
pub(super) struct Covariances {
    /// Of two tallies' sums, over the ranges of deals that have ended. The lesser tally comes first.
    totals: BTreeMap<[Tally; 2], f64>,
    /// The rest is of the range under way. Samples are taken about the first, so that none varies by rounding.
    products: BTreeMap<[Tally; 2], f64>,
    origins_and_sums: BTreeMap<Tally, (f64, f64)>,
    deals: usize,
}

impl Covariances {
    /// Takes each tally's outcome on each deal of one window.
    pub fn add(&mut self, mut window: Vec<(Tally, Vec<Outcome>)>) {
        window.sort_by_key(|&(tally, _)| tally);
        self.deals += window.iter().map(|(_, deals)| deals.len()).max().unwrap_or(0);
        let mut samples: Vec<(Tally, Vec<f64>)> = Vec::new();
        for (tally, deals) in window {
            let first = deals.first().map_or(0.0, |deal| deal.corrected);
            let (origin, sum) = self.origins_and_sums.entry(tally).or_insert((first, 0.0));
            let own: Vec<f64> = deals.iter().map(|deal| deal.corrected - *origin).collect();
            *sum += own.iter().sum::<f64>();
            samples.push((tally, own));
        }
        for (at, (one, ones)) in samples.iter().enumerate() {
            for (other, others) in &samples[at..] {
                *self.products.entry([*one, *other]).or_default() +=
                    ones.iter().zip(others).map(|(a, b)| a * b).sum::<f64>();
            }
        }
    }

    pub fn end_range(&mut self) {
        let (deals, sums) =
            (std::mem::take(&mut self.deals) as f64, std::mem::take(&mut self.origins_and_sums));
        for (pair, products) in std::mem::take(&mut self.products).into_iter().filter(|_| deals > 1.0) {
            *self.totals.entry(pair).or_default() +=
                (products - sums[&pair[0]].1 * sums[&pair[1]].1 / deals) * deals / (deals - 1.0);
        }
    }

    pub fn of(&self, one: Tally, other: Tally) -> f64 {
        self.totals.get(&[one.min(other), one.max(other)]).copied().unwrap_or(0.0)
    }
}
