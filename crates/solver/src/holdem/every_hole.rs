//! What a strategy does with every pair of hole cards at once, which is what it takes to follow its range.

use std::sync::LazyLock;

use felt_arena_engine::{Action, Card, Cards, Hand};
use itertools::Itertools;

use super::{
    HoldemStrategy,
    buckets::{BOARD_CARDS, Buckets},
    play::{LEAST_LIKELIHOOD, real_action},
    rounding::probability,
    tree::Turn,
};
use crate::public_hand::Decision;

/// The 1,326 pairs of hole cards, in the order that a [`RangeMix`] has.
pub static ALL_HOLES: LazyLock<Vec<[Card; 2]>> =
    LazyLock::new(|| Card::ALL.into_iter().array_combinations().collect());

/// A `RangeMix` has legal actions, each with its probability for each of [`ALL_HOLES`]. The probabilities of a pair
/// that shares a card with the board mean nothing.
pub type RangeMix = Vec<(Action, Vec<f32>)>;

/// `HoleBuckets` are a cache of the buckets of all hole cards, which hands with the same board can share.
#[derive(Default)]
pub struct HoleBuckets {
    rounds: [RoundBuckets; 4],
}

#[derive(Default)]
struct RoundBuckets {
    board: Cards,
    /// The buckets that occur on this board.
    buckets: Vec<usize>,
    /// The index in `buckets` of each pair of hole cards.
    of_hole: Vec<u8>,
}

impl RoundBuckets {
    fn new(round: usize, board: Cards) -> Self {
        let of_board = Buckets::new(round, &board);
        let on_board = board.set();
        let mut buckets = Vec::new();
        let mut index_of = |hole| {
            let bucket = of_board.of(hole);
            let known = buckets.iter().position(|&known| known == bucket);
            known.unwrap_or_else(|| {
                buckets.push(bucket);
                buckets.len() - 1
            }) as u8
        };
        let mut by_ranks = [[None; 13]; 13];
        let of_hole = ALL_HOLES.iter().map(|&hole @ [one, other]| {
            if on_board.contains(one) || on_board.contains(other) {
                0
            } else if of_board.goes_by_ranks(hole) {
                *by_ranks[one.rank() as usize][other.rank() as usize].get_or_insert_with(|| index_of(hole))
            } else {
                index_of(hole)
            }
        });
        Self { board, of_hole: of_hole.collect(), buckets }
    }
}

impl HoleBuckets {
    /// Returns the probability of one of a turn's moves with each pair of hole cards.
    fn probabilities(&mut self, board: &[Card], turn: &Turn<u8>, index: usize) -> impl Iterator<Item = f32> {
        let board: Cards = board[..BOARD_CARDS[turn.round]].iter().copied().collect();
        let round = &mut self.rounds[turn.round];
        if round.of_hole.is_empty() || round.board != board {
            *round = RoundBuckets::new(turn.round, board);
        }
        let mut by_bucket = [0.0; 256];
        for (share, &bucket) in by_bucket.iter_mut().zip(&round.buckets) {
            *share = probability(turn, bucket, index) as f32;
        }
        round.of_hole.iter().map(move |&bucket| by_bucket[usize::from(bucket)])
    }
}

impl HoldemStrategy {
    /// Returns the mix of every pair of hole cards. This is far quicker than asking [`mixes`](Self::mixes) for them all.
    pub fn range_mix(&self, hand: &Hand, decision: &Decision, buckets: &mut HoleBuckets) -> RangeMix {
        let board = hand.board();
        let readings = self.readings(hand, decision.seat);
        let mut mix = RangeMix::new();
        let mut totals = vec![0.0; ALL_HOLES.len()];
        for reading in &readings {
            let mut weights = vec![reading.weight as f32; ALL_HOLES.len()];
            for &(turn, index) in reading.own_moves.iter().filter(|_| readings.len() > 1) {
                for (weight, likelihood) in weights.iter_mut().zip(buckets.probabilities(&board, turn, index))
                {
                    *weight *= likelihood.max(LEAST_LIKELIHOOD as f32);
                }
            }
            match reading.turn_of(decision.seat, hand.round().into()) {
                Some(turn) => {
                    for (index, &own) in turn.moves.iter().enumerate() {
                        let shares = buckets.probabilities(&board, turn, index);
                        let action = decision.nearest_legal(real_action(own, decision));
                        add(&mut mix, action, shares.zip(&weights).map(|(share, weight)| share * weight));
                    }
                }
                None => add(&mut mix, Action::CheckOrCall, weights.iter().copied()),
            }
            totals.iter_mut().zip(&weights).for_each(|(total, weight)| *total += weight);
        }
        for (_, shares) in &mut mix {
            shares.iter_mut().zip(&totals).for_each(|(share, total)| *share /= total.max(f32::MIN_POSITIVE));
        }
        mix
    }
}

fn add(mix: &mut RangeMix, action: Action, weights: impl Iterator<Item = f32>) {
    match mix.iter_mut().find(|(known, _)| *known == action) {
        Some((_, sums)) => sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight),
        None => mix.push((action, weights.collect())),
    }
}
