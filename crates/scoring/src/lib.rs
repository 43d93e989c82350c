//! From a stored run to scores. `docs/scoring.md` explains the method.

mod course;
mod covariance;
mod estimate;
mod interim;
pub mod luck;
mod method;
mod outcomes;
mod pass;
mod ranking;
mod ring;
mod room;
mod scores;
mod sequence;
mod served;
mod stats;
mod tournament;
mod trial;

pub use course::{IncrementalScorer, MatchSeries};
pub use estimate::{Estimate, Rate};
pub use interim::Z_95;
pub use method::Method;
pub use ranking::Rank;
pub use ring::{Account, Books};
pub use scores::{BotScore, Detail, Ladder, MatchScore, Scores};
pub use served::{Served, Standing, agrees_with_hands, result_of};
pub use stats::{CostlyHand, Frequency, Group, Line, Stats};
pub use tournament::{Figure, Outcome, Record, Tournaments};
pub use trial::{Look, Trial, Verdict};
