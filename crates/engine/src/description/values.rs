//! Reads the plain values of a game file: maps with known keys, numbers, words and lists.

use std::ops::RangeInclusive;

use felt_arena_text::{
    InputError, did_you_mean, grouped, quoted, whole_number,
    yaml::{Content, Place, Raw},
};

pub type Result<T> = std::result::Result<T, InputError>;

/// `Keys` are the entries of a map, none of which is unknown or given twice.
pub struct Keys<'a> {
    pub place: &'a Place,
    entries: &'a [(String, Raw)],
}

impl<'a> Keys<'a> {
    /// Checks that the value is a map with only `known` keys. If it is not a map, the error shows the `example`.
    pub fn read(raw: &'a Raw, known: &[&str], example: &str) -> Result<Self> {
        let Content::Map(entries) = &raw.content else {
            return Err(raw.is_not("a map of keys and values", example));
        };
        for (index, (written, Raw { place, .. })) in entries.iter().enumerate() {
            if !known.contains(&place.key.as_str()) {
                let remedy = did_you_mean(&place.key, known.iter().copied());
                return place.refuse(format!("unknown key {}", quoted(written)), remedy);
            }
            if let Some((_, first)) = entries[..index].iter().find(|(_, first)| first.place.key == place.key)
            {
                return place
                    .refuse(format!("`{}` is set twice, first at {}", place.key, first.place), "keep one");
            }
        }
        Ok(Self { place: &raw.place, entries })
    }

    pub fn get(&self, key: &str) -> Option<&'a Raw> {
        self.entries.iter().map(|(_, value)| value).find(|value| value.place.key == key)
    }

    pub fn required(&self, key: &str, example: &str) -> Result<&'a Raw> {
        self.get(key).ok_or_else(|| {
            self.place.error(format!("`{key}` is missing"), format!("add it, as in `{example}`"))
        })
    }

    pub fn number<T: TryFrom<u64>>(&self, key: &str, range: RangeInclusive<u64>) -> Result<Option<T>> {
        self.get(key).map(|raw| number(raw, range)).transpose()
    }

    /// Fails if the key is given.
    pub fn forbid(&self, key: &str, cause: &str, remedy: &str) -> Result<()> {
        self.get(key).map_or(Ok(()), |raw| raw.place.refuse(cause, remedy))
    }
}

pub fn number<T: TryFrom<u64>>(raw: &Raw, range: RangeInclusive<u64>) -> Result<T> {
    let number = raw.text().and_then(whole_number).filter(|number| range.contains(number));
    number.and_then(|number| number.try_into().ok()).ok_or_else(|| {
        let wanted = format!("a whole number from {} to {}", range.start(), grouped(*range.end()));
        raw.is_not(&wanted, &range.start().max(&1).to_string())
    })
}

/// Returns the choice whose name the value is. `kind` says what the choices are.
pub fn choice<T: Copy>(raw: &Raw, kind: &str, choices: &[T], name: impl Fn(T) -> String) -> Result<T> {
    choice_of_word(raw, &raw.word(), kind, choices, name)
}

/// Does what [`choice`] does, for a `word` that is part of the value.
pub fn choice_of_word<T: Copy>(
    raw: &Raw,
    word: &str,
    kind: &str,
    choices: &[T],
    name: impl Fn(T) -> String,
) -> Result<T> {
    let names: Vec<String> = choices.iter().map(|&choice| name(choice)).collect();
    match names.iter().position(|name| name == word) {
        Some(index) => Ok(choices[index]),
        None if word.is_empty() => Err(raw.is_not(&format!("the name of a {kind}"), &names[0])),
        None => {
            let remedy = did_you_mean(word, names.iter().map(String::as_str));
            raw.place.refuse(format!("unknown {kind} {}", quoted(word)), remedy)
        }
    }
}

/// Returns the items of a list that must have 1 to `most` of them. `plural` says what they are.
pub fn list<'a>(raw: &'a Raw, plural: &str, most: usize, example: &str) -> Result<&'a [Raw]> {
    match &raw.content {
        Content::List(items) if items.len() > most => items[most]
            .place
            .refuse(format!("there are {} {plural}, and the limit is {most}", items.len()), "use fewer"),
        Content::List(items) if !items.is_empty() => Ok(items),
        Content::List(_) => {
            raw.place.refuse(format!("there are no {plural}"), format!("list them, as in `{example}`"))
        }
        _ => Err(raw.is_not(&format!("a list of {plural}"), example)),
    }
}
