//! Who sits where, with what.

mod ladder;
mod lineups;
mod seating;

pub use ladder::{Match, plan};
pub use seating::Leg;
