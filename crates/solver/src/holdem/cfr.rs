//! Monte Carlo CFR that samples the cards and walks all the betting, for many hands at once (Johanson and others, 2012).
//!
//! Later iterations weigh more: in proportion in the regrets, and by the square in the average strategy. Threads share
//! out the branches of one iteration, so the result does not depend on their number.

use std::array;

use felt_arena_engine::Seed;
use rayon::prelude::*;

use super::{
    HoldemStrategy, buckets,
    deal::{ByHand, Deal, HANDS},
    rounding,
    tree::{MAX_MOVES, Node, Turn},
};
use crate::{Table, TableError};

/// The branches of later rounds are too small to be worth a thread.
const PARALLEL_ROUNDS: usize = 2;

/// A `SampledCfr` solves hold'em. In its tree, a bucket's row has the regret of each move, and then the weight of each
/// in the average strategy.
pub struct SampledCfr {
    root: Node<f32>,
    seed: Seed,
}

struct Iteration {
    deal: Deal,
    weight: f32,
}

impl SampledCfr {
    pub fn new(table: &Table, seed: &str) -> Result<Self, TableError> {
        Ok(Self { root: Node::new(table, |moves| 2 * moves)?, seed: Seed::new(seed) })
    }

    /// Plays the iteration with this number, from 1.
    pub fn iterate(&mut self, number: u64) {
        let iteration = Iteration { deal: Deal::new(&self.seed.deck(number)), weight: number as f32 };
        iteration.values(&mut self.root, [&[1.0; HANDS]; 2]);
    }

    /// Returns the sum of every bucket's largest regret, for a hand and a seat, in smallest bets.
    pub fn regret(&mut self, iterations: u64) -> f64 {
        let mut total = 0.0;
        self.root.for_each_turn(&mut |turn| {
            let moves = turn.moves.len();
            let largest = |row: &[f32]| f64::from(row[..moves].iter().copied().fold(0.0, f32::max));
            total += turn.rows.chunks(2 * moves).map(largest).sum::<f64>();
        });
        let weights = iterations.max(1) as f64 * (iterations + 1) as f64 / 2.0;
        total / weights / (2 * HANDS * HANDS) as f64
    }

    pub fn average_strategy(&mut self, table: &Table) -> HoldemStrategy {
        let mut strategy = HoldemStrategy::new(table).expect("this table has a tree");
        // A bucket's largest weight in any turn of its round is about what it has if it always plays to a turn.
        let mut largest: [_; 4] = array::from_fn(|round| vec![f32::MIN_POSITIVE; buckets::count(round)]);
        self.root.for_each_turn(&mut |turn| {
            for (most, weights) in largest[turn.round].iter_mut().zip(average_weights(turn)) {
                *most = most.max(weights.iter().sum());
            }
        });
        let mut targets = strategy.bytes().into_iter();
        self.root.for_each_turn(&mut |turn| {
            let rows = targets.next().expect("the trees are alike");
            rounding::write_turn(rows, &turn.moves, average_weights(turn), &largest[turn.round]);
        });
        strategy
    }

    /// Returns all that changes in an iteration.
    pub fn numbers(&mut self) -> Vec<&mut [f32]> {
        self.root.all_rows()
    }
}

impl Iteration {
    /// Returns what each hand of each seat wins from a node on, summed over the other seat's hands. `reach` has each
    /// hand's chance of playing to the node.
    fn values(&self, node: &mut Node<f32>, reach: [&ByHand; 2]) -> [ByHand; 2] {
        match *node {
            Node::Fold { seat: folder, loss } => array::from_fn(|seat| {
                [sum(reach[1 - seat]) * if seat == folder { -loss } else { loss }; HANDS]
            }),
            Node::Showdown { loss } => array::from_fn(|seat| self.deal.showdown(seat, reach[1 - seat], loss)),
            Node::Turn(_) if sum(reach[0]) + sum(reach[1]) == 0.0 => [[0.0; HANDS]; 2],
            Node::Turn(ref mut turn) => self.values_of_turn(turn, reach),
        }
    }

    fn values_of_turn(&self, turn: &mut Turn<f32>, reach: [&ByHand; 2]) -> [ByHand; 2] {
        let seat = turn.seat;
        let moves = turn.moves.len();
        let groups = &self.deal.groups[seat][turn.round];
        let strategy = current_strategy(turn, &groups.buckets);

        // Each move gets its value for each group, and its part of the node's value for each hand.
        let mut results = [([0.0; HANDS], [[0.0; HANDS]; 2]); MAX_MOVES];
        let play = |((child, shares), (by_group, values)): ((_, _), &mut (ByHand, [ByHand; 2]))| {
            let shares = groups.spread(shares);
            let own_reach = array::from_fn(|hand| reach[seat][hand] * shares[hand]);
            let mut reach = reach;
            reach[seat] = &own_reach;
            *values = self.values(child, reach);
            *by_group = groups.totals(&values[seat]);
            values[seat].iter_mut().zip(&shares).for_each(|(value, share)| *value *= share);
        };
        if turn.round < PARALLEL_ROUNDS {
            turn.children.par_iter_mut().zip(&strategy).zip(&mut results).for_each(play);
        } else {
            turn.children.iter_mut().zip(&strategy).zip(&mut results).for_each(play);
        }

        let own_reach = groups.totals(reach[seat]);
        for (group, &bucket) in groups.buckets.iter().enumerate() {
            let (regrets, average) = turn.rows[bucket * 2 * moves..][..2 * moves].split_at_mut(moves);
            let value: f32 = (0..moves).map(|index| strategy[index][group] * results[index].0[group]).sum();
            for index in 0..moves {
                regrets[index] += self.weight * (results[index].0[group] - value);
                average[index] += self.weight * self.weight * own_reach[group] * strategy[index][group];
            }
        }
        let mut total = results[0].1;
        for (_, values) in &results[1..moves] {
            total
                .as_flattened_mut()
                .iter_mut()
                .zip(values.as_flattened())
                .for_each(|(sum, value)| *sum += value);
        }
        total
    }
}

/// Returns each bucket's weights in the average strategy.
fn average_weights(turn: &Turn<f32>) -> impl Iterator<Item = &[f32]> {
    turn.rows.chunks(2 * turn.moves.len()).map(|row| &row[turn.moves.len()..])
}

/// Returns each move's probability in each of these buckets, which is in proportion to its positive regret.
fn current_strategy(turn: &Turn<f32>, buckets: &[usize]) -> [ByHand; MAX_MOVES] {
    let moves = turn.moves.len();
    let mut strategy = [[0.0; HANDS]; MAX_MOVES];
    let mut totals = [0.0; HANDS];
    for (group, &bucket) in buckets.iter().enumerate() {
        for (shares, regret) in strategy.iter_mut().zip(&turn.rows[bucket * 2 * moves..][..moves]) {
            shares[group] = regret.max(0.0);
            totals[group] += shares[group];
        }
    }
    for shares in &mut strategy[..moves] {
        for (share, &total) in shares.iter_mut().zip(&totals[..buckets.len()]) {
            *share = if total > 0.0 { *share / total } else { 1.0 / moves as f32 };
        }
    }
    strategy
}

/// Adds in eight lanes, which the compiler may not do by itself, since the order changes a sum of floats.
fn sum(numbers: &ByHand) -> f32 {
    let add = |lanes: [f32; 8], chunk: &[f32; 8]| array::from_fn(|lane| lanes[lane] + chunk[lane]);
    numbers.as_chunks().0.iter().fold([0.0; 8], add).iter().sum()
}
