//! Finds the game that a name stands for: a preset, a game file, or a game file of the ACPC.

use std::path::Path;

use felt_arena_engine::{Betting, Description, Family, Preset};
use felt_arena_legacy::{Variant, game_file};
use felt_arena_text::{did_you_mean, printable, quoted, read_text};
use unicode_normalization::UnicodeNormalization;

use super::{adapted, game::GameKeys, parse::*};

/// A game file is refused by its reader well below this.
const MAX_FILE_MIB: u64 = 1;
const MAX_NAME_CHARS: usize = 64;
const ENDINGS: [&str; 3] = [".yaml", ".yml", ".game"];

/// A `GameSource` is the game that the keys of a table start from.
pub struct GameSource {
    pub description: Description,
    /// These are the keys that an ACPC game file stands for.
    pub keys: GameKeys,
}

/// Returns the preset that a name stands for, however it is spelled.
pub fn find_preset(name: &str) -> Option<&'static Preset> {
    // Some systems save Korean as separate letters, and its keyboards can type wide Latin ones.
    Preset::named(&word(name).nfkc().collect::<String>())
}

/// `name` was written at `place`, and a path starts from `folder`.
pub fn find(name: &str, place: &Place, folder: &Path) -> Result<GameSource> {
    if let Some(preset) = find_preset(name) {
        return Ok(GameSource { description: preset.description().clone(), keys: GameKeys::default() });
    }
    let Some(text) = read_if_a_path(name, folder)? else {
        return place
            .refuse(format!("unknown game {}", quoted(name)), did_you_mean(&word(name), Preset::names()));
    };
    if game_file::is_game_file(&text) || name.ends_with(".game") {
        return from_acpc_file(name, &text);
    }
    // A mix names its games from its own folder, and none of them may be a mix.
    let own_folder = folder.join(name).parent().unwrap_or(folder).to_owned();
    let find_game = |inner: &str| {
        let read = |text: String| Description::read(&text, &name_of_game(inner), &printable(inner));
        read_if_a_path(inner, &own_folder)?.map(read).transpose()
    };
    let description = Description::read_with(&text, &name_of_game(name), &printable(name), &find_game)?;
    Ok(GameSource { description, keys: GameKeys::default() })
}

fn read_if_a_path(name: &str, folder: &Path) -> Result<Option<String>> {
    let path = folder.join(name);
    let is_path = path.is_file() || name.contains('/') || ENDINGS.iter().any(|ending| name.ends_with(ending));
    is_path.then(|| read_text(&path, MAX_FILE_MIB)).transpose()
}

/// Returns the name of the game in the file at this path. That is the file's name without its ending, unless a bot
/// would take that for a game that it knows.
fn name_of_game(path: &str) -> String {
    let stem = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    let plain = |letter: char| if letter.is_alphanumeric() || "-_.".contains(letter) { letter } else { '-' };
    let stem: String = stem.nfc().map(plain).take(MAX_NAME_CHARS).collect();
    let known = word(&stem);
    let is_taken = Preset::named(&known).is_some()
        || Family::named(&known).is_some()
        || known == felt_arena_proto::EVERY_GAME;
    if is_taken { stem + ".yaml" } else { stem }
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
