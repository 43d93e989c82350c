//! From a stored run to scores. `docs/scoring.md` explains the method.

mod estimate;
pub mod luck;
mod method;
mod outcomes;
mod pass;
mod ring;
mod room;
mod scores;
mod tournament;

pub use estimate::{Estimate, Rate};
pub use method::Method;
pub use ring::{Account, Books};
pub use scores::{BotScore, Detail, MatchScore, Scores};
pub use tournament::{Figure, Outcome, Record, Tournaments};
