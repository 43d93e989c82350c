//! A value as the user wrote it, and where. Text stays text until a key's type says what it should be, so `007` is
//! a seed and not seven.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::Result;
use crate::{InputError, quoted};

/// A `Place` says where a value was given: on a line of a file, or on the command line.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Place {
    /// The name of the file, flag or argument.
    pub source: String,
    pub line: Option<u64>,
    /// The key whose value stands here, or nothing at the top of a file.
    pub key: String,
}

impl Place {
    /// Returns the place of a key that a flag, an argument or a whole file gives.
    pub fn new(source: &str, key: &str) -> Self {
        Self { source: source.to_owned(), line: None, key: key.to_owned() }
    }

    /// Returns the place of the key that a flag such as `--time-bank` or `--no-duplicate` sets.
    pub fn of_flag(flag: &str) -> Self {
        Self::new(flag, &field_name(flag.trim_start_matches("--no-").trim_start_matches('-')))
    }

    /// Returns the error for a mistake at this place.
    pub fn error(&self, cause: impl Display, remedy: impl Display) -> InputError {
        InputError(format!("{self}: {cause}; {remedy}"))
    }

    /// Fails with a mistake at this place.
    pub fn refuse<T>(&self, cause: impl Display, remedy: impl Display) -> Result<T> {
        Err(self.error(cause, remedy))
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.source),
            None => f.write_str(&self.source),
        }
    }
}

/// A `Raw` is a value that has no type yet. The place of a value in a map is that of its key.
#[derive(Clone, Serialize, Deserialize)]
pub struct Raw {
    pub place: Place,
    pub content: Content,
}

/// The `Content` of a value is what YAML can hold.
#[derive(Clone, Serialize, Deserialize)]
pub enum Content {
    Empty,
    Text(String),
    List(Vec<Raw>),
    /// The keys are as they were written, and one may be there twice.
    Map(Vec<(String, Raw)>),
}

impl Raw {
    pub fn text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    /// Returns the text as [`word`] spells it, or nothing if the value is not text.
    pub fn word(&self) -> String {
        word(self.text().unwrap_or_default())
    }

    /// Returns the error for a value that is not what its key takes.
    pub fn is_not(&self, wanted: &str, example: &str) -> InputError {
        let found = match &self.content {
            Content::Empty => "empty".to_owned(),
            Content::Text(text) => quoted(text),
            Content::List(_) => "a list".to_owned(),
            Content::Map(_) => "a map".to_owned(),
        };
        let subject = if self.place.key.is_empty() { "this".to_owned() } else { quoted(&self.place.key) };
        let cause = format!("{subject} is {found}, and must be {wanted}");
        self.place.error(cause, format!("for example, write `{example}`"))
    }
}

/// Returns the spelling in which names are compared: lower case, with hyphens between words.
pub fn word(text: &str) -> String {
    text.trim().to_lowercase().replace(['\'', '’'], "").replace(['_', ' '], "-")
}

/// Returns the name of the field that a key stands for, however the key is spelled.
pub(super) fn field_name(key: &str) -> String {
    word(key).replace('-', "_")
}
