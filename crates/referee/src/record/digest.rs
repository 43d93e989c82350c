//! The hashes by which two runs are known to have played the same hands.

use sha2::{Digest, Sha256};

use super::EncodedHand;

/// A hash of a match's cards, actions and payoffs, in the order of the hands' numbers.
#[derive(Clone, Default)]
pub struct MatchDigest(Sha256);

impl MatchDigest {
    pub fn add(&mut self, hand: &EncodedHand) {
        self.0.update((hand.play.len() as u32).to_le_bytes());
        self.0.update(hand.play);
    }

    pub fn to_hex(&self) -> String {
        hex::encode(self.0.clone().finalize())
    }
}

/// A hash of the digests of a run's matches, in the order of their numbers.
#[derive(Default)]
pub struct RunDigest(Sha256);

impl RunDigest {
    pub fn add(&mut self, digest: &MatchDigest) {
        self.0.update(digest.0.clone().finalize());
    }

    pub fn to_hex(&self) -> String {
        hex::encode(self.0.clone().finalize())
    }
}
