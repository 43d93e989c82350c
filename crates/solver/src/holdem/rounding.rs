//! Keeps a turn's probabilities in a byte each, and no finer than is worth the room.
//!
//! The rows have the parts of the first move for every bucket, then those of the second, and so on. The last move has the
//! parts that are left.

use itertools::Itertools;

use super::{
    buckets,
    tree::{Move, Turn},
};

/// Probabilities are multiples of one in this many.
const PARTS: u8 = 24;
/// A bucket that plays to a turn at least this often is rounded to steps of this many parts. One that comes more seldom
/// than any of these plays as its neighbour does.
const STEPS: [(f32, u8); 3] = [(0.1, 2), (0.01, 6), (0.001, 12)];

/// Fills a turn's rows from the weights of its moves in each bucket. `full_weights` are those of buckets that always
/// play to the turn.
pub fn write_turn<'a>(
    rows: &mut [u8],
    moves: &[Move],
    buckets: impl Iterator<Item = &'a [f32]>,
    full_weights: &[f32],
) {
    let mut parts = moves.iter().map(|&own| if own == Move::CheckOrCall { PARTS } else { 0 }).collect_vec();
    for (bucket, (weights, full)) in buckets.zip(full_weights).enumerate() {
        let total: f32 = weights.iter().sum();
        if let Some(&(_, step)) = STEPS.iter().find(|(least, _)| total / full >= *least) {
            // A starting hand has few rows, and every hand depends on one of them.
            let step = if full_weights.len() == buckets::count(0) { 1 } else { step };
            parts.fill(0);
            for _ in 0..PARTS / step {
                let shortfall =
                    |(weight, &part): (&f32, &u8)| weight / total * f32::from(PARTS) - f32::from(part);
                let shortest = weights.iter().zip(&parts).map(shortfall).position_max_by(f32::total_cmp);
                parts[shortest.unwrap_or(0)] += step;
            }
        }
        rows.iter_mut()
            .skip(bucket)
            .step_by(full_weights.len())
            .zip(&parts)
            .for_each(|(byte, &part)| *byte = part);
    }
}

/// Returns a bucket's probability of the move with this index.
pub fn probability(turn: &Turn<u8>, bucket: usize, index: usize) -> f64 {
    let mut parts = turn.rows.iter().skip(bucket).step_by(buckets::count(turn.round));
    let rest = parts.clone().fold(PARTS, |rest, &part| rest.saturating_sub(part));
    f64::from(parts.nth(index).copied().unwrap_or(rest)) / f64::from(PARTS)
}
