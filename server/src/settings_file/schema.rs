//! The JSON Schema of `arena.yaml` and the help of its keys, which are both derived from the structs of keys.

use std::sync::LazyLock;

use schemars::{Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Map, Value};

use super::{bots::BotKeys, hosting::ServeKeys, parse::properties, top_level::TopKeys};

/// Returns the JSON Schema of the whole file.
pub fn schema() -> Value {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(adapt_for_editors));
    settings.into_generator().into_root_schema_for::<TopKeys>().to_value()
}

fn adapt_for_editors(schema: &mut Schema) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        let merge_key = schemars::json_schema!({"description": "Takes the keys of an anchored map."});
        properties.insert("<<".to_owned(), merge_key.into());
    }
    // An editor shows the description alone, and must not offer null for a key that has no default.
    if let Some(default) = default_text(schema.as_value()) {
        let description = format!("{} The default is {default}.", description(schema.as_value()));
        schema.insert("description".to_owned(), description.into());
    } else {
        schema.remove("default");
    }
}

/// Returns the help for a flag that sets this key, if the top level, a bot or `serve` has it.
pub fn help(key: &str) -> Option<String> {
    static SECTIONS: LazyLock<[Map<String, Value>; 3]> =
        LazyLock::new(|| [properties::<TopKeys>(), properties::<BotKeys>(), properties::<ServeKeys>()]);
    let schema = SECTIONS.iter().find_map(|section| section.get(key))?;
    let default = default_text(schema).map_or(String::new(), |default| format!(" [default: {default}]"));
    Some(format!("{}{default}", description(schema).trim_end_matches('.')))
}

fn description(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

fn default_text(schema: &Value) -> Option<String> {
    match &schema["default"] {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}
