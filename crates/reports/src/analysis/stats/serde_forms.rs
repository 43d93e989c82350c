//! How the engine's types are written in the statistics that the web pages cache, and read back.

use std::{collections::BTreeMap, fmt::Display, str::FromStr};

use felt_arena_engine::{MAX_SEATS, Rank, seat_name};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{GroupTotals, HandGroup};

pub(super) fn read_position<'de, D: Deserializer<'de>>(from: D) -> Result<&'static str, D::Error> {
    let name = String::deserialize(from)?;
    let mut known = (0..MAX_SEATS)
        .flat_map(|seat| [true, false].map(|has_blinds| seat_name(seat, MAX_SEATS, has_blinds)));
    known.find(|known| *known == name).ok_or_else(|| D::Error::custom("no such position"))
}

/// A rank is written as its symbol.
pub(super) mod rank {
    use super::*;

    pub fn serialize<S: Serializer>(rank: &Rank, to: S) -> Result<S::Ok, S::Error> {
        rank.symbol().serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Rank, D::Error> {
        let symbol = char::deserialize(from)?;
        let rank = Rank::ALL.into_iter().find(|rank| rank.symbol() == symbol);
        rank.ok_or_else(|| D::Error::custom("no such rank"))
    }
}

/// A value is written as the text that it displays.
pub(super) mod text {
    use super::*;

    pub fn serialize<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(value)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(from: D) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}

/// A map of groups is written as a list of pairs, because a key in JSON can only be text.
pub(super) mod pairs {
    use super::*;

    type Groups = BTreeMap<HandGroup, GroupTotals>;

    pub fn serialize<S: Serializer>(groups: &Groups, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(groups)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Groups, D::Error> {
        Ok(Vec::deserialize(from)?.into_iter().collect())
    }
}
