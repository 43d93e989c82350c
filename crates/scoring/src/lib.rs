//! Scores the runs of Felt Arena: win rates with their intervals, the luck correction, rankings and sequential tests.
//!
//! Scoring reads a run through a [`HandSource`](felt_arena_referee::record::HandSource), which may be a store or a
//! run in memory. It uses nothing else, so the same hands always get the same scores.
//! `docs/experiments/scoring.md` explains the method.
//!
//! | to score | use | module |
//! |---|---|---|
//! | a finished ladder, ring game or series of tournaments | [`Scores::of`] | `formats`, with one module for each |
//! | a run that is still being played | [`IncrementalScorer`] and [`Scores::interim`] | `live` |
//! | a new bot against an old one, stage by stage | [`SequentialTest`] | `sequential` |
//! | the ladder of a host, which never ends | [`ServedLadder`] | `served` |
//! | the decision that probably cost most in a hand | [`CostlyDecision`] | `costly_decision` |
//! | whose play moves chips to whom | [`Collusion`] | `collusion` |
//! | each hand by itself, for an export | [`HandResults`] | `hand_results` |
//!
//! All these read hands through the one reader in `deals`, which takes the luck out of each deal with `luck`. The
//! [`Winnings`] of independent deals are the samples from which an [`Estimate`] is made.
//!
//! This plays a short match in one process, and prints each bot's win rate.
//!
//! ```
#![doc = include_str!("../examples/score_a_match.rs")]
//! ```

mod collusion;
mod costly_decision;
mod deals;
mod estimate;
mod formats;
mod hand_results;
mod least_squares;
mod live;
mod luck;
mod method;
mod places;
mod scores;
mod sequential;
mod served;
mod stretches;
mod winnings;

pub use collusion::{ChipFlow, Collusion, Sign, Suspicion};
pub use costly_decision::{CostlyAction, CostlyDecision};
pub use estimate::{Estimate, Rate, Z_95};
pub use formats::{
    FormatScores,
    ladder::{Gap, LadderScores, Rank, Sweep, Variant},
    ring::{LedgerEntry, RingLedger},
    tournament::{Finish, Ratio, TournamentRecord, TournamentResult, TournamentScores},
};
pub use hand_results::{HandResult, HandResults};
pub use live::{BigPot, Checkpoint, IncrementalScorer, MatchSeries, Point, ScoredSeat, SeatObserver};
#[cfg(feature = "training")]
pub use luck::training;
pub use method::{KnownStrategy, Method};
pub use places::Place;
pub use scores::{BotScore, MatchScore, Scores};
pub use sequential::{SequentialTest, StageResult, Verdict};
pub use served::{Career, ServedLadder, ServedStanding, agrees_with_hands, served_result_json};
pub use winnings::Winnings;
