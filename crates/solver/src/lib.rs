//! Strategies for two-player poker, and best responses to them. The crate opens no files.
//!
//! - A [`Solver`] improves a [`Strategy`] for a [`Table`], one iteration at a time. It solves a small game exactly, and
//!   hold'em with buckets of hands and a few bet sizes.
//! - A [`BuiltInStrategy`] is one of those that `builtin:solver` plays.
//! - An [`Opponent`] is anything that can be asked what it would do with some cards.
//! - A [`BestResponse`] exploits an opponent exactly in a small game, and a [`LocalBestResponse`] does so one decision
//!   at a time in hold'em.
//!
//! This example solves Kuhn poker, and checks that a best response wins next to nothing:
//!
//! ```
//! use felt_arena_engine::{Preset, Setup};
//! use felt_arena_solver::{BestResponse, SmallGame, Solver, Table};
//!
//! let kuhn = Preset::named("kuhn").unwrap();
//! let table = Table::new("kuhn", kuhn.game(), Setup::new(&kuhn.stakes, [100, 100]))?;
//! let mut solver = Solver::new(table.clone(), "1")?;
//! (0..500).for_each(|_| solver.iterate());
//! let response = BestResponse::new(SmallGame::new(&table)?, &mut &solver.strategy())?;
//! assert!(response.chips_per_hand() < 0.001);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod built_in;
mod file;
mod holdem;
mod local_best_response;
mod public_hand;
mod small;
mod solver;
mod strategy;
mod table;

pub use built_in::BuiltInStrategy;
use felt_arena_engine::{Action, Cards, Hand};
pub use file::FileError;
pub use holdem::{ALL_HOLES, HoleBuckets, RangeMix};
pub use local_best_response::{Belief, LocalBestResponse};
pub use public_hand::earlier_turns;
pub use small::{BestResponse, HandLuck, SmallGame};
pub use solver::{Convergence, Solver};
pub use strategy::Strategy;
pub use table::{Table, TableError};

/// A `MixedAction` holds legal actions, with probabilities that sum to 1.
pub type MixedAction = Vec<(Action, f64)>;

/// An `Opponent` is a player whose strategy can be asked for.
pub trait Opponent {
    type Error;

    /// Returns what the seat to act would do with each of these hole cards. No hole card of `hand` is known.
    fn mixes(&mut self, hand: &Hand, holes: &[Cards]) -> Result<Vec<MixedAction>, Self::Error>;
}
