//! Finds things in a run's hands. Nothing here formats its results.

mod card_pattern;
mod search;
mod spot;
mod stats;

pub use search::{Filter, FoundHand, Search};
pub use spot::{parse_actions, parse_stacks};
pub use stats::{BotStats, CostlyHand, Frequency, GroupTotals, Habits, HandGroup};
