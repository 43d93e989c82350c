//! Reads the environment variables that the referee sets.

use std::env;

/// Returns the variable's trimmed value, or `None` if it is unset or blank.
pub(crate) fn variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
