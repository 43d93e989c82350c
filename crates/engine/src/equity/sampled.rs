//! Estimates equities from random deals. They come from ChaCha20's raw words, so that a seed gives the same ones in
//! every version.

use rand::{Rng, SeedableRng, rngs::ChaCha20Rng};

use super::{Equities, EquityError, Matchup, Tally};
use crate::{CardSet, Cards, dealing::below};

/// Sampling gives up when it has taken this many tries for each deal so far, and for `SPARE_DEALS` more.
const MAX_TRIES_PER_DEAL: u64 = 1_000;
const SPARE_DEALS: u64 = 20;

pub(super) fn random_words(seed: u64) -> ChaCha20Rng {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    ChaCha20Rng::from_seed(key)
}

impl Matchup {
    /// Samples this many deals. `keep_going` is told of the [work](Self::work) as it is done, and stops the count
    /// by returning false.
    pub fn sampled(
        &self,
        samples: u32,
        seed: u64,
        mut keep_going: impl FnMut(u64) -> bool,
    ) -> Result<Equities, EquityError> {
        let words = &mut random_words(seed);
        let running_total = |total: &mut f64, weight| {
            *total += weight;
            Some(*total)
        };
        let totals: Vec<Vec<f64>> = (self.ranges.iter())
            .map(|(_, hands)| hands.iter().map(|hand| hand.weight).scan(0.0, running_total).collect())
            .collect();

        let mut tally = Tally::new(self, &mut keep_going);
        let mut clashes = 0;
        while tally.deals < samples.into() {
            let Some(mut used) = self.pick_from_ranges(&totals, &mut tally.holes, words) else {
                clashes += 1;
                if clashes > (tally.deals + SPARE_DEALS) * MAX_TRIES_PER_DEAL {
                    return Err(EquityError::Hopeless);
                }
                tally.spend(self.ranges.len())?;
                continue;
            };
            // Whatever the others hold, these have equally many ways, so they need no second try.
            for &player in &self.random {
                tally.holes[player] = self.fill(Cards::NONE, self.hole_cards, &mut used, words);
            }
            tally.board = self.fill(self.board, self.board_cards, &mut used, words);
            tally.show_down(1.0)?;
        }
        tally.finish()
    }

    /// After a clash all hands are picked again. Picking only the last again would favour the earlier players.
    fn pick_from_ranges(
        &self,
        totals: &[Vec<f64>],
        holes: &mut [Cards],
        words: &mut ChaCha20Rng,
    ) -> Option<CardSet> {
        let mut used = CardSet::EMPTY;
        for ((player, hands), totals) in self.ranges.iter().zip(totals) {
            let (all, lower) = totals.split_last().expect("no range is empty");
            let lot = (words.next_u64() >> 11) as f64 / (1u64 << 53) as f64 * all;
            let hand = &hands[lower.partition_point(|&total| total <= lot)];
            if hand.set.intersects(used) {
                return None;
            }
            holes[*player] = hand.cards;
            used |= hand.set;
        }
        Some(used)
    }

    fn fill(&self, mut cards: Cards, count: usize, used: &mut CardSet, words: &mut ChaCha20Rng) -> Cards {
        while cards.len() < count {
            let card = self.stub[below(self.stub.len() as u32, words) as usize];
            if !used.contains(card) {
                *used |= CardSet::of(card);
                cards.push(card);
            }
        }
        cards
    }
}
