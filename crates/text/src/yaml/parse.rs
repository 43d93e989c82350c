//! Reads YAML text as a [`Raw`] value. The library parses it, expands its aliases and holds it to the limits. This
//! file mends the numbers that YAML cuts at their commas, and merges `<<` whatever the spelling of the keys.

use std::{collections::HashSet, fmt, iter};

use itertools::Itertools;
use serde::{Deserialize, Deserializer, de};
use serde_saphyr::{
    DuplicateKeyPolicy, Error, Location, MergeKeyPolicy, MessageFormatter, NonFiniteFloatPolicy, Spanned,
    UserMessageFormatter, budget::BudgetBreach,
};

use super::{Content, Place, Raw, Result, raw::field_name};
use crate::{InputError, printable};

const MAX_DEPTH: usize = 16;
/// The limit on a file with its aliases written out. A few lines of them can stand for gigabytes.
const MAX_EXPANDED_MIB: usize = 16;
const BYTES_PER_VALUE: usize = 64;
const MAX_KEY_CHARS: usize = 32;

/// Parses one document. The places in it have a line if `start` has one.
pub fn parse_yaml(text: &str, start: &Place) -> Result<Raw> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_depth: MAX_DEPTH,
            max_nodes: (MAX_EXPANDED_MIB << 20) / BYTES_PER_VALUE,
            max_total_scalar_bytes: MAX_EXPANDED_MIB << 20,
            max_aliases: usize::MAX,
            max_anchors: usize::MAX,
            max_documents: usize::MAX,
            enforce_alias_anchor_ratio: false,
        },
        duplicate_keys: DuplicateKeyPolicy::PassThrough,
        merge_keys: MergeKeyPolicy::AsOrdinary,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        ignore_binary_tag_for_string: true,
    };
    let document = Document { text, start };
    let roots: Vec<Spanned<Yaml>> =
        serde_saphyr::from_multiple_with_options(text, options).map_err(|error| document.explain(&error))?;
    match &roots[..] {
        [] => Ok(Raw { place: start.clone(), content: Content::Map(Vec::new()) }),
        [root] => document.raw(root, document.place(root.defined, &start.key)),
        [_, second, ..] => {
            document.place(second.defined, "").refuse("a second document begins", "remove the `---`")
        }
    }
}

/// A `Yaml` is a value as the library reports it.
enum Yaml {
    Null,
    /// The library has taken the text for a number or a switch. Its spelling is still in the source.
    Inferred,
    Text(String),
    List(Vec<Spanned<Yaml>>),
    Map(Vec<(Spanned<Yaml>, Spanned<Yaml>)>),
}

impl<'de> Deserialize<'de> for Yaml {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(YamlVisitor)
    }
}

struct YamlVisitor;

macro_rules! visit_inferred {
    ($($method:ident: $scalar:ty),*) => {
        $(fn $method<E>(self, _: $scalar) -> Result<Yaml, E> {
            Ok(Yaml::Inferred)
        })*
    };
}

impl<'de> de::Visitor<'de> for YamlVisitor {
    type Value = Yaml;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Yaml, E> {
        Ok(Yaml::Null)
    }

