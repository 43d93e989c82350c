//! The kinds of value that many keys take: numbers, switches, times, words, text and lists, as people write them.

use std::{marker::PhantomData, ops::RangeInclusive, time::Duration};

use felt_arena_engine::Chips;
use felt_arena_text::{grouped, printable, whole_number};
use itertools::Itertools;
use schemars::{Schema, SchemaGenerator, json_schema};

use super::{Content, Given, Raw, Result, Setting};

pub const MAX_CHIPS: u64 = 1_000_000_000;
const MAX_TIME: Duration = Duration::from_secs(7 * 24 * 3600);

/// Returns the schema of text, which an editor may take for a number or a switch.
pub fn any_scalar() -> Schema {
    json_schema!({"type": ["string", "number", "boolean", "null"]})
}

/// A `Number` is a whole number from `MIN` to `MAX`, whose digits may be grouped.
pub struct Number<N, const MIN: u64, const MAX: u64>(PhantomData<N>);

/// An `Amount` is a number of chips that may be 0.
pub type Amount = Number<Chips, 0, MAX_CHIPS>;
/// A `Stack` is a number of chips that may not be 0.
pub type Stack = Number<Chips, 1, MAX_CHIPS>;

impl<N: TryFrom<u64>, const MIN: u64, const MAX: u64> Number<N, MIN, MAX> {
    pub fn parse(text: &str) -> Option<N> {
        whole_number(text).filter(|number| (MIN..=MAX).contains(number))?.try_into().ok()
    }
}

impl<N: TryFrom<u64>, const MIN: u64, const MAX: u64> Setting for Number<N, MIN, MAX> {
    type Value = N;

    fn read(raw: &Raw) -> Result<N> {
        raw.text().and_then(Self::parse).ok_or_else(|| {
            let wanted = format!("a whole number from {} to {}", grouped(MIN), grouped(MAX));
            raw.is_not(&wanted, &100.clamp(MIN, MAX).to_string())
        })
    }

    fn schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["integer", "string"], "minimum": 0, "pattern": "^[0-9][0-9,_]*$"})
    }
}

impl Setting for bool {
    type Value = Self;

    fn read(raw: &Raw) -> Result<Self> {
        match raw.word().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(raw.is_not("true or false", "true")),
        }
    }

    fn schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"enum": [true, false, "yes", "no", "on", "off"]})
    }
}

/// A `Time` is a length of time with its unit. `off` is no time at all.
pub struct Time;

impl Time {
    /// Returns a default time as the file would have it.
    pub fn text(time: impl Into<Option<Duration>>) -> String {
        time.into().map_or("off".to_owned(), |time| humantime::format_duration(time).to_string())
    }

    pub fn is_off(raw: &Raw) -> bool {
        matches!(raw.word().as_str(), "off" | "none" | "false")
    }
}

impl Setting for Time {
    type Value = Duration;

    fn read(raw: &Raw) -> Result<Duration> {
        match humantime::parse_duration(&raw.text().unwrap_or_default().trim().to_lowercase()) {
            Ok(time) if time <= MAX_TIME && time.subsec_nanos() % 1_000_000 == 0 => Ok(time),
            _ if Self::is_off(raw) => Ok(Duration::ZERO),
            _ => Err(
                raw.is_not("`off`, or a time with its unit, in whole milliseconds and up to a week", "500ms")
            ),
        }
    }

    fn schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "string", "pattern": "^[0-9].*[a-z]$"}, {"enum": ["off", "none", false, 0]}]})
    }
}

/// A `TimeLimit` is a time that is not 0. `off` is no limit.
pub struct TimeLimit;

impl Setting for TimeLimit {
    type Value = Option<Duration>;

    fn read(raw: &Raw) -> Result<Self::Value> {
        match Time::read(raw)? {
            _ if Time::is_off(raw) => Ok(None),
            Duration::ZERO => raw
                .place
                .refuse(format!("no bot can meet a `{}` of 0", raw.place.key), "write `off` for no limit"),
            time => Ok(Some(time)),
        }
    }

    fn schema(generator: &mut SchemaGenerator) -> Schema {
        Time::schema(generator)
    }
}

/// A `Keyword` is a value that is named by one of a few words.
pub trait Keyword: Copy + 'static {
    const WORDS: &[(&str, Self)];
    /// These words are understood too, but not offered.
    const SYNONYMS: &[(&str, Self)] = &[];
}

