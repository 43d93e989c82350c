//! How the user called us, for the commands that reports print.

use crate::config::shell_line;

fn words() -> impl Iterator<Item = String> {
    std::env::args_os().map(|word| word.to_string_lossy().into_owned())
}

pub fn program() -> String {
    words().next().unwrap_or_else(|| "arena".to_owned())
}

/// The same command with this seed, and into a new folder.
pub fn again_with(seed: &str) -> String {
    let (mut words, mut kept) = (words(), Vec::new());
    let mut after_options = Vec::new();
    while let Some(word) = words.next() {
        match word.split_once('=').map_or(word.as_str(), |(flag, _)| flag) {
            "--" => after_options = [word].into_iter().chain(words.by_ref()).collect(),
            "--seed" | "--out" if word.contains('=') => {}
            "--seed" | "--out" => drop(words.next()),
            _ => kept.push(word),
        }
    }
    shell_line(kept.into_iter().chain(["--seed".to_owned(), seed.to_owned()]).chain(after_options))
}
