//! Finds the game that a user names: a preset, or a game file.

use std::path::Path;

use felt_arena_engine::{Description, Family, Preset};
use felt_arena_text::{InputError, did_you_mean, printable, quoted, read_text, yaml::word};
use unicode_normalization::UnicodeNormalization;

/// A game file is refused by its reader well below this.
const MAX_FILE_MIB: u64 = 1;
const MAX_NAME_CHARS: usize = 64;
const ENDINGS: [&str; 3] = [".yaml", ".yml", ".game"];

/// Returns the preset that a name stands for, however it is spelled.
pub fn find_preset(name: &str) -> Option<&'static Preset> {
    // Some systems save Korean as separate letters, and its keyboards can type wide Latin ones.
    Preset::named(&word(name).nfkc().collect::<String>())
}

/// Returns the cause and the remedy for a name that is neither a preset's nor a path from `folder`.
pub fn unknown_game(name: &str, folder: &Path) -> (String, String) {
    let file =
        ENDINGS.iter().map(|ending| format!("{name}{ending}")).find(|file| folder.join(file).is_file());
    let remedy = match file {
        Some(file) => format!("did you mean the file {}?", quoted(&file)),
        None => did_you_mean(&word(name), Preset::names()),
    };
    (format!("unknown game {}", quoted(name)), remedy)
}

/// Returns the text of a game's file, or `None` if the name does not look like a path. A path starts from `folder`.
pub fn read_if_a_path(name: &str, folder: &Path) -> Result<Option<String>, InputError> {
    let path = folder.join(name);
    let is_path = path.is_file() || name.contains('/') || ENDINGS.iter().any(|ending| name.ends_with(ending));
    is_path.then(|| read_text(&path, MAX_FILE_MIB)).transpose()
}

/// Reads the `text` of the game file at `path`, and the files of the games that it mixes.
pub fn read_game_file(text: &str, path: &str, folder: &Path) -> Result<Description, InputError> {
    // A mixed game names its games from its own folder, and none of them may be mixed itself.
    let own_folder = folder.join(path).parent().unwrap_or(folder).to_owned();
    let find_game = |inner: &str| {
        let read = |text: String| Description::read(&text, &name_of_game(inner), &printable(inner));
        read_if_a_path(inner, &own_folder)?.map(read).transpose()
    };
    Description::read_with(text, &name_of_game(path), &printable(path), &find_game)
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
