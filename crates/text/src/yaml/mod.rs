//! Reads YAML into values that know where they were written. Settings files and game files are both read here.

mod parse;
mod raw;

pub use parse::parse_yaml;
pub use raw::{Content, Place, Raw, word};

type Result<T, E = crate::InputError> = std::result::Result<T, E>;
