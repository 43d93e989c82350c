//! What is kept of a hand that cannot be stored yet.

use super::{Damaged, EncodedHand, HandRecord};
use crate::plan::LegId;

/// A hand as far as it has been played. It is unfinished, or waits for an earlier hand of its leg. A run that is
/// stopped keeps such hands, so that their answers need not be asked for again.
#[derive(Clone, Debug)]
pub struct SavedHand {
    pub leg: LegId,
    /// The hand's index in its leg.
    pub index: u64,
    /// The number of decisions so far.
    pub decisions: u32,
    /// The hand, encoded as a finished one is.
    pub record: Vec<u8>,
}

impl SavedHand {
    /// Returns `None` for a hand in which nobody has decided anything, since the seed alone gives it again.
    pub(crate) fn new(leg: LegId, index: u64, record: Vec<u8>) -> Option<Self> {
        let decisions = EncodedHand::next_in(&mut &record[..]).and_then(|hand| hand.decisions()).ok()?;
        (decisions > 0).then_some(Self { leg, index, decisions, record })
    }

    /// Reads the hand, whose match has this many `players`.
    pub(crate) fn read(&self, players: usize) -> Result<HandRecord, Damaged> {
        EncodedHand::next_in(&mut &self.record[..])?.read(players)
    }
}
