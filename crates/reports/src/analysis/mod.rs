//! Finds things in a run's hands. Nothing here formats its results.

mod card_pattern;
mod search;

pub use search::{Filter, Found, Search};