/// A `Word` names a [`Keyword`], in any letter case.
pub struct Word<T>(PhantomData<T>);

impl<T: Keyword> Setting for Word<T> {
    type Value = T;

    fn read(raw: &Raw) -> Result<T> {
        let found = T::WORDS.iter().chain(T::SYNONYMS).find(|(word, _)| *word == raw.word());
        found.map(|&(_, choice)| choice).ok_or_else(|| {
            let mut words = T::WORDS.iter().map(|&(word, _)| word);
            let last = words.next_back().unwrap_or_default();
            raw.is_not(&format!("{} or {last}", words.join(", ")), T::WORDS[0].0)
        })
    }

    fn schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"enum": T::WORDS.iter().map(|(word, _)| word).collect_vec()})
    }
}

/// A `TextKind` says how long a kind of text may be, and gives an example of it.
pub trait TextKind {
    const MAX_CHARS: usize;
    const EXAMPLE: &str;
}

/// A `Text` is one line of a [`TextKind`], taken as it is written.
pub struct Text<T>(PhantomData<T>);

impl<T: TextKind> Setting for Text<T> {
    type Value = String;

    fn read(raw: &Raw) -> Result<String> {
        let fits = |text: &&str| {
            !text.trim().is_empty() && text.chars().count() <= T::MAX_CHARS && printable(text) == *text
        };
        raw.text().filter(fits).map(str::to_owned).ok_or_else(|| {
            let wanted = format!(
                "text of 1 to {} characters, with no control characters",
                grouped(T::MAX_CHARS as u64)
            );
            raw.is_not(&wanted, T::EXAMPLE)
        })
    }
}

/// A `Name` is that of a bot, an owner or an event.
pub struct Name;

impl TextKind for Name {
    const MAX_CHARS: usize = 64;
    const EXAMPLE: &str = "mine";
}

/// A `PathName` is the path of a file or a folder.
pub struct PathName;

impl TextKind for PathName {
    const MAX_CHARS: usize = 4096;
    const EXAMPLE: &str = "folder/name";
}

/// `Paths` are a list of paths, or one path.
pub struct Paths;

impl Setting for Paths {
    type Value = Vec<Given<String>>;

    fn read(raw: &Raw) -> Result<Self::Value> {
        match &raw.content {
            Content::List(items) => read_items::<Text<PathName>>(items),
            Content::Text(_) => read_items::<Text<PathName>>(std::slice::from_ref(raw)),
            _ => Err(raw.is_not("a list of files and folders", "[model.bin, src]")),
        }
    }

    fn schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "array", "items": any_scalar()}, any_scalar()]})
    }
}

/// An `Item` is a kind of value that stands in lists.
pub trait Item: Setting {
    /// The words that follow "a list of".
    const PLURAL: &str;
    const EXAMPLE: &str;
    const COUNT: RangeInclusive<usize> = 0..=usize::MAX;
}

impl<T: Item> Setting for Vec<T> {
    type Value = Vec<Given<T::Value>>;

    fn read(raw: &Raw) -> Result<Self::Value> {
        match &raw.content {
            Content::List(items) if T::COUNT.contains(&items.len()) => read_items::<T>(items),
            _ => Err(raw.is_not(&format!("a list of {}{}", describe(T::COUNT), T::PLURAL), T::EXAMPLE)),
        }
    }

    fn schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "array", "items": T::schema(generator)})
    }
}

fn read_items<T: Setting>(items: &[Raw]) -> Result<Vec<Given<T::Value>>> {
    items.iter().map(|item| Ok(Given { place: item.place.clone(), value: T::read(item)? })).collect()
}

fn describe(count: RangeInclusive<usize>) -> String {
    match count.into_inner() {
        (_, usize::MAX) => String::new(),
        (0, most) => format!("up to {most} "),
        (least, most) => format!("{least} to {most} "),
    }
}

/// A key of this type may be written with no value.
impl<T: Setting> Setting for Option<T> {
    type Value = Option<T::Value>;

    fn read(raw: &Raw) -> Result<Self::Value> {
        if matches!(raw.content, Content::Empty) { Ok(None) } else { T::read(raw).map(Some) }
    }

    fn schema(generator: &mut SchemaGenerator) -> Schema {
        T::schema(generator)
    }
}
