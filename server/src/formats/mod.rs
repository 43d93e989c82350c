//! Who sits where, with what. Each format is a [`Floor`](crate::referee::Floor) for the one referee.

mod circle;
mod ladder;
mod plan;
mod ring;
mod tournament;
#[cfg(test)]
mod trial;

pub use ladder::{Leg, pairings};
pub use plan::{Earlier, Edition, Match, Plan, Purpose, plan, seed_of};
pub use ring::Ring;
pub use tournament::{Series, recorded_view};
