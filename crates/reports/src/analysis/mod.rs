//! Finds things in a run's hands. Nothing here formats its results.

mod card_pattern;
mod search;
mod spot;

pub use search::{Filter, Found, Search};
pub use spot::{parse_actions, parse_stacks};
