use std::fmt;

use sha2::{Digest, Sha256};
use siphasher::sip::SipHasher24;

use super::{
    Deck,
    shuffle::{Key, shuffle},
};
use crate::Seat;

/// The one secret behind a match. Each use has a key of its own, so what bots are given says nothing about
/// the cards.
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
    /// Any text will do.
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

    /// A commitment that can be given out before play.
    pub fn hash(&self) -> [u8; 32] {
        key("hash", &self.text)
    }

    /// The deck of one deal. Deals count from 1, and any of them is reached at once.
    pub fn deck(&self, deal: u64) -> Deck {
        Deck::shuffled(self.deck_key, deal)
    }

    /// Puts players in the order of the seat draw with this number.
    pub fn draw_seats<T>(&self, draw: u64, players: &mut [T]) {
        shuffle(players, &self.seating_key, draw, 0);
    }

    /// The randomness that a bot is given for one decision. `decision` counts that seat's turns, from 0.
    pub fn turn_seed(&self, deal: u64, seat: Seat, decision: u32) -> u64 {
        self.turn_hasher.hash(&decision_bytes(deal, seat, decision))
    }

    /// From 0 up to 1: what picks among the actions of a mixed strategy. No bot is ever told it.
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
