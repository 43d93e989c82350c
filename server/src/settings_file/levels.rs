//! The keys that give a tournament's levels: a standard structure or the user's own list, and the antes.

use std::ops::RangeInclusive;

use felt_arena_referee::settings::{GameSettings, Level, LevelLength, Levels};
use felt_arena_text::grouped;

use super::{game::Blinds, parse::*};

pub const MAX_LEVELS: u64 = 1000;

/// A `LevelNumber` counts levels from 1.
pub type LevelNumber = Number<u32, 1, MAX_LEVELS>;
type LevelHands = Number<u64, 1, 1_000_000>;

/// These keys stand in an event, or at the top level for every event that does not set them itself.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct StructureKeys {
    /// How long the levels last: 10 hands in `turbo`, 20 in `regular` and 40 in `deep`.
    #[schemars(extend("default" = "regular"))]
    structure: Key<Word<LevelLength>>,
    /// Your own levels, from the lowest.
    pub levels: Key<Vec<LevelKeys>>,
    /// The number of hands that a level lasts.
    level_hands: Key<LevelHands>,
    /// The time that a level lasts.
    level_time: Key<Time>,
    /// Who pays the ante.
    #[schemars(schema_with = "antes_schema", extend("default" = "each"))]
    antes: Key<Word<Antes>>,
    /// The first level with antes.
    #[schemars(extend("default" = Levels::DEFAULT_ANTES_FROM_LEVEL))]
    antes_from_level: Key<LevelNumber>,
}

impl Keyword for LevelLength {
    const WORDS: &[(&str, Self)] =
        &[("turbo", Self::Hands(10)), ("regular", Levels::DEFAULT_LENGTH), ("deep", Self::Hands(40))];
}

#[derive(Clone, Copy, PartialEq)]
enum Antes {
    Each,
    BigBlind,
    None,
}

impl Keyword for Antes {
    const WORDS: &[(&str, Self)] =
        &[("each", Self::Each), ("big-blind", Self::BigBlind), ("none", Self::None)];
    const SYNONYMS: &[(&str, Self)] = &[("true", Self::Each), ("off", Self::None), ("false", Self::None)];
}

fn antes_schema(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({"anyOf": [Word::<Antes>::schema(generator), bool::schema(generator)]})
}

/// These are the keys of one level.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LevelKeys {
    /// The small blind and the big blind, as in `[100, 200]`.
    blinds: Key<Blinds>,
    /// The ante of this level.
    ante: Key<Amount>,
    /// The number of hands that this level lasts.
    hands: Key<LevelHands>,
    /// The time that this level lasts.
    time: Key<Time>,
    /// A level that is not a map is its blinds, or in a game without blinds its ante. It is read as both.
    #[serde(skip)]
    is_shorthand: bool,
}

impl Section for LevelKeys {
    fn from_shorthand(raw: &Raw) -> Option<Self> {
        let blinds = Key::read_as("blinds", raw);
        Some(Self { blinds, ante: Key::read_as("ante", raw), is_shorthand: true, ..Self::default() })
    }

    fn shorthand_schema(generator: &mut SchemaGenerator) -> Option<Schema> {
        Some(Blinds::schema(generator))
    }
}

impl Item for LevelKeys {
    const PLURAL: &str = "levels";
    const EXAMPLE: &str = "[[50, 100], [100, 200]]";
    const COUNT: RangeInclusive<usize> = 1..=MAX_LEVELS as usize;
}

