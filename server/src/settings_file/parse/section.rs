//! Reads a map of keys into the struct that declares them.

use std::collections::{BTreeMap, HashMap};

use felt_arena_text::{InputError, did_you_mean, quoted};
use itertools::Itertools;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{
    Serialize,
    de::{DeserializeOwned, value::MapDeserializer},
};
use serde_json::{Map, Value};

use super::{Content, Place, Raw, Result, Setting};
use crate::settings_file::{bots::BotKeys, game::GameKeys, top_level::TopKeys};

/// A `Section` is a struct of [`Key`](super::key::Key)s that stands for one kind of map in the file. It may flatten
/// groups of keys that it shares with other sections, but such a group may not flatten another.
pub trait Section: DeserializeOwned + JsonSchema {
    /// Reads what may be written in the place of the map, such as a game's name.
    fn from_shorthand(_: &Raw) -> Option<Self> {
        None
    }

    fn shorthand_schema(_: &mut SchemaGenerator) -> Option<Schema> {
        None
    }
}

impl<T: Section> Setting for T {
    type Value = Self;

    fn read(raw: &Raw) -> Result<Self> {
        let Content::Map(entries) = &raw.content else {
            let example = || format!("{}: …", properties::<T>().keys().next().map_or("key", String::as_str));
            return Self::from_shorthand(raw)
                .ok_or_else(|| raw.is_not("a map of keys and values", &example()));
        };
        // Each value goes to its field with its place, in the tree that serde_json offers as a deserializer.
        let fields = entries
            .iter()
            .map(|(_, value)| (&*value.place.key, serde_json::to_value(value).unwrap_or_default()));
        // A `Key` takes any value, so only the name of a key can be wrong.
        Self::deserialize(MapDeserializer::new(fields)).map_err(|error| {
            wrong_key::<T>(raw, entries).unwrap_or_else(|| raw.place.error(error, "check the keys"))
        })
    }

    fn schema(generator: &mut SchemaGenerator) -> Schema {
        let map = Self::json_schema(generator);
        Self::shorthand_schema(generator)
            .map_or(map.clone(), |shorthand| json_schema!({"anyOf": [shorthand, map]}))
    }
}

/// Returns the error for the first key that the section does not have, or that is set twice.
fn wrong_key<T: Section>(map: &Raw, entries: &[(String, Raw)]) -> Option<InputError> {
    let known = properties::<T>();
    let mut seen = HashMap::new();
    entries.iter().find_map(|(written, Raw { place, .. })| {
        let key = &place.key;
        if known.contains_key(key) {
            let first = seen.insert(key, place)?;
            return Some(place.error(format!("`{key}` is set twice, first at {first}"), "keep one"));
        }
        let remedy = match map.place.key.as_str() {
            "" if properties::<GameKeys>().contains_key(key) => {
                "move it into `game`, as in `game: {preset: holdem, seats: 6}`".to_owned()
            }
            "" if properties::<BotKeys>().contains_key(key) => "move it into a bot's entry".to_owned(),
            outer if properties::<TopKeys>().contains_key(key) => {
                format!("move it out of `{outer}`, to the top level")
            }
            _ => did_you_mean(key, known.keys().map(String::as_str)),
        };
        Some(place.error(format!("unknown key {}", quoted(written)), remedy))
    })
}

/// Returns the places of those keys of a group that were given, in the order of their lines.
pub fn given_keys(group: &impl Serialize) -> impl Iterator<Item = Place> {
    let places: BTreeMap<String, Option<Place>> =
        serde_json::to_value(group).and_then(serde_json::from_value).unwrap_or_default();
    places.into_values().flatten().sorted_by_key(|place| place.line)
}

/// Returns the schema of each key that a struct declares.
pub fn properties<T: JsonSchema>() -> Map<String, Value> {
    match T::json_schema(&mut SchemaGenerator::default()).remove("properties") {
        Some(Value::Object(properties)) => properties,
        _ => Map::new(),
    }
}
