//! Who sits where, with what. Each format is a [`Floor`](crate::referee::Floor) for the one referee.

mod circle;
mod drill;
mod leg;
mod ring;
mod stint;
mod tournament;
mod transcript;
#[cfg(test)]
mod trial;

pub use drill::Drill;
pub use leg::Leg;
pub use stint::{Cut, Stint, deal_again};
pub use transcript::{Direction, Sequel, Transcript};

use self::{ring::Ring, tournament::Series};
