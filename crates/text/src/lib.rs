//! Reads what users write, and makes their text safe to print.
//!
//! A bot's name or a line of a file may hold anything, so it passes through [`printable`] or [`quoted`] on its way
//! to a terminal, and through [`spreadsheet_text`] on its way to a CSV file. Where names are changed,
//! [`distinct_names`] keeps them apart.
//!
//! ```
//! use felt_arena_text::{counted, did_you_mean, quoted, whole_number};
//!
//! assert_eq!(whole_number("10,000"), Some(10_000));
//! assert_eq!(counted(10_000, "hand"), "10,000 hands");
//! assert_eq!(quoted("red\x1b[31m"), "`red\\u{1b}[31m`");
//! assert_eq!(did_you_mean("omha", ["holdem", "omaha"]), "did you mean `omaha`?");
//! ```

mod file;
mod names;
mod number;
mod safe;
pub mod yaml;

pub use file::read_text;
pub use names::distinct_names;
pub use number::{counted, grouped, listed, ranges, whole_number};
pub use safe::{did_you_mean, printable, printable_path, quoted, shell_line, spreadsheet_text};

/// A mistake in a command or a file, for which the program exits with 2. The message gives the place, the cause
/// and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InputError(pub String);
