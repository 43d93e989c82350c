//! Finds things in a run's hands.

mod search;
mod stats;

pub use search::{Filter, Found, Search};
pub use stats::{BotStats, CostlyHand, Frequency, GroupTotals, Habits, HandGroup};

// The reports, the commands and the web pages import these types under the names on the right.
pub use self::{BotStats as Stats, GroupTotals as Line, HandGroup as Group};
