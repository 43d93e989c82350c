//! The referee of Felt Arena, as a state machine with no I/O: turns come out, answers and the time go in, and
//! records come out.
//!
//! | module | what it holds |
//! |---|---|
//! | [`settings`] | What a run plays: the game, the format, the bots and the clock. |
//! | [`plan`] | The matches of a run, and the deals of each. |
//! | [`formats`] | Who sits where, with what: ladders, ring games and tournaments. |
//! | [`play`] | The [`Referee`](play::Referee), which deals the hands, asks for turns and judges the answers. |
//! | [`record`] | What was played, in the bytes that the store keeps. |
//!
//! This plays a seeded match in one process. It prints the run's digest, as
//! `arena match builtin:call builtin:fold --hands 1000 --seed 42` does, and then the match's, as `--json` has it.
//!
//! ```
#![doc = include_str!("../examples/one_match.rs")]
//! ```

pub mod formats;
pub mod limits;
pub mod plan;
pub mod play;
pub mod record;
pub mod settings;
