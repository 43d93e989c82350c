//! A tournament's blind levels: a ready structure or the user's own list, and what follows the last.

use std::time::Duration;

use felt_arena_engine::{Chips, MAX_CHIPS as MAX_BET, Stakes};
use serde::{Deserialize, Serialize};

use super::{
    GameSettings, Node,
    game::{MAX_CHIPS, blinds},
    node::{Fields, Value},
};
use crate::input::{WrongInput, grouped};

pub(super) const KEYS: &[&str] = &["blinds", "ante", "hands", "time"];

const MAX_LEVELS: u64 = 1000;
const MAX_LEVEL_HANDS: u64 = 1_000_000;
/// Shorter levels would go by faster than they can be counted.
const MIN_LEVEL_TIME: Duration = Duration::from_millis(1);
/// The ready structures' levels, in tenths of the first.
const STEPS: [Chips; 15] = [10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300, 400, 600, 800, 1000];

/// How long a level lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Length {
    /// At each table.
    Hands(u64),
    Time(#[serde(with = "humantime_serde")] Duration),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Level {
    blinds: [Chips; 2],
    ante: Chips,
    length: Length,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Levels {
    listed: Vec<Level>,
    /// Whether the big blind pays one ante for the table.
    big_blind_ante: bool,
    /// The level from which the ante follows the big blind. `None` if the list gives the antes.
    antes_from_level: Option<u32>,
}

impl Levels {
    /// Levels count from 1. Past the list each is half as high again, so that every tournament ends.
    pub fn nth(&self, number: u32) -> (Stakes, Length) {
        let listed = self.listed.len().min(number as usize);
        let Level { blinds: [mut small_blind, mut big_blind], mut ante, length } = self.listed[listed - 1];
        let raised = |bet: Chips| (bet + (bet + 1) / 2).min(MAX_BET / 4);
        // After some ninety rises nothing is left to rise.
        for _ in (listed..number as usize).take(100) {
            (big_blind, ante) = (raised(big_blind), raised(ante));
            small_blind = raised(small_blind).clamp(big_blind / 2, big_blind);
        }
        if self.antes_from_level.is_some_and(|first| number >= first) {
            ante = if self.big_blind_ante { big_blind } else { (big_blind / 4).max(1) };
        }
        let (ante, big_blind_ante) = if self.big_blind_ante { (0, ante) } else { (ante, 0) };
        (Stakes { small_blind, big_blind, straddle: 0, ante, big_blind_ante }, length)
    }

    pub fn any_timed(&self) -> bool {
        self.listed.iter().any(|level| matches!(level.length, Length::Time(_)))
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_sound = |level: &Level| {
            level.blinds.iter().chain([&level.ante]).all(|bet| (0..=MAX_BET / 4).contains(bet))
        };
        !self.listed.is_empty() && self.listed.iter().all(is_sound)
    }

    pub(super) fn read(fields: &Fields, game: &GameSettings) -> Result<Self, WrongInput> {
        let hands = fields.read("structure", |node| match node.word().as_str() {
            "turbo" => Ok(10),
            "regular" => Ok(20),
            "deep" => Ok(40),
            _ => Err(node.is_not("turbo, regular or deep", "turbo")),
        })?;
        let length =
            length(fields, ["level_hands", "level_time"])?.unwrap_or(Length::Hands(hands.unwrap_or(20)));
        let listed = match fields.get("levels") {
            Some(node) => own_list(node, game, length)?,
            None => ready_list(game, length),
        };

        let (has_antes, big_blind_ante) = fields
            .read("antes", |node| match node.word().as_str() {
                "each" | "true" => Ok((true, false)),
                "big-blind" => Ok((true, true)),
                "none" | "off" | "false" => Ok((false, false)),
                _ => Err(node.is_not("each, big-blind or none", "big-blind")),
            })?
            .unwrap_or((true, false));
        let first = fields.read("antes_from_level", |node| node.number(1..=MAX_LEVELS))?;
        let lists_antes = listed.iter().any(|level| level.ante > 0);
        let conflict = match (fields.get("antes"), fields.get("antes_from_level")) {
            (Some(node), _) | (_, Some(node)) if game.blinds[1] == 0 => {
                Some((node, "this game has no blinds, so its levels are antes"))
            }
            (Some(node), _) if lists_antes && !has_antes => Some((node, "the levels have antes")),
            (_, Some(node)) if lists_antes => Some((node, "the levels give their own antes")),
            (_, Some(node)) if !has_antes => Some((node, "`antes` is none")),
            _ => None,
        };
        if let Some((node, cause)) = conflict {
            return Err(node.wrong(cause, format!("remove `{}`", node.key)));
        }
        Ok(Self {
            listed,
            big_blind_ante,
            antes_from_level: (has_antes && !lists_antes).then_some(first.unwrap_or(5)),
        })
    }
}

/// From the first key, in hands, or the second, in time.
fn length(fields: &Fields, [hands, time]: [&str; 2]) -> Result<Option<Length>, WrongInput> {
    match (fields.get(hands), fields.get(time)) {
        (Some(_), Some(node)) => {
            Err(node
                .wrong("a level lasts a number of hands or a time", format!("keep `{hands}` or `{time}`")))
        }
        (Some(node), None) => Ok(Some(Length::Hands(node.number(1..=MAX_LEVEL_HANDS)?))),
        (None, Some(node)) => match node.time()? {
            Some(time) if time >= MIN_LEVEL_TIME => Ok(Some(Length::Time(time))),
            _ => Err(node.is_not("a time of 1ms or more", "10m")),
        },
        (None, None) => Ok(None),
    }
}

fn ready_list(game: &GameSettings, length: Length) -> Vec<Level> {
    let (first, mut unit) = (game.stakes().unit(), 0);
    let level = |step: Chips| {
        unit = (first * step / 10).max(unit + 1);
        let scaled = |bet: Chips| (i128::from(bet) * i128::from(unit) / i128::from(first)) as Chips;
        Level { blinds: game.blinds.map(scaled), ante: scaled(game.ante), length }
    };
    STEPS.map(level).into()
}

fn own_list(node: &Node, game: &GameSettings, length: Length) -> Result<Vec<Level>, WrongInput> {
    let items = node.items().filter(|items| (1..=MAX_LEVELS as usize).contains(&items.len()));
    let items = items.ok_or_else(|| {
        node.is_not(&format!("a list of 1 to {MAX_LEVELS} levels"), "[[50, 100], [100, 200]]")
    })?;
    let mut listed: Vec<Level> = Vec::new();
    for item in &items {
        let level = own_level(item, game, length)?;
        let bets = |level: &Level| {
            [("small blind", level.blinds[0]), ("big blind", level.blinds[1]), ("ante", level.ante)]
        };
        let pairs = listed.last().into_iter().flat_map(|last| bets(last).into_iter().zip(bets(&level)));
        if let Some(((bet, before), (_, now))) =
            pairs.into_iter().find(|((_, before), (_, now))| now < before)
        {
            let cause = format!(
                "at level {} the {bet} falls from {} to {}",
                listed.len() + 1,
                grouped(before),
                grouped(now)
            );
            return Err(item.wrong(cause, "levels only rise, so list them from the lowest"));
        }
        listed.push(level);
    }
    Ok(listed)
}

/// A map, or just its blinds, or in a game without blinds its ante.
fn own_level(item: &Node, game: &GameSettings, usual_length: Length) -> Result<Level, WrongInput> {
    let has_blinds = game.blinds[1] > 0;
    let mut map = item.clone();
    if !matches!(item.value, Value::Map(_)) {
        map = Node::map(&item.place);
        map.set(if has_blinds { "blinds" } else { "ante" }, item.clone());
    }
    let fields = map.fields(KEYS, &[])?;
    let level = Level {
        blinds: fields.read("blinds", blinds)?.unwrap_or_default(),
        ante: fields.read("ante", |ante| ante.number(0..=MAX_CHIPS))?.unwrap_or(0),
        length: length(&fields, ["hands", "time"])?.unwrap_or(usual_length),
    };
    match (has_blinds, level.blinds[1] > 0) {
        (true, false) => {
            Err(item
                .wrong("this level has no blinds", "write `[100, 200]`, or `{blinds: [100, 200], ante: 25}`"))
        }
        (false, true) => {
            Err(item.wrong("this game has no blinds", "give the level just an ante, or the game `blinds`"))
        }
        (false, false) if level.ante == 0 => {
            Err(item.wrong("this level has no ante", "write one, such as `200`"))
        }
        _ => Ok(level),
    }
}
