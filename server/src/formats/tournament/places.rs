//! Who finishes where, and for how much.

use std::cmp::Reverse;

use felt_arena_engine::Chips;
use itertools::Itertools;

use crate::config::divide;

/// A player who is done, with what decides ties.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leaver {
    pub player: u32,
    pub table: usize,
    /// At the start of the hand.
    pub stack: Chips,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Finish {
    pub player: u32,
    pub place: usize,
    pub prize: Chips,
}

/// The finishes of those who went out in one step, with `ahead` players still to be placed above them.
///
/// At one table the larger stack places higher. Different tables cannot be compared, so the best of each tie,
/// then the next best, and so on. A ticket cannot be shared: `strict` orders everyone by stack, and leaves equal
/// stacks in the order given.
pub(super) fn finishes(leavers: &[Leaver], ahead: usize, prizes: &[Chips], strict: bool) -> Vec<Finish> {
    let by_stack = leavers.iter().sorted_by_key(|leaver| Reverse(leaver.stack));
    let tiers = by_stack.enumerate().map(|(nth, leaver)| {
        let larger = leavers.iter().filter(|other| other.table == leaver.table && other.stack > leaver.stack);
        (if strict { nth } else { larger.map(|other| other.stack).unique().count() }, leaver.player)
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
