//! The Poker Hand History format. `docs/phh.md` says what is written and what is read.
//!
//! To be checked, a file is `split` into hands, each hand's `fields` become a `record`, and `replay` feeds
//! that to the engine, which alone knows the rules.

mod action;
mod amount;
mod check;
mod explain;
mod fields;
mod record;
mod replay;
mod split;
#[cfg(test)]
mod tests;
mod variant;
mod write;

pub use check::{Tally, check};
pub use split::{Layout, Piece, Splitter};
pub use write::{Played, write_hand};

/// Why a hand fails.
#[derive(Debug)]
struct Failure {
    /// The offset of the fault in the hand's text, if it has one place.
    at: Option<usize>,
    /// The action at fault, as a message names it.
    action: Option<String>,
    reason: String,
}

impl Failure {
    fn new(at: impl Into<Option<usize>>, reason: impl Into<String>) -> Self {
        Self { at: at.into(), action: None, reason: reason.into() }
    }
}
