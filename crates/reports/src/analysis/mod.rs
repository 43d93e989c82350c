//! Finds things in a run's hands.

mod search;

pub use search::{Filter, Found, Search};
