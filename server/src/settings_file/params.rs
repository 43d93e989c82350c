//! A bot's `params`, which are variables that are recorded. A list of values enters the bot once for each.

use std::collections::BTreeMap;

use felt_arena_referee::settings::BotSettings;
use felt_arena_text::{grouped, quoted};
use itertools::Itertools;

use super::{
    bots::MAX_BOTS,
    env::{check_variable_name, variables_schema},
    parse::*,
};

const MAX_PARAMS: usize = 50;

/// `Params` hold each parameter by its name.
#[derive(Default)]
pub struct Params(BTreeMap<String, Param>);

struct Param {
    place: Place,
    values: Vec<String>,
    /// Whether the values were written as a list. Even a list of one is named, so that it can grow later.
    is_swept: bool,
}

/// A `ParamValue` becomes part of a bot's name.
struct ParamValue;

impl TextKind for ParamValue {
    const MAX_CHARS: usize = 200;
    const EXAMPLE: &str = "0.1";
}

impl Setting for Params {
    type Value = Self;

    fn read(raw: &Raw) -> Result<Self> {
        let Content::Map(entries) = &raw.content else {
            return raw
                .place
                .refuse("`params` must be a map", "for example, write `params: {BLUFF: [0, 0.1]}`");
        };
        if entries.len() > MAX_PARAMS {
            return raw.place.refuse(format!("`params` has more than {MAX_PARAMS} names"), "use a file");
        }
        let mut params = Self::default();
        for (name, value) in entries {
            check_variable_name("params", name, &value.place)?;
            if params.0.insert(name.clone(), Param::read(name, value)?).is_some() {
                return value.place.refuse(format!("{} is set twice", quoted(name)), "keep one");
            }
        }
        let counts = params.0.values().map(|param| param.values.len() as u64);
        if counts.fold(1, u64::saturating_mul) > MAX_BOTS {
            let cause = format!("these `params` have more than {} combinations", grouped(MAX_BOTS));
            return raw.place.refuse(cause, "list fewer values");
        }
        Ok(params)
    }

    fn schema(_: &mut SchemaGenerator) -> Schema {
        variables_schema(json_schema!({"anyOf": [{"type": "array", "items": any_scalar()}, any_scalar()]}))
    }
}

impl Param {
    fn read(name: &str, raw: &Raw) -> Result<Self> {
        let (items, is_swept) = match &raw.content {
            Content::List(items) => (&items[..], true),
            _ => (std::slice::from_ref(raw), false),
        };
        let values: Vec<String> = items.iter().map(Text::<ParamValue>::read).try_collect()?;
        if values.is_empty() {
            return raw.place.refuse(format!("{} has no values", quoted(name)), "list at least one");
        }
        if let Some(value) = values.iter().duplicates_by(|value| value.to_lowercase()).next() {
            return raw.place.refuse(format!("{} lists {} twice", quoted(name), quoted(value)), "keep one");
        }
        Ok(Self { place: raw.place.clone(), values, is_swept })
    }
}

impl Params {
    /// Returns the bot once for each combination of the values. A listed value is added to its name.
    pub fn variants(&self, bot: &BotSettings) -> Vec<BotSettings> {
        let mut variants = vec![bot.clone()];
        for (name, param) in &self.0 {
            let with_value = |(variant, value): (&BotSettings, &String)| {
                let mut variant = variant.clone();
                variant.params.insert(name.clone(), value.clone());
                if param.is_swept {
                    variant.variant_of = Some(bot.name.clone());
                    variant.name += &format!("-{name}={value}");
                }
                variant
            };
            variants = variants.iter().cartesian_product(&param.values).map(with_value).collect();
        }
        variants
    }

    /// Refuses a parameter that is also one of the names in the bot's `env`.
    pub fn refuse_any_of<'a>(&self, mut env: impl Iterator<Item = &'a String>) -> Result<()> {
        match env.find_map(|name| self.0.get_key_value(name)) {
            Some((name, param)) => {
                param.place.refuse(format!("{} is in both `env` and `params`", quoted(name)), "keep one")
            }
            None => Ok(()),
        }
    }
}
