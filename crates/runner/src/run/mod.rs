//! Plays one command's part of a run into the run's folder. `arena run`, `match`, `test` and `play` all come here.

mod invocation;
mod setup;
mod test;

pub use invocation::{Invocation, PlayStopped};
pub use setup::RunSetup;
pub use test::play_test;

/// The user pressed Ctrl-C, or the process was asked to end.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;
