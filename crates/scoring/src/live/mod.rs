//! Scores a run while it is being played, for the live pages.
//!
//! An [`IncrementalScorer`] follows one match and gives its [`MatchSeries`].
//! [`Scores::interim`](crate::Scores::interim) pools the estimates of all the matches into standings.

mod interim;
mod scorer;
mod series;

pub(crate) use interim::{BegunMatch, pool, pool_by_player};
pub use scorer::{IncrementalScorer, ScoredSeat, SeatObserver};
pub use series::{BigPot, Checkpoint, MatchSeries, Point};