    visit_inferred!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_str<E>(self, text: &str) -> Result<Yaml, E> {
        Ok(Yaml::Text(text.to_owned()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Yaml, A::Error> {
        iter::from_fn(|| items.next_element().transpose()).try_collect().map(Yaml::List)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Yaml, A::Error> {
        iter::from_fn(|| entries.next_entry().transpose()).try_collect().map(Yaml::Map)
    }
}

/// A `Document` is the text that is being read, and the place at which it starts.
struct Document<'a> {
    text: &'a str,
    start: &'a Place,
}

impl Document<'_> {
    fn place(&self, location: Location, key: &str) -> Place {
        Place {
            line: self.start.line.and(Some(location.line().max(1))),
            ..Place::new(&self.start.source, key)
        }
    }

    fn scalar<'a>(&'a self, yaml: &'a Spanned<Yaml>) -> Option<&'a str> {
        let span = yaml.defined.span();
        match &yaml.value {
            Yaml::Text(text) => Some(text),
            Yaml::Inferred => {
                let text = self.text.get(span.byte_offset()? as usize..)?.get(..span.byte_len()? as usize)?;
                Some(text.trim_matches(['"', '\'']))
            }
            _ => None,
        }
    }

    fn raw(&self, yaml: &Spanned<Yaml>, place: Place) -> Result<Raw> {
        let content = match &yaml.value {
            Yaml::List(items) => Content::List(self.list(items, yaml.referenced, &place.key)?),
            Yaml::Map(entries) => Content::Map(self.map(entries)?),
            _ => self.scalar(yaml).map_or(Content::Empty, |text| Content::Text(text.to_owned())),
        };
        Ok(Raw { place, content })
    }

    /// In brackets, YAML cuts `10,000` in two. Returns the second part, if `next` can be one.
    fn thousands<'a>(&'a self, last: &Spanned<Yaml>, next: &'a Spanned<Yaml>) -> Option<&'a str> {
        let is_number = |text: &&str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
        self.scalar(last).filter(is_number)?;
        self.scalar(next).filter(is_number).filter(|group| group.len() == 3 && only_a_comma_parts(last, next))
    }

    /// `[50,100]` is two numbers. So are `[500,1,000]` and `[2,500, 5,000]`: no number starts with a zero, and whoever
    /// writes one that way and spaces the items means the other commas the same way.
    fn list(&self, items: &[Spanned<Yaml>], list: Location, key: &str) -> Result<Vec<Raw>> {
        let pairs = || items.iter().tuple_windows();
        let groups_digits = pairs()
            .any(|(last, next)| self.thousands(last, next).is_some_and(|group| group.starts_with('0')))
            && pairs().any(|(last, next)| !only_a_comma_parts(last, next));
        // Each item carries its list's key, so a key that is longer than any of ours is cut short.
        let key: String = key.chars().take(MAX_KEY_CHARS).collect();
        let mut raws: Vec<Raw> = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let group = items[..index].last().and_then(|last| self.thousands(last, item));
            match (group, raws.last_mut()) {
                (Some(group), Some(last)) if groups_digits || group.starts_with('0') => rejoin(last, group),
                _ => {
                    // An alias stands where it is written. What is inside it stands where its anchor is.
                    let location = if item.referenced == list { item.defined } else { item.referenced };
                    raws.push(self.raw(item, self.place(location, &key))?);
                }
            }
        }
        Ok(raws)
    }

    fn map(&self, entries: &[(Spanned<Yaml>, Spanned<Yaml>)]) -> Result<Vec<(String, Raw)>> {
        let mut own: Vec<(String, Raw)> = Vec::new();
        let mut merged = Vec::new();
        let mut last_value = None;
        for (key, value) in entries {
            let Some(name) = self.scalar(key) else {
                let place = self.place(key.defined, "");
                return place.refuse("a key is missing, or is not plain text", "write `key: value`");
            };
            let raw = self.raw(value, self.place(key.defined, &field_name(name)))?;
            let group = last_value.replace(value).and_then(|last| self.thousands(last, key));
            match (raw.content, group.zip(own.last_mut())) {
                (Content::Empty, Some((group, (_, last)))) => {
                    rejoin(last, group);
                    last_value = Some(key);
                }
                (Content::Map(shared), _) if name == "<<" => merged.extend(shared),
                (content, _) => own.push((name.to_owned(), Raw { content, ..raw })),
            }
        }
        let taken: HashSet<_> = own.iter().map(|(_, raw)| raw.place.key.clone()).collect();
        own.extend(merged.into_iter().filter(|(_, raw)| !taken.contains(&raw.place.key)));
        Ok(own)
    }

    /// Gives the library's error a place and a remedy.
    fn explain(&self, error: &Error) -> InputError {
        let location = error.location().unwrap_or(Location::UNKNOWN);
        let place = self.place(location, "");
        let too_large = format!("with its aliases written out, the file passes {MAX_EXPANDED_MIB} MiB");
        let cause = match error.original_error() {
            Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => {
                return place
                    .error(format!("this is nested more than {MAX_DEPTH} deep"), "no setting needs that");
            }
            Error::Budget { .. } => return place.error(too_large, "use fewer values and aliases"),
            Error::RecursiveReferencesRequireWeakTypes { .. } => {
                return place.error("this alias stands inside its own anchor", "write the value out");
            }
            error => UserMessageFormatter.format_message(error),
        };
        let line = location.line() as usize;
        let faulty = self.text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        // A key that was not taken for one is noticed only on the next line.
        let near = || self.text.lines().skip(line.saturating_sub(2)).take(2);
        let remedy = match faulty.trim_start_matches(' ').chars().next() {
            Some('\t') => "indent with spaces, not tabs",
            Some('`') => "remove the backticks",
            _ if near().any(|line| line.contains('\u{a0}')) => {
                "here or on the line before, put plain spaces for the no-break ones"
            }
            _ if near().any(|line| line.contains('：')) => {
                "here or on the line before, put `: ` for the wide colon"
            }
            _ if near().any(|line| line.trim_start().starts_with(['–', '—', '•'])) => {
                "here or on the line before, begin the item with a plain hyphen"
            }
            _ if near().any(lacks_space_after_key) => {
                "here or on the line before, put a space after the key's colon"
            }
            _ => "check the indentation, and put quotes round a value that holds `: `, `#` or brackets",
        };
        place.error(format!("this is not valid YAML ({})", printable(&cause)), remedy)
    }
}

/// Returns whether a line is like `hands:100`, which YAML takes for one word.
fn lacks_space_after_key(line: &str) -> bool {
    line.trim().split_once(':').is_some_and(|(key, value)| {
        key.chars().all(|letter| letter.is_alphabetic() || letter == '_')
            && value.starts_with(|letter: char| !letter.is_whitespace())
    })
}

fn only_a_comma_parts(left: &Spanned<Yaml>, right: &Spanned<Yaml>) -> bool {
    let left = left.defined.span();
    left.offset() + left.len() + 1 == right.defined.span().offset()
}

fn rejoin(number: &mut Raw, group: &str) {
    number.content = Content::Text(format!("{},{group}", number.text().unwrap_or_default()));
}
