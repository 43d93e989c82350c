//! Deals drawn from ChaCha20's raw words, so that a seed gives the same ones in every version.

use rand::{Rng, SeedableRng, rngs::ChaCha20Rng};

use super::{Equities, EquityError, Matchup, Tally};
use crate::{CardSet, Cards, dealing::below};

/// Sampling gives up when fewer than one try in this many fits, after a head start.
const TRIES_A_DEAL: u64 = 1_000;
const HEAD_START: u64 = 20;

impl Matchup {
    /// Samples so many deals. `go_on` is told of the [work](Self::work) as it is done, and may stop it.
    pub fn sampled(
        &self,
        samples: u32,
        seed: u64,
        mut go_on: impl FnMut(u64) -> bool,
    ) -> Result<Equities, EquityError> {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let words = &mut ChaCha20Rng::from_seed(key);
        let running_total = |total: &mut f64, weight| {
            *total += weight;
            Some(*total)
        };
        let totals: Vec<Vec<f64>> = (self.ranges.iter())
            .map(|(_, hands)| hands.iter().map(|hand| hand.weight).scan(0.0, running_total).collect())
            .collect();

        let (mut tally, mut misfits) = (Tally::new(self, &mut go_on), 0);
        while tally.deals < samples.into() {
            let Some(mut used) = self.pick_listed(&totals, &mut tally.holes, words) else {
                misfits += 1;
                if misfits > (tally.deals + HEAD_START) * TRIES_A_DEAL {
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
    fn pick_listed(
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
            if hand.set.meets(used) {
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
