//! The means by which keys are declared and parsed. A file that declares keys imports all of them.

mod key;
mod section;
mod values;

pub use felt_arena_text::yaml::{Content, Place, Raw, parse_yaml};
pub use key::{Given, Key, Setting};
pub use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
pub use section::{Section, given_keys, properties};
pub use serde::{Deserialize, Serialize};
pub use values::*;

pub type Result<T, E = felt_arena_text::InputError> = std::result::Result<T, E>;
