//! Ridge regression in bounded memory: the weights of one family of terms.

use super::{
    features::WIDTH,
    terms::{Term, WEIGHTS},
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
        let products = vec![0.0; start(WEIGHTS)];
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
            let sums = &mut self.products[start(at)..start(at + 1)];
            sums.iter_mut().zip(row).for_each(|(sum, other)| *sum += value * other);
            self.moments[at] += value * unexplained;
        }
        self.squared_errors += importance * error * error;
        self.rows += 1.0;
    }

    /// Fits the weights to the rows so far, by Cholesky's method. Where rounding defeats it, they stay as they were.
    ///
    /// It is written out, as is [`dot`], to fix the order of the additions. A library's order varies with its version
    /// and with the processor, and every corrected score would then vary in its last digits.
    pub fn refit(&mut self) {
        let noise = self.squared_errors / self.rows * (1.0 + FEW_ROWS / self.rows);
        let mut lower = self.products.clone();
        let mut shift = self.moments;
        for row in 0..WEIGHTS {
            let (above, own) = lower.split_at_mut(start(row));
            for column in 0..row {
                let other = &above[start(column)..start(column + 1)];
                own[column] = (own[column] - dot(&own[..column], other)) / other[column];
            }
            // The small second part keeps terms that nearly repeat each other apart when there is no noise to do it.
            let ridge = noise / (self.spread[row] * self.spread[row]) + 1e-7 * own[row];
            own[row] = (own[row] + ridge - dot(&own[..row], own)).sqrt();
            shift[row] = (shift[row] - dot(&own[..row], &shift)) / own[row];
        }
        for row in (0..WEIGHTS).rev() {
            let own = &lower[start(row)..start(row + 1)];
            shift[row] /= own[row];
            (0..row).for_each(|column| shift[column] -= own[column] * shift[row]);
        }
        if shift.iter().all(|shift| shift.is_finite()) {
            self.weights = std::array::from_fn(|at| self.prior[at] + shift[at]);
        }
    }
}

/// Returns where a row of a lower triangle starts.
fn start(row: usize) -> usize {
    row * (row + 1) / 2
}

/// Returns the dot product, over the length of the first. Four sums at once are four times as fast as one.
fn dot(one: &[f64], other: &[f64]) -> f64 {
    let (ones, one_rest) = one.as_chunks::<4>();
    let (others, other_rest) = other[..one.len()].as_chunks::<4>();
    let mut sums = [0.0; 4];
    for (one, other) in ones.iter().zip(others) {
        (0..4).for_each(|at| sums[at] += one[at] * other[at]);
    }
    sums.into_iter().chain(one_rest.iter().zip(other_rest).map(|(one, other)| one * other)).sum()
}
