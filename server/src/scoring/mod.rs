//! From a stored run to scores. `docs/scoring.md` explains the method.

mod estimate;
mod pass;
mod scores;

pub use estimate::Estimate;
pub use scores::{BotScore, MatchScore, Scores};
