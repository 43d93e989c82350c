//! The Poker Hand History format. `docs/phh.md` says what is written and what is read.

mod variant;
mod write;

pub use write::{Played, write_hand};
