//! Cuts one bot's hands in a ring game into equal stretches, each of which is a sample: the method of batch means.
//!
//! One hand's stacks come from the last, so hands are not independent, but long stretches nearly are.

use std::mem::take;

use crate::{Winnings, estimate::Samples};

/// This many stretches give a steady interval, and are few enough that each is long.
const MAX_STRETCHES: u64 = 30;

#[derive(Clone)]
pub(crate) struct Stretches {
    /// The number of hands that make up `count` stretches.
    hands: u64,
    count: u64,
    hands_added: u64,
    /// The winnings of each stretch that has ended.
    ended: Vec<Winnings>,
    /// The winnings of the stretch that is under way.
    current: Winnings,
}

fn count_for(hands: u64) -> u64 {
    hands.isqrt().clamp(1, MAX_STRETCHES)
}

impl Stretches {
    /// Prepares for a bot that has played this many hands. More may be added while its game goes on.
    pub fn new(hands: u64) -> Self {
        let hands = hands.max(1);
        Self {
            hands,
            count: count_for(hands),
            hands_added: 0,
            ended: Vec::new(),
            current: Winnings::default(),
        }
    }

    /// Returns whether the cuts are those for a bot that has played this many hands in all.
    pub fn are_cut_for(&self, hands: u64) -> bool {
        self.hands == hands.max(1) && self.count == count_for(hands)
    }

    pub fn add(&mut self, hand: Winnings) {
        self.hands_added += 1;
        // A stretch is so long that one result more would not change its variance.
        self.current += Winnings { squares: 0.0, ..hand };
        if self.hands_added * self.count >= (self.ended.len() as u64 + 1).saturating_mul(self.hands) {
            self.ended.push(take(&mut self.current));
        }
        if self.hands_added / 2 == self.hands {
            self.double();
        }
    }

    /// Makes room for twice the hands: with twice the stretches if those are not too many, and else with longer ones.
    fn double(&mut self) {
        self.hands *= 2;
        if 2 * self.count <= count_for(self.hands) {
            self.count *= 2;
        } else {
            self.ended = self.ended.as_chunks().0.iter().map(|&[one, next]| one + next).collect();
        }
    }

    /// Returns a sample for each stretch. The hands of a stretch that is under way count in the last.
    pub fn samples(&self) -> Samples {
        let mut samples = Samples::default();
        let (&last, earlier) = self.ended.split_last().unwrap_or((&Winnings::NONE, &[]));
        earlier.iter().for_each(|&stretch| samples.add(stretch));
        samples.add(last + self.current);
        samples
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// Returns the stretches after `played` hands that each won one chip.
    fn cut(expected: u64, played: u64) -> Stretches {
        let mut stretches = Stretches::new(expected);
        (0..played).for_each(|_| stretches.add(Winnings::uncorrected(1)));
        stretches
    }

    #[test]
    fn a_known_number_of_hands_makes_up_to_30_equal_stretches() {
        for (hands, count) in [(1, 1), (3, 1), (4, 2), (899, 29), (900, 30), (10_007, 30)] {
            let stretches = cut(hands, hands);
            assert!(stretches.are_cut_for(hands) && !stretches.are_cut_for(hands + 1));
            assert_eq!(stretches.samples().count, count);
            assert!(stretches.ended.iter().all(|stretch| stretch.raw.abs_diff((hands / count) as i64) <= 1));
        }
    }

    #[test]
    fn stretches_stay_few_and_equal_while_a_game_goes_on() {
        for (expected, played) in [0, 1, 7, 100, 901].into_iter().cartesian_product([2000, 4096, 9999]) {
            let stretches = cut(expected, played);
            let lengths = stretches.ended.iter().map(|stretch| stretch.raw);
            let (shortest, longest) = lengths.minmax().into_option().unwrap();
            assert!(longest - shortest <= 1, "{expected}, {played}");
            assert!((16..60).contains(&stretches.samples().count), "{expected}, {played}");
            assert_eq!(stretches.samples().chips, played.into());
        }
    }
}
