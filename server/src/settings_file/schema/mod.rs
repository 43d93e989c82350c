//! The JSON Schema of `arena.yaml`. Its keys are the lists that the readers use, and `help.rs` describes each.
//!
//! It is for editors, so it has the usual spelling of each word, and leaves ranges and conflicts to the readers.

mod help;

use felt_arena_engine::Preset;
use serde_json::{Map, Value, json};

use super::{bots, event, fixture, game, hosting, levels, settings};

/// A kind of map in the file.
#[derive(Clone, Copy, Debug)]
enum Section {
    Top,
    Game,
    Bot,
    Event,
    Level,
    Tickets,
    Serve,
    Tls,
    Fixture,
}

/// What a value looks like.
enum Shape {
    /// Any scalar.
    Text,
    Number,
    Switch,
    Time,
    Words(&'static [&'static str]),
    GameName,
    Command,
    Variables,
    List(&'static Shape),
    Either(&'static [Shape]),
    Keys(Section),
}

pub fn schema() -> Value {
    let mut schema = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "arena.yaml"});
    for (word, value) in Section::Top.schema().as_object().into_iter().flatten() {
        schema[word] = value.clone();
    }
    schema
}

impl Section {
    fn keys(self) -> Vec<&'static str> {
        match self {
            Self::Top => settings::all_keys(),
            Self::Game => game::KEYS.to_vec(),
            Self::Bot => bots::all_keys(),
            Self::Event => [event::OWN_KEYS, event::SHARED_KEYS].concat(),
            Self::Serve => hosting::KEYS.to_vec(),
            Self::Tls => hosting::TLS_KEYS.to_vec(),
            Self::Fixture => fixture::all_keys(),
            Self::Level => levels::KEYS.to_vec(),
            Self::Tickets => event::TICKET_KEYS.to_vec(),
        }
    }

    fn schema(self) -> Value {
        let property = |key: &str| {
            let schema = help::of(self, key).map_or(json!({}), |(_, shape, help)| {
                let mut schema = shape.schema();
                schema["description"] = (*help).into();
                schema
            });
            (key.to_owned(), schema)
        };
        let mut properties: Map<_, _> = self.keys().into_iter().map(property).collect();
        properties.insert("<<".to_owned(), json!({"description": "Takes the keys of an anchored map"}));
        let required: &[&str] = match self {
            Self::Tickets => event::TICKET_KEYS,
            _ => &[],
        };
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    }
}

impl Shape {
    fn schema(&self) -> Value {
        match self {
            Self::Text => json!({"type": ["string", "number", "boolean", "null"]}),
            Self::Number => {
                json!({"type": ["integer", "string"], "minimum": 0, "pattern": "^[0-9][0-9,_]*$"})
            }
            Self::Switch => json!({"enum": [true, false, "yes", "no", "on", "off"]}),
            Self::Time => {
                json!({"anyOf": [{"type": "string", "pattern": "^[0-9].*[a-z]$"}, {"enum": ["off", "none", false, 0]}]})
            }
            Self::Words(words) => json!({"enum": words}),
            // Other names and spellings are known too, so these are only offered.
            Self::GameName => {
                json!({"type": "string", "examples": Preset::all().iter().map(|game| game.name).collect::<Vec<_>>()})
            }
            Self::Command => json!({"type": ["string", "array"], "items": Self::Text.schema()}),
            Self::Variables => json!({
                "type": "object",
                "propertyNames": {"pattern": "^[A-Za-z0-9_]+$", "not": {"pattern": "^ARENA_"}},
                "additionalProperties": Self::Text.schema(),
            }),
            Self::List(item) => json!({"type": "array", "items": item.schema()}),
            Self::Either(shapes) => json!({"anyOf": shapes.iter().map(Self::schema).collect::<Vec<_>>()}),
            Self::Keys(section) => section.schema(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Section::*, help};

    #[test]
    fn every_key_has_its_line_of_help_and_no_line_is_left_over() {
        for section in [Top, Game, Bot, Event, Level, Tickets, Serve, Tls, Fixture] {
            let (mut keys, mut described) =
                (section.keys(), help::all(section).map(|line| line.0).collect::<Vec<_>>());
            keys.sort_unstable();
            described.sort_unstable();
            assert_eq!(keys, described, "bring config/schema/help.rs into line with the keys of {section:?}");
        }
    }
}