impl StructureKeys {
    pub fn resolve(&self, top: &Self, game: &GameSettings) -> Result<Levels> {
        // Where two keys say the same thing, an event that sets either inherits neither.
        let structure =
            if self.level_hands.is_given() { &self.structure } else { self.structure.or(&top.structure) };
        let by_structure = structure.value_or(Levels::DEFAULT_LENGTH)?;
        let length = match length(&self.level_hands, &self.level_time)? {
            None if self.structure.is_given() => length(&self.level_hands, &top.level_time)?,
            None => length(&top.level_hands, &top.level_time)?,
            own => own,
        };
        let length = length.unwrap_or(by_structure);
        let listed = match self.levels.or(&top.levels).get()? {
            Some(items) => resolve_list(items, game, length)?,
            None => Levels::standard(game, length).listed,
        };

        let antes_key = self.antes.or(&top.antes);
        let antes = antes_key.value_or(Antes::Each)?;
        let from_key = self.antes_from_level.or(&top.antes_from_level);
        let from_level = from_key.value_or(Levels::DEFAULT_ANTES_FROM_LEVEL)?;
        let lists_antes = listed.iter().any(|level| level.ante > 0);
        let conflict = match (antes_key.place(), from_key.place()) {
            (Some(place), _) | (_, Some(place)) if game.blinds[1] == 0 => {
                Some((place, "this game has no blinds, so its levels are antes"))
            }
            (Some(place), _) if lists_antes && antes == Antes::None => Some((place, "the levels have antes")),
            (_, Some(place)) if lists_antes => Some((place, "the levels give their own antes")),
            (_, Some(place)) if antes == Antes::None => Some((place, "`antes` is none")),
            _ => None,
        };
        if let Some((place, cause)) = conflict {
            return place.refuse(cause, format!("remove `{}`", place.key));
        }
        let antes_from_level = (antes != Antes::None && !lists_antes).then_some(from_level);
        Ok(Levels { listed, big_blind_ante: antes == Antes::BigBlind, antes_from_level })
    }
}

fn length(hands: &Key<LevelHands>, time: &Key<Time>) -> Result<Option<LevelLength>> {
    let Some((&time, place)) = time.get_with_place()? else {
        return Ok(hands.value()?.map(LevelLength::Hands));
    };
    if let Some(hands) = hands.place() {
        return place.refuse(
            "a level lasts a number of hands or a time",
            format!("keep `{}` or `{}`", hands.key, place.key),
        );
    }
    if time.is_zero() {
        let cause = format!("`{}` must be a time of 1ms or more", place.key);
        return place.refuse(cause, "for example, write `10m`");
    }
    Ok(Some(LevelLength::Time(time)))
}

fn resolve_list(
    items: &[Given<LevelKeys>],
    game: &GameSettings,
    default_length: LevelLength,
) -> Result<Vec<Level>> {
    let bets = |level: &Level| {
        [("small blind", level.blinds[0]), ("big blind", level.blinds[1]), ("ante", level.ante)]
    };
    let mut listed: Vec<Level> = Vec::new();
    for item in items {
        let level = item.value.resolve(&item.place, game.blinds[1] > 0, default_length)?;
        for ((bet, before), (_, now)) in listed.last().into_iter().flat_map(bets).zip(bets(&level)) {
            if now < before {
                let number = listed.len() + 1;
                let cause =
                    format!("at level {number} the {bet} falls from {} to {}", grouped(before), grouped(now));
                return item.place.refuse(cause, "levels only rise, so list them from the lowest");
            }
        }
        listed.push(level);
    }
    Ok(listed)
}

impl LevelKeys {
    fn resolve(&self, place: &Place, has_blinds: bool, default_length: LevelLength) -> Result<Level> {
        let level = Level {
            blinds: if self.is_shorthand && !has_blinds { [0, 0] } else { self.blinds.value_or([0, 0])? },
            ante: if self.is_shorthand && has_blinds { 0 } else { self.ante.value_or(0)? },
            length: length(&self.hands, &self.time)?.unwrap_or(default_length),
        };
        match (has_blinds, level.blinds[1] > 0) {
            (true, false) => place.refuse(
                "this level has no blinds",
                "write `[100, 200]`, or `{blinds: [100, 200], ante: 25}`",
            ),
            (false, true) => {
                place.refuse("this game has no blinds", "give the level just an ante, or the game `blinds`")
            }
            (false, false) if level.ante == 0 => {
                place.refuse("this level has no ante", "write one, such as `200`")
            }
            _ => Ok(level),
        }
    }
}
