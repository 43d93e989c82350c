//! What users bring: their files, their text, and their mistakes.

mod file;
mod number;
mod text;

pub use file::read_text;
pub use number::{grouped, whole_number};
pub use text::{as_text, did_you_mean, printable, quoted};

/// A wrong call or file, which exits with 2. The message gives the place, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongInput(pub String);
