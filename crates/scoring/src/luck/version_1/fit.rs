//! Ridge regression in bounded memory: the weights of one family of terms.

use super::terms::{Term, WEIGHTS};
use crate::{
    least_squares::{self, dot, row_start},
    luck::features::WIDTH,
};

pub(super) type Weights = [f64; WEIGHTS];

/// Payoffs have heavy tails, so a few rows understate the noise. At this many, it is taken to be double.
const FEW_ROWS: f64 = 200.0;

pub(super) struct RidgeFit {
    pub weights: Weights,
    prior: Weights,
    /// How far each weight is expected to be from its prior.
    spread: Weights,
    /// The sums of the terms' products with each other, as a lower triangle, row by row.
    products: Vec<f64>,
    /// The sums of their products with what the prior leaves unexplained.
    moments: Weights,
    squared_errors: f64,
    rows: f64,
}

impl RidgeFit {
    pub fn new(prior: Weights, spread: Weights) -> Self {
        let products = vec![0.0; row_start(WEIGHTS)];
        Self { weights: prior, prior, spread, products, moments: [0.0; _], squared_errors: 0.0, rows: 0.0 }
    }

    /// Returns a term's worth in chips.
    pub fn value(&self, term: &Term) -> f64 {
        let parts = term.parts().zip(self.weights[1..].as_chunks::<WIDTH>().0);
        let mut sums = [0.0; WIDTH];
        for ((scale, features), weights) in parts {
            (0..WIDTH).for_each(|at| sums[at] += f64::from(scale * features[at]) * weights[at]);
        }
        sums.iter().sum()
    }

    /// Adds a row. `target` is what it should explain, and `error` what the weights in use left of it.
    pub fn add(&mut self, row: &Weights, target: f64, error: f64, importance: f64) {
        let unexplained = target - dot(row, &self.prior);
        for (at, &value) in row.iter().enumerate().filter(|&(_, &value)| value != 0.0) {
            let value = value * importance;
            let sums = &mut self.products[row_start(at)..row_start(at + 1)];
            sums.iter_mut().zip(row).for_each(|(sum, other)| *sum += value * other);
            self.moments[at] += value * unexplained;
        }
        self.squared_errors += importance * error * error;
        self.rows += 1.0;
    }

    /// Fits the weights to the rows so far. If rounding errors make that fail, they stay as they were.
    pub fn refit(&mut self) {
        let noise = self.squared_errors / self.rows * (1.0 + FEW_ROWS / self.rows);
        // The small second part keeps terms that nearly repeat each other apart when there is no noise to do it.
        let ridge = |row: usize, squares: f64| noise / (self.spread[row] * self.spread[row]) + 1e-7 * squares;
        if let Some(shift) = least_squares::solve(self.products.clone(), self.moments.to_vec(), ridge) {
            self.weights = std::array::from_fn(|at| self.prior[at] + shift[at]);
        }
    }
}
