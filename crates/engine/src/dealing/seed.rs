//! Derives all the randomness of a match from its seed.

use std::fmt;

use sha2::{Digest, Sha256};
use siphasher::sip::SipHasher24;

use super::{
    Deck,
    shuffle::{Key, shuffle},
};
use crate::Seat;

/// A `Seed` is the one secret behind a match. Each use has a key of its own, so the randomness that bots are given
/// says nothing about the cards.
#[derive(Clone)]
pub struct Seed {
    text: String,
    deck_key: Key,
    seating_key: Key,
    turn_hasher: SipHasher24,
    mix_hasher: SipHasher24,
}

fn key(purpose: &str, seed: &str) -> Key {
    Sha256::digest(format!("felt-arena/v1/{purpose}/{seed}")).into()
}

impl Seed {
    /// Makes a seed from any text.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        let hasher = |purpose| {
            SipHasher24::new_with_key(key(purpose, &text).first_chunk().expect("a key has 32 bytes"))
        };
        Self {
            deck_key: key("deck", &text),
            seating_key: key("seating", &text),
            turn_hasher: hasher("turn"),
            mix_hasher: hasher("mix"),
            text,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns a commitment to the seed, which can be given out before play.
    pub fn hash(&self) -> [u8; 32] {
        key("hash", &self.text)
    }

    /// Returns the deck of one deal. Deals count from 1, and no deck depends on those before it.
    pub fn deck(&self, deal: u64) -> Deck {
        self.top_of_deck(deal, usize::MAX)
    }

    /// Returns a deck whose first `count` cards are those of [`deck`](Self::deck). The rest are not shuffled, which
    /// saves time where they cannot be dealt.
    pub fn top_of_deck(&self, deal: u64, count: usize) -> Deck {
        Deck::shuffled(self.deck_key, deal, count)
    }

    /// Puts players in the order of the seat draw with this number.
    pub fn draw_seats<T>(&self, draw: u64, players: &mut [T]) {
        shuffle(players, &self.seating_key, draw, 0);
    }

    /// Returns the randomness that a bot is given for one decision. `decision` counts that seat's turns, from 0.
    pub fn turn_seed(&self, deal: u64, seat: Seat, decision: u32) -> u64 {
        self.turn_hasher.hash(&decision_bytes(deal, seat, decision))
    }

    /// Returns the number, from 0 up to 1, that picks among the actions of a mixed strategy. No bot is ever told
    /// it.
    pub fn mix_lot(&self, deal: u64, seat: Seat, decision: u32) -> f64 {
        (self.mix_hasher.hash(&decision_bytes(deal, seat, decision)) >> 11) as f64 / (1u64 << 53) as f64
    }
}

fn decision_bytes(deal: u64, seat: Seat, decision: u32) -> [u8; 16] {
    (u128::from(deal) | (seat as u128) << 64 | u128::from(decision) << 96).to_le_bytes()
}

/// Keeps the secret out of logs and panics.
impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Seed").finish_non_exhaustive()
    }
}
