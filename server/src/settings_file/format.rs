//! The `format` key, and the keys that only one format has.

use felt_arena_engine::Chips;
use felt_arena_referee::settings::{
    BotSettings, FormatSettings, GameSettings, RingSettings, TournamentSettings,
};
use felt_arena_text::{InputError, grouped, quoted};
use itertools::Itertools;

use super::{
    Node, event,
    game::{MAX_CHIPS, check_stack},
    node::Fields,
};

const MAX_REPEAT: u64 = 100_000;
/// Tournaments times bots. The report holds every place.
const MAX_ENTRIES: usize = 2_000_000;

/// A format before its keys are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Ladder,
    Ring,
    Tournament,
}

impl Kind {
    pub fn read(fields: &Fields) -> Result<Self, InputError> {
        let kind = fields.read("format", |node| match node.word().as_str() {
            "ladder" => Ok(Self::Ladder),
            "ring" => Ok(Self::Ring),
            "tournament" => Ok(Self::Tournament),
            _ => Err(node.is_not("ladder, ring or tournament", "ring")),
        })?;
        let kind = kind.unwrap_or(Self::Ladder);
        for node in fields.all() {
            let homes: &[Self] = match &*node.key {
                "duplicate" | "max_matches" | "rounds" | "ranking" => &[Self::Ladder],
                "buy_in" => &[Self::Ring, Self::Tournament],
                key if matches!(key, "repeat" | "events") || event::SHARED_KEYS.contains(&key) => {
                    &[Self::Tournament]
                }
                _ => continue,
            };
            if !homes.contains(&kind) {
                let cause = format!("`{}` has no meaning in a {}", node.key, kind.name());
                let mut homes =
                    homes.iter().map(|home| format!("`format: {}`", home.name().trim_end_matches(" game")));
                return Err(node.wrong(cause, format!("remove it, or set {}", homes.join(" or "))));
            }
        }
        Ok(kind)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Ladder => "ladder",
            Self::Ring => "ring game",
            Self::Tournament => "tournament",
        }
    }

    /// The usual seats at a table, and the most. A game may hold fewer.
    pub fn seats(self) -> (usize, usize) {
        match self {
            Self::Ladder => (2, usize::MAX),
            Self::Ring => (6, usize::MAX),
            Self::Tournament => (9, 9),
        }
    }
}

/// `entries` has each bot's place in the file.
pub(super) fn read(
    kind: Kind,
    fields: &Fields,
    (game_node, game): (&Node, &mut GameSettings),
    (entries, bots): (&[Node], &[BotSettings]),
) -> Result<FormatSettings, InputError> {
    for (entry, bot) in entries.iter().zip(bots) {
        for (key, is_set, home) in [
            ("buy_in", bot.buy_in.is_some(), Kind::Ring),
            ("late_entry", bot.late_entry.is_some(), Kind::Tournament),
        ] {
            if is_set && kind != home {
                return Err(entry
                    .at(key)
                    .wrong(format!("a bot's `{key}` is only for a {}", home.name()), "remove it"));
            }
        }
    }
    Ok(match kind {
        Kind::Ladder => FormatSettings::Ladder,
        Kind::Ring => FormatSettings::Ring(RingSettings {
            buy_in: ring_buy_in(fields, (game_node, game), (entries, bots))?,
        }),
        Kind::Tournament => {
            let repeat = fields.read("repeat", |node| node.number(1..=MAX_REPEAT))?.unwrap_or(1);
            let events = event::read_all(fields, (game_node, game), (entries, bots))?;
            if let Some(node) = fields.get("repeat").filter(|_| repeat > 1) {
                if repeat as usize * events.len() * bots.len() > MAX_ENTRIES {
                    let cause = format!(
                        "tournaments times bots is past the limit of {}",
                        grouped(MAX_ENTRIES as u64)
                    );
                    return Err(node.wrong(cause, "lower `repeat`"));
                }
                if let Some(live) = events.iter().find(|event| event.is_live(bots)) {
                    let cause = format!(
                        "{} is live, with a start time, timed levels or a late remote bot",
                        quoted(&live.name)
                    );
                    return Err(node.wrong(cause, "a live event is played once, so remove `repeat`"));
                }
            }
            FormatSettings::Tournament(TournamentSettings { repeat, events })
        }
    })
}

/// Also settles the game's stack, which is the usual buy-in.
fn ring_buy_in(
    fields: &Fields,
    (game_node, game): (&Node, &mut GameSettings),
    (entries, bots): (&[Node], &[BotSettings]),
) -> Result<[Chips; 2], InputError> {
    let unit = game.stakes().unit();
    let [least, most] = match fields.get("buy_in") {
        None => [game.stack.min(40 * unit), game.stack.max(200 * unit)],
        Some(node) => {
            let range: [Chips; 2] = match node.items().as_deref() {
                Some([least, most]) => [least.number(1..=MAX_CHIPS)?, most.number(1..=MAX_CHIPS)?],
                None if node.as_text().is_some() => [node.number(1..=MAX_CHIPS)?; 2],
                _ => return Err(node.is_not("the least and the most that a bot may buy", "[4000, 20000]")),
            };
            if range[0] > range[1] {
                return Err(node.wrong(
                    "the least buy-in is above the most",
                    format!("write `[{}, {}]`", range[1], range[0]),
                ));
            }
            range.iter().try_for_each(|&stack| check_stack(game, stack, node, "buy_in"))?;
            range
        }
    };
    let within = |chips: Chips, node: &Node, what: &str| {
        let cause = format!(
            "{what} of {} is outside the buy-in range of {} to {}",
            grouped(chips),
            grouped(least),
            grouped(most)
        );
        (least..=most)
            .contains(&chips)
            .then_some(())
            .ok_or_else(|| node.wrong(cause, "change it, or the top-level `buy_in`"))
    };
    match game_node.child("stack") {
        Some(stack) => within(game.stack, stack, "the usual buy-in, the game's stack")?,
        None => game.stack = game.stack.clamp(least, most),
    }
    for (entry, bot) in entries.iter().zip(bots) {
        bot.buy_in.map_or(Ok(()), |chips| within(chips, entry.at("buy_in"), "this bot's buy-in"))?;
    }
    Ok([least, most])
}
