//! A bot's `env`. Its values may be secrets, so they are never stored or printed, not even in a refusal.

use std::collections::BTreeMap;

use felt_arena_runner::launcher::Env;
use felt_arena_text::quoted;

use super::parse::*;

const MAX_VARIABLES: usize = 200;
const MAX_VALUE_BYTES: usize = 32 << 10;

/// `Variables` hold the place and the value of each variable. One with no value is passed on from the referee.
pub struct Variables(BTreeMap<String, (Place, Option<String>)>);

impl Setting for Variables {
    type Value = Self;

    fn read(raw: &Raw) -> Result<Self> {
        let Content::Map(entries) = &raw.content else {
            return raw.place.refuse("`env` must be a map", "for example, write `env: {MODEL: small}`");
        };
        if entries.len() > MAX_VARIABLES {
            return raw.place.refuse(format!("`env` has more than {MAX_VARIABLES} variables"), "use a file");
        }
        let mut variables = BTreeMap::new();
        for (name, Raw { place, content }) in entries {
            check_variable_name("env", name, place)?;
            let value = match content {
                Content::Empty => None,
                Content::Text(text) if text.len() <= MAX_VALUE_BYTES && !text.contains('\0') => {
                    Some(text.clone())
                }
                _ => {
                    let cause = format!("{} must be text of up to 32 KiB, with no NUL", quoted(name));
                    return place.refuse(cause, "put it in quotes, or in a file");
                }
            };
            if variables.insert(name.clone(), (place.clone(), value)).is_some() {
                return place.refuse(format!("{} is set twice", quoted(name)), "keep one");
            }
        }
        Ok(Self(variables))
    }

    fn schema(_: &mut SchemaGenerator) -> Schema {
        variables_schema(any_scalar())
    }
}

/// Refuses a name that a variable under this key cannot have.
pub fn check_variable_name(key: &str, name: &str, place: &Place) -> Result<()> {
    if name.is_empty() || !name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
        return place
            .refuse(format!("a name in `{key}` has only letters, digits and `_`"), "write `NAME: value`");
    }
    if name.to_ascii_uppercase().starts_with("ARENA_") {
        return place
            .refuse(format!("{} is the referee's to set", quoted(name)), "choose a name without ARENA_");
    }
    Ok(())
}

/// Returns the schema of a map from the names of variables to these values.
pub fn variables_schema(value: Schema) -> Schema {
    json_schema!({
        "type": "object",
        "propertyNames": {"pattern": "^[A-Za-z0-9_]+$", "not": {"pattern": "^ARENA_"}},
        "additionalProperties": value,
    })
}

impl Variables {
    pub fn resolve(&self) -> Result<Env> {
        let variables = self.0.iter().map(|(name, (place, value))| {
            if value.is_none() && std::env::var_os(name).is_none() {
                let cause = format!("{} has no value here, nor in the environment", quoted(name));
                return place.refuse(cause, "give it one, or export it before you run arena");
            }
            Ok((name.clone(), value.clone()))
        });
        variables.collect::<Result<_>>().map(Env)
    }
}
