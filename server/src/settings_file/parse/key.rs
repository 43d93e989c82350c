//! The type of every field that stands for a key.

use std::{borrow::Cow, fmt::Display};

use felt_arena_text::InputError;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, Serializer};

use super::{Content, Place, Raw, Result, any_scalar};

/// A `Setting` is a kind of value that a key can take.
pub trait Setting {
    type Value;

    fn read(raw: &Raw) -> Result<Self::Value>;

    /// Returns the shape that an editor expects. It has the usual spelling of each word, and leaves ranges to `read`.
    fn schema(_: &mut SchemaGenerator) -> Schema {
        any_scalar()
    }
}

/// A `Given` is a value that the user gave, with its place.
pub struct Given<V> {
    pub place: Place,
    pub value: V,
}

/// A `Key` holds what the user gave for one key, if anything.
///
/// A mistake in the value is reported only when the value is used. A value goes unused if a flag takes its
/// place, if every bot or event sets its own, or if it is under `serve` and the command is another.
#[derive(Deserialize)]
#[serde(from = "Raw", bound = "")]
pub struct Key<T: Setting>(Option<Box<Given<Result<T::Value>>>>);

impl<T: Setting> Key<T> {
    /// Reads a value that stands for the key with this name, though it was not written under it.
    pub fn read_as(key: &str, raw: &Raw) -> Self {
        let place = Place { key: key.to_owned(), ..raw.place.clone() };
        Self::from(Raw { place, content: raw.content.clone() })
    }

    /// Reads the text of an argument.
    pub fn parse(place: Place, text: &str) -> Self {
        Self::from(Raw { place, content: Content::Text(text.to_owned()) })
    }

    /// Gives the key the text of a flag, if that flag was passed.
    pub fn set_from_flag(&mut self, flag: &str, text: &Option<String>) {
        if let Some(text) = text {
            *self = Self::parse(Place::of_flag(flag), text);
        }
    }

    /// Gives the key a value that a flag stands for, if that flag was passed.
    pub fn set_if(&mut self, is_passed: bool, flag: &str, value: T::Value) {
        if is_passed {
            self.set(Place::of_flag(flag), value);
        }
    }

    pub fn set(&mut self, place: Place, value: T::Value) {
        self.0 = Some(Box::new(Given { place, value: Ok(value) }));
    }

    pub fn is_given(&self) -> bool {
        self.0.is_some()
    }

    pub fn place(&self) -> Option<&Place> {
        self.0.as_ref().map(|given| &given.place)
    }

    pub fn place_or<'a>(&'a self, other: &'a Place) -> &'a Place {
        self.place().unwrap_or(other)
    }

    /// Returns this key if it was given, and otherwise the one that it inherits from.
    pub fn or<'a>(&'a self, outer: &'a Self) -> &'a Self {
        if self.is_given() { self } else { outer }
    }

    /// Returns the value, or the mistake in it.
    pub fn get(&self) -> Result<Option<&T::Value>> {
        let value = self.0.as_ref().map(|given| given.value.as_ref());
        value.transpose().map_err(|error| InputError(error.0.clone()))
    }

    /// Returns the value for a change, unless it is missing or has a mistake.
    pub fn get_mut(&mut self) -> Option<&mut T::Value> {
        self.0.as_mut()?.value.as_mut().ok()
    }

    pub fn get_with_place(&self) -> Result<Option<(&T::Value, &Place)>> {
        Ok(self.get()?.zip(self.place()))
    }

    /// Fails if the key was given.
    pub fn forbid(&self, cause: impl Display, remedy: impl Display) -> Result<()> {
        self.place().map_or(Ok(()), |place| place.refuse(cause, remedy))
    }
}

impl<T: Setting<Value: Clone>> Key<T> {
    pub fn value(&self) -> Result<Option<T::Value>> {
        Ok(self.get()?.cloned())
    }

    pub fn value_or(&self, default: T::Value) -> Result<T::Value> {
        Ok(self.value()?.unwrap_or(default))
    }
}

impl<T: Setting> Default for Key<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Setting> From<Raw> for Key<T> {
    fn from(raw: Raw) -> Self {
        Self(Some(Box::new(Given { value: T::read(&raw), place: raw.place })))
    }
}

/// A key is serialized as its place, which lets [`given_keys`](super::section::given_keys) list a struct's keys.
impl<T: Setting> Serialize for Key<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.place().serialize(serializer)
    }
}

impl<T: Setting> JsonSchema for Key<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        std::any::type_name::<T>().into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::schema(generator)
    }
}
