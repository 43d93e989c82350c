//! A tournament's blind levels: a ready structure or the user's own list, and what follows the last.

use std::time::Duration;

use felt_arena_referee::settings::{GameSettings, Level, LevelLength, Levels};
use felt_arena_text::{InputError, grouped};

use super::{
    Node,
    game::{MAX_CHIPS, blinds},
    node::{Fields, Value},
};

pub(super) const KEYS: &[&str] = &["blinds", "ante", "hands", "time"];

const MAX_LEVELS: u64 = 1000;
const MAX_LEVEL_HANDS: u64 = 1_000_000;
/// Shorter levels would go by faster than they can be counted.
const MIN_LEVEL_TIME: Duration = Duration::from_millis(1);

pub(super) fn read(fields: &Fields, game: &GameSettings) -> Result<Levels, InputError> {
    let hands = fields.read("structure", |node| match node.word().as_str() {
        "turbo" => Ok(10),
        "regular" => Ok(20),
        "deep" => Ok(40),
        _ => Err(node.is_not("turbo, regular or deep", "turbo")),
    })?;
    let length =
        length(fields, ["level_hands", "level_time"])?.unwrap_or(LevelLength::Hands(hands.unwrap_or(20)));
    let listed = match fields.get("levels") {
        Some(node) => own_list(node, game, length)?,
        None => Levels::standard(game, length).listed,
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
    Ok(Levels {
        listed,
        big_blind_ante,
        antes_from_level: (has_antes && !lists_antes).then_some(first.unwrap_or(5)),
    })
}

/// From the first key, in hands, or the second, in time.
fn length(fields: &Fields, [hands, time]: [&str; 2]) -> Result<Option<LevelLength>, InputError> {
    match (fields.get(hands), fields.get(time)) {
        (Some(_), Some(node)) => {
            Err(node
                .wrong("a level lasts a number of hands or a time", format!("keep `{hands}` or `{time}`")))
        }
        (Some(node), None) => Ok(Some(LevelLength::Hands(node.number(1..=MAX_LEVEL_HANDS)?))),
        (None, Some(node)) => match node.time()? {
            Some(time) if time >= MIN_LEVEL_TIME => Ok(Some(LevelLength::Time(time))),
            _ => Err(node.is_not("a time of 1ms or more", "10m")),
        },
        (None, None) => Ok(None),
    }
}

fn own_list(node: &Node, game: &GameSettings, length: LevelLength) -> Result<Vec<Level>, InputError> {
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
fn own_level(item: &Node, game: &GameSettings, usual_length: LevelLength) -> Result<Level, InputError> {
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
