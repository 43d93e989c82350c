//! Finds the game that a name stands for: a preset, a game file, or a game file of the ACPC.

use std::path::Path;

use felt_arena_engine::{Betting, Description, Preset};
use felt_arena_legacy::{Variant, game_file};
use felt_arena_referee::settings::game_name::{find_preset, read_game_file, read_if_a_path, unknown_game};
use felt_arena_text::printable;

use super::{adapted, game::GameKeys, parse::*};

/// A `GameSource` is the game that the keys of a table start from.
pub struct GameSource {
    pub description: Description,
    /// These are the keys that an ACPC game file stands for.
    pub keys: GameKeys,
}

/// `name` was written at `place`, and a path starts from `folder`.
pub fn find(name: &str, place: &Place, folder: &Path) -> Result<GameSource> {
    if let Some(preset) = find_preset(name) {
        return Ok(GameSource { description: preset.description().clone(), keys: GameKeys::default() });
    }
    let Some(text) = read_if_a_path(name, folder)? else {
        let (cause, remedy) = unknown_game(name, folder);
        return place.refuse(cause, remedy);
    };
    if game_file::is_game_file(&text) || name.ends_with(".game") {
        return from_acpc_file(name, &text);
    }
    Ok(GameSource { description: read_game_file(&text, name, folder)?, keys: GameKeys::default() })
}

/// Returns the preset that an ACPC game file describes, with the keys that give it the file's seats and amounts.
fn from_acpc_file(name: &str, text: &str) -> Result<GameSource> {
    let game = adapted::read_game_file(name, text)?;
    let preset = match game.variant {
        Variant::Holdem if game.cap > 0 => "acpc-limit",
        Variant::Holdem => "acpc-nolimit",
        Variant::Kuhn | Variant::Leduc => game.variant.name(),
    };
    let mut description = Preset::named(preset).expect("these are presets").description().clone();
    let place = |key| Place::new(&printable(name), key);
    let mut keys = GameKeys::default();
    keys.seats.set(place("seats"), game.seats);
    if game.cap > 0 {
        keys.cap.set(place("cap"), game.cap);
    } else {
        description.games[0].game = description.games[0].game.with_betting(Betting::NoLimit);
    }
    // A game of fixed-limit has no stacks as a rule. It gets more than can ever be bet.
    let stack = game.max_paid().map_or(game.stack, |paid| game.stack.min(description.stack.max(paid + 1)));
    // A game file allows larger amounts than the keys do, so these are checked as the user's would be.
    keys.stack = Key::parse(place("stack"), &stack.to_string());
    if game.variant == Variant::Holdem {
        keys.blinds = Key::parse(place("blinds"), &format!("{}/{}", game.small_blind, game.big_blind));
    } else {
        keys.ante = Key::parse(place("ante"), &game.ante.to_string());
        // In no-limit, the smallest bet is the ante.
        keys.small_bet = Key::parse(place("small_bet"), &game.small_bet.max(game.ante).to_string());
        keys.big_bet = Key::parse(place("big_bet"), &game.big_bet.to_string());
    }
    Ok(GameSource { description, keys })
}
