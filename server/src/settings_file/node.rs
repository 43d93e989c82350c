//! A tree of settings as the user wrote them. Scalars stay text until it is known what they should be.

use std::{fmt::Display, path::Path, rc::Rc};

use felt_arena_text::{InputError, did_you_mean, quoted};

#[derive(Clone, Debug)]
pub(super) enum Value {
    Empty,
    Text(String),
    List(Vec<Node>),
    /// Each key is a text node.
    Map(Vec<(Node, Node)>),
}

#[derive(Clone, Debug)]
pub struct Node {
    /// `arena.yaml:12`, or `--hands`.
    pub(super) place: Rc<str>,
    /// The key that this is the value of, for messages.
    pub(super) key: Rc<str>,
    pub(super) value: Value,
    /// At the root, the file that it was read from.
    pub(super) file: Option<Rc<Path>>,
}

impl Node {
    pub(super) fn new(place: &str, value: Value) -> Self {
        Self { place: place.into(), key: "".into(), value, file: None }
    }

    pub fn text(place: &str, text: impl Into<String>) -> Self {
        Self::new(place, Value::Text(text.into()))
    }

    pub fn list(place: &str, items: Vec<Self>) -> Self {
        Self::new(place, Value::List(items))
    }

    /// A map with no keys yet.
    pub fn map(place: &str) -> Self {
        Self::new(place, Value::Map(Vec::new()))
    }

    /// Gives a map's key this value, whatever it had.
    pub fn set(&mut self, key: &str, value: Self) {
        if let Value::Map(entries) = &mut self.value {
            entries.retain(|(old, _)| old.word() != key.replace('_', "-"));
            entries.push((Self::text(&value.place, key), value));
        }
    }

    /// Removes a map's key, and returns its value.
    pub(super) fn take(&mut self, key: &str) -> Option<Self> {
        let Value::Map(entries) = &mut self.value else { return None };
        let (name, value) =
            entries.remove(entries.iter().position(|(name, _)| name.word() == key.replace('_', "-"))?);
        Some(Self { place: name.place, key: key.into(), ..value })
    }

    pub(super) fn is_empty(&self) -> bool {
        matches!(self.value, Value::Empty)
    }

    /// Sets each key of another map.
    pub fn set_all(&mut self, changes: &Self) {
        if let Value::Map(entries) = &changes.value {
            entries
                .iter()
                .for_each(|(key, value)| self.set(key.as_text().unwrap_or_default(), value.clone()));
        }
    }

    /// The value of a key, if this is a map that has it.
    pub(super) fn child(&self, key: &str) -> Option<&Self> {
        let Value::Map(entries) = &self.value else { return None };
        entries.iter().find(|(name, _)| name.word() == key.replace('_', "-")).map(|(_, value)| value)
    }

    /// The best place to point at for a fault in this key.
    pub(super) fn at(&self, key: &str) -> &Self {
        self.child(key).unwrap_or(self)
    }

    /// Sets each key whose flag, of the same name, was given.
    pub fn set_from_flags<'a>(&mut self, flags: impl IntoIterator<Item = (&'a str, &'a Option<String>)>) {
        for (key, value) in flags {
            if let Some(value) = value {
                self.set(key, Self::text(&format!("--{}", key.replace('_', "-")), value));
            }
        }
    }

    pub(super) fn wrong(&self, cause: impl Display, remedy: impl Display) -> InputError {
        InputError(format!("{}: {cause}; {remedy}", self.place))
    }

    /// The error for a value of the wrong kind.
    pub(super) fn is_not(&self, wanted: &str, example: &str) -> InputError {
        let found = match &self.value {
            Value::Empty => "empty".to_owned(),
            Value::Text(text) => quoted(text),
            Value::List(_) => "a list".to_owned(),
            Value::Map(_) => "a map".to_owned(),
        };
        let subject = if self.key.is_empty() { "this".to_owned() } else { format!("`{}`", self.key) };
        self.wrong(
            format!("{subject} is {found}, and must be {wanted}"),
            format!("for example, write `{example}`"),
        )
    }

    pub(super) fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// The text as names are compared: in lower case, with hyphens between words.
    pub(super) fn word(&self) -> String {
        let text = self.as_text().unwrap_or_default().trim().to_lowercase();
        text.replace(['\'', '’'], "").replace(['_', ' '], "-")
    }

    pub(super) fn items(&self) -> Option<Vec<Self>> {
        let Value::List(items) = &self.value else { return None };
        Some(items.iter().map(|item| Self { key: self.key.clone(), ..item.clone() }).collect())
    }

    /// This map's entries, all of which must have one of these keys, once. `elsewhere` says where other keys
    /// belong, for a user who put one here.
    pub(super) fn fields(
        &self,
        keys: &[&'static str],
        elsewhere: &[(&[&str], &str)],
    ) -> Result<Fields, InputError> {
        let Value::Map(entries) = &self.value else {
            return Err(self.is_not("a map of keys and values", &format!("{}: …", keys[0])));
        };
        let mut fields = Fields(Vec::new());
        for (key, value) in entries {
            let word = key.word().replace('-', "_");
            let Some(&known) = keys.iter().find(|&&known| known == word) else {
                let remedy = match elsewhere.iter().find(|(keys, _)| keys.contains(&word.as_str())) {
                    Some((_, home)) => format!("move it {home}"),
                    None => did_you_mean(&word, keys.iter().copied()),
                };
                return Err(
                    key.wrong(format!("unknown key {}", quoted(key.as_text().unwrap_or_default())), remedy)
                );
            };
            if let Some(first) = fields.get(known) {
                return Err(
                    key.wrong(format!("`{known}` is set twice, first at {}", first.place), "keep one")
                );
            }
            fields.0.push(Self {
                place: key.place.clone(),
                key: known.into(),
                value: value.value.clone(),
                file: None,
            });
        }
        Ok(fields)
    }
}

/// The values of a map whose keys are all known.
#[derive(Default)]
pub(super) struct Fields(Vec<Node>);

impl Fields {
    pub fn all(&self) -> &[Node] {
        &self.0
    }

    /// Takes over those of `keys` that are not set here. Of two `rivals`, setting one keeps out the other.
    pub fn inherit(&mut self, outer: &Self, keys: &[&str], rivals: &[[&str; 2]]) {
        let is_open = |key: &str| {
            let rivals = rivals.iter().filter(|pair| pair.contains(&key)).flatten();
            rivals.chain([&key]).all(|key| self.get(key).is_none())
        };
        let inherited: Vec<Node> =
            keys.iter().filter(|key| is_open(key)).filter_map(|key| outer.get(key).cloned()).collect();
        self.0.extend(inherited);
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.0.iter().find(|node| &*node.key == key)
    }

    /// The key's value, if it is there, as `read` takes it.
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Node) -> Result<T, InputError>,
    ) -> Result<Option<T>, InputError> {
        self.get(key).map(read).transpose()
    }
}
