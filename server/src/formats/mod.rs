//! Who sits where, with what. Each format is a [`Floor`](crate::referee::Floor) for the one referee.

mod circle;
mod drill;
mod ladder;
mod plan;
mod ring;
mod stint;
mod tournament;
mod transcript;
#[cfg(test)]
mod trial;

pub use drill::Drill;
pub use ladder::{Leg, pairings};
pub use plan::{Earlier, Edition, Match, Plan, Purpose, Share, hands_in, plan};
pub use stint::{Cut, Stint, deal_again};
pub use transcript::{Direction, Sequel, Transcript};

use self::{plan::seed_of, ring::Ring, tournament::Series};
