//! How bots' totals vary together. They share deals, and what one wins another loses, so the variance of the gap
//! between two is not the sum of their variances.

use std::{collections::BTreeMap, mem::take};

use super::Tally;
use crate::Winnings;

#[derive(Default)]
pub(super) struct Covariances {
    /// The covariance of two tallies' sums, over the ranges of deals that have ended. The lesser tally comes first.
    totals: BTreeMap<[Tally; 2], f64>,
    /// Each tally's first sample of the current range. The others are taken about it, so none varies by rounding.
    origins: BTreeMap<Tally, f64>,
    /// The sums of the current range's samples, and of their products.
    sums: BTreeMap<Tally, f64>,
    products: BTreeMap<[Tally; 2], f64>,
    /// The number of deals of the current range.
    deals: usize,
}

impl Covariances {
    /// Adds each tally's winnings on the next deals.
    pub fn add(&mut self, winnings: &BTreeMap<Tally, Vec<Winnings>>) {
        self.deals += winnings.values().map(Vec::len).max().unwrap_or(0);
        let mut samples: Vec<(Tally, Vec<f64>)> = Vec::new();
        for (&tally, deals) in winnings {
            let origin =
                *self.origins.entry(tally).or_insert(deals.first().map_or(0.0, |deal| deal.corrected));
            let own: Vec<f64> = deals.iter().map(|deal| deal.corrected - origin).collect();
            *self.sums.entry(tally).or_default() += own.iter().sum::<f64>();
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
        let Self { mut totals, sums, products, deals, .. } = take(self);
        let deals = deals as f64;
        for (pair, products) in products.into_iter().filter(|_| deals > 1.0) {
            *totals.entry(pair).or_default() +=
                (products - sums[&pair[0]] * sums[&pair[1]] / deals) * deals / (deals - 1.0);
        }
        self.totals = totals;
    }

    pub fn of(&self, one: Tally, other: Tally) -> f64 {
        self.totals.get(&[one.min(other), one.max(other)]).copied().unwrap_or(0.0)
    }
}
