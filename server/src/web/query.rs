//! The fields of an address's query, or of a form.

use felt_arena_text::{did_you_mean, quoted, whole_number};
use serde::Deserialize;

use super::{PageError, PageResult};

/// A `Query` is a list of keys with their values. A key may come more than once.
#[derive(Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct Query(pub Vec<(String, String)>);

impl Query {
    /// Returns the last value of a key.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    /// Returns one number. Other keys are ignored, since sites add their own to a link that is shared.
    pub fn number(&self, key: &str) -> PageResult<Option<u64>> {
        let given = self.0.iter().find(|(known, text)| known == key && !text.is_empty());
        let Some((_, text)) = given else { return Ok(None) };
        let error = format!("`{key}` must be a whole number, not {}.", quoted(text));
        whole_number(text).map(Some).ok_or(PageError::bad_request(error))
    }

    /// Returns whether a switch is on. One that is not given is off.
    pub fn switch(&self, key: &str) -> PageResult<bool> {
        let text = self.get(key).unwrap_or("off");
        match &*text.to_lowercase() {
            "true" | "on" | "1" => Ok(true),
            "false" | "off" | "0" => Ok(false),
            _ => Err(PageError::bad_request(format!("`{key}` is `true` or `false`, not {}.", quoted(text)))),
        }
    }

    /// Returns the fields that a form did not leave empty, and refuses any key that is not among `keys`.
    pub fn filters(&self, keys: &[&str]) -> PageResult<Self> {
        let mut filters = Self::default();
        for (key, value) in self.0.iter().filter(|(_, value)| !value.trim().is_empty()) {
            let key = key.to_lowercase().replace('-', "_");
            if !keys.contains(&&*key) {
                let remedy = did_you_mean(&key, keys.iter().copied());
                return Err(PageError::bad_request(format!("There is no filter {}; {remedy}", quoted(&key))));
            }
            filters.0.push((key, value.trim().to_owned()));
        }
        Ok(filters)
    }

    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.0.retain(|(known, _)| known != key);
        self.0.push((key.to_owned(), value.to_string()));
        self
    }

    /// Returns the query as the end of an address, from its `?` on.
    pub fn text(&self) -> String {
        format!("?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish())
    }
}
