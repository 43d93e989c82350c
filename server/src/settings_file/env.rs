//! A bot's `env`. Its values may be secrets, so they are never stored or printed, not even in a refusal.

use std::collections::BTreeMap;

use felt_arena_runner::launcher::Env;
use felt_arena_text::{InputError, quoted};

use super::{Node, node::Value};

const MAX_VARIABLES: usize = 200;
const MAX_VALUE_BYTES: usize = 32 << 10;

pub(super) fn read(node: &Node) -> Result<Env, InputError> {
    let Value::Map(entries) = &node.value else {
        return Err(node.wrong("`env` must be a map", "for example, write `env: {MODEL: small}`"));
    };
    if entries.len() > MAX_VARIABLES {
        return Err(node.wrong(format!("`env` has more than {MAX_VARIABLES} variables"), "use a file"));
    }
    let mut variables = BTreeMap::new();
    for (key, value) in entries {
        let name = name(key)?;
        let value = match &value.value {
            Value::Empty if std::env::var_os(name).is_none() => {
                let cause = format!("{} has no value here, nor in the environment", quoted(name));
                return Err(key.wrong(cause, "give it one, or export it before you run arena"));
            }
            Value::Empty => None,
            Value::Text(text) if text.len() <= MAX_VALUE_BYTES && !text.contains('\0') => Some(text.clone()),
            _ => {
                let cause = format!("{} must be text of up to 32 KiB, with no NUL", quoted(name));
                return Err(key.wrong(cause, "put it in quotes, or in a file"));
            }
        };
        if variables.insert(name.to_owned(), value).is_some() {
            return Err(key.wrong(format!("{} is set twice", quoted(name)), "keep one"));
        }
    }
    Ok(Env(variables))
}

fn name(key: &Node) -> Result<&str, InputError> {
    let name = key.as_text().unwrap_or_default();
    if name.is_empty() || !name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
        return Err(key.wrong("a name in `env` has only letters, digits and `_`", "write `NAME: value`"));
    }
    if name.to_ascii_uppercase().starts_with("ARENA_") {
        return Err(
            key.wrong(format!("{} is the referee's to set", quoted(name)), "choose a name without ARENA_")
        );
    }
    Ok(name)
}
