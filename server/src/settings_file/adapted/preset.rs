//! An ACPC game file in the place of a game's name.

use std::path::Path;

use felt_arena_engine::{Chips, Preset};
use felt_arena_legacy::game_file::{self, Flaw};
use felt_arena_text::{InputError, printable, read_text};

use super::MAX_FILE_MIB;
use crate::settings_file::Node;

/// If the map's `preset` is a file, puts the keys that it stands for in its place. The map's own keys win.
pub fn expand(map: &mut Node, home: &Path) -> Result<(), InputError> {
    let Some(node) = map.child("preset").filter(|node| Preset::named(&node.word()).is_none()) else {
        return Ok(());
    };
    let text = node.as_text().unwrap_or_default().trim();
    let path = home.join(text);
    if !path.is_file() && !text.contains('/') && !text.ends_with(".game") {
        return Ok(());
    }
    let name = printable(text);
    let game = game_file::parse(&read_text(&path, MAX_FILE_MIB)?)
        .map_err(|Flaw { line, cause, remedy }| InputError(format!("{name}:{line}: {cause}; {remedy}")))?;

    let is_limit = game.cap > 0;
    // A game of fixed-limit has no stacks as a rule. It gets more than can ever be bet.
    let plenty = (6 * Chips::from(game.cap) * game.big_blind + 1).max(Preset::all()[0].stack);
    let keys = [
        ("seats", game.seats.to_string()),
        ("blinds", format!("{}/{}", game.small_blind, game.big_blind)),
        ("stack", if is_limit { game.stack.min(plenty) } else { game.stack }.to_string()),
    ];
    map.set("preset", Node::text(&name, if is_limit { "acpc-limit" } else { "acpc-nolimit" }));
    for (key, value) in keys.into_iter().chain(is_limit.then(|| ("cap", game.cap.to_string()))) {
        if map.child(key).is_none() {
            map.set(key, Node::text(&name, value));
        }
    }
    Ok(())
}
