//! Writes and checks hands in the Poker Hand History (PHH) format, as `docs/reference/phh.md` describes.
//!
//! [`verify()`] checks whole files. A [`Splitter`] cuts each file into the text of its hands, and [`check()`] parses a
//! hand's fields and plays its actions in the engine, which alone knows the rules.

mod action;
mod amount;
mod check;
mod explain;
mod fields;
mod files;
mod parse;
mod replay;
mod split;
mod stacks;
mod syntax;
#[cfg(test)]
mod tests;
mod variant;
mod verify;
mod winnings;
mod write;

pub use check::{Tally, check};
pub use split::{HandText, Layout, Splitter};
pub use stacks::Rake;
pub use verify::verify;
pub(crate) use write::{HandToWrite, write_hand};

/// A `Failure` says why a hand fails the check.
#[derive(Debug)]
struct Failure {
    /// The offset of the mistake in the hand's text, if it is in one place.
    offset: Option<usize>,
    /// The action that is wrong, as a message names it.
    action: Option<String>,
    reason: String,
}

impl Failure {
    fn new(offset: impl Into<Option<usize>>, reason: impl Into<String>) -> Self {
        Self { offset: offset.into(), action: None, reason: reason.into() }
    }
}
