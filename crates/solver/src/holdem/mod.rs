//! Heads-up hold'em, made small enough to solve: hands that are alike share a bucket, and bets have a few sizes.
//!
//! The buckets and the tree decide what the numbers of a strategy file mean. A change to either needs a new version of
//! the file's format.

mod buckets;
mod cfr;
mod deal;
mod every_hole;
mod play;
mod rounding;
mod tree;

pub use cfr::SampledCfr;
pub use every_hole::{ALL_HOLES, HoleBuckets, RangeMix};
pub use play::HoldemStrategy;
