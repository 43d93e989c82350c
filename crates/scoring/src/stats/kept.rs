//! How the engine's types in a bot's figures are written down, and read back.

use std::{collections::BTreeMap, fmt::Display, str::FromStr};

use felt_arena_engine::{Rank, position_name};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{Group, Line};

pub(super) fn position<'de, D: Deserializer<'de>>(from: D) -> Result<&'static str, D::Error> {
    let name = String::deserialize(from)?;
    let mut known = (0..23).map(|seat| position_name(seat, 23));
    known.find(|known| *known == name).ok_or_else(|| D::Error::custom("no such position"))
}

pub(super) mod rank {
    use super::*;

    pub fn serialize<S: Serializer>(rank: &Rank, to: S) -> Result<S::Ok, S::Error> {
        rank.symbol().serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Rank, D::Error> {
        let symbol = char::deserialize(from)?;
        Rank::ALL
            .into_iter()
            .find(|rank| rank.symbol() == symbol)
            .ok_or_else(|| D::Error::custom("no such rank"))
    }
}

pub(super) mod text {
    use super::*;

    pub fn serialize<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(value)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(from: D) -> Result<T, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}

/// A key in JSON can only be text.
pub(super) mod lines {
    use super::*;

    pub fn serialize<S: Serializer>(lines: &BTreeMap<Group, Line>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(lines)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<Group, Line>, D::Error> {
        Ok(Vec::deserialize(from)?.into_iter().collect())
    }
}
