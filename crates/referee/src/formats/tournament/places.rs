//! Who finishes where, and for how much.

use std::cmp::Reverse;

use felt_arena_engine::Chips;
use itertools::Itertools;

use super::prizes::divide;

/// A player who has gone out or has won, with what decides ties.
#[derive(Clone, Copy, Debug)]
pub(super) struct Finisher {
    pub player: u32,
    pub table: usize,
    /// The player's stack at the start of its last hand.
    pub stack: Chips,
}

/// A player's place and prize.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Finish {
    pub player: u32,
    pub place: usize,
    pub prize: Chips,
}

/// Returns the finishes of those who went out in one step, with `ahead` players still to be placed above them.
///
/// At one table the larger stack places higher. Stacks at different tables are not compared: the best
/// placed of each table tie with each other, then the next best, and so on.
/// A ticket cannot be shared: `no_ties` orders everyone by stack, and leaves equal
/// stacks in the order given.
pub(super) fn finishes(
    eliminated: &[Finisher],
    ahead: usize,
    prizes: &[Chips],
    no_ties: bool,
) -> Vec<Finish> {
    let by_stack = eliminated.iter().sorted_by_key(|out| Reverse(out.stack));
    let tiers = by_stack.enumerate().map(|(nth, out)| {
        let larger = eliminated.iter().filter(|other| other.table == out.table && other.stack > out.stack);
        (if no_ties { nth } else { larger.map(|other| other.stack).unique().count() }, out.player)
    });
    let mut finishes = Vec::new();
    for tied in tiers.sorted_by_key(|&(tier, _)| tier).collect_vec().chunk_by(|a, b| a.0 == b.0) {
        let above = ahead + finishes.len();
        let shares = divide(prizes.iter().skip(above).take(tied.len()).sum(), &vec![1; tied.len()]);
        finishes.extend(tied.iter().zip(shares).map(|(&(_, player), prize)| Finish {
            player,
            place: above + 1,
            prize,
        }));
    }
    finishes
}
