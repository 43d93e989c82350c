//! Solves the normal equations of a ridge regression.
//!
//! This is written out to fix the order of the additions. A library's order varies with its version and with the
//! processor, and every corrected score would then vary in its last digits.

/// Returns the weights, by Cholesky's method, or `None` if rounding errors make it fail.
///
/// `products` are the sums of the inputs' products with each other, as a lower triangle, row by row. `moments` are
/// the sums of their products with the target. `ridge` is given a row and its sum of squares, and says what to add.
pub(crate) fn solve(
    products: Vec<f64>,
    moments: Vec<f64>,
    ridge: impl Fn(usize, f64) -> f64,
) -> Option<Vec<f64>> {
    let mut lower = products;
    let mut weights = moments;
    for row in 0..weights.len() {
        let (above, own) = lower.split_at_mut(row_start(row));
        for column in 0..row {
            let other = &above[row_start(column)..row_start(column + 1)];
            own[column] = (own[column] - dot(&own[..column], other)) / other[column];
        }
        own[row] = (own[row] + ridge(row, own[row]) - dot(&own[..row], own)).sqrt();
        weights[row] = (weights[row] - dot(&own[..row], &weights)) / own[row];
    }
    for row in (0..weights.len()).rev() {
        let own = &lower[row_start(row)..row_start(row + 1)];
        weights[row] /= own[row];
        (0..row).for_each(|column| weights[column] -= own[column] * weights[row]);
    }
    weights.iter().all(|weight| weight.is_finite()).then_some(weights)
}

/// Returns where a row of a lower triangle starts.
pub(crate) fn row_start(row: usize) -> usize {
    row * (row + 1) / 2
}

/// Returns the dot product, over the length of the first. Four sums at once are four times as fast as one.
pub(crate) fn dot(one: &[f64], other: &[f64]) -> f64 {
    let (ones, one_rest) = one.as_chunks::<4>();
    let (others, other_rest) = other[..one.len()].as_chunks::<4>();
    let mut sums = [0.0; 4];
    for (one, other) in ones.iter().zip(others) {
        (0..4).for_each(|at| sums[at] += one[at] * other[at]);
    }
    sums.into_iter().chain(one_rest.iter().zip(other_rest).map(|(one, other)| one * other)).sum()
}
