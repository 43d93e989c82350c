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
    again(&["--seed", "--out"], &["--seed", seed])
}

pub fn again_into(dir: &str) -> String {
    again(&["--out"], &["--out", dir])
}

/// The same `replay`, to which a match and a hand can be added.
pub fn again_for_a_hand() -> String {
    again(&["--match", "--limit"], &[])
}

/// Without these flags and their values, and with these words added.
fn again(dropped: &[&str], added: &[&str]) -> String {
    let (mut words, mut kept) = (words(), Vec::new());
    let mut after_options = Vec::new();
    while let Some(word) = words.next() {
        match word.split_once('=').map_or(word.as_str(), |(flag, _)| flag) {
            "--" => after_options = [word].into_iter().chain(words.by_ref()).collect(),
            "--resume" | "--all" => {}
            flag if dropped.contains(&flag) && word.contains('=') => {}
            flag if dropped.contains(&flag) => drop(words.next()),
            _ => kept.push(word),
        }
    }
    shell_line(kept.into_iter().chain(added.iter().map(|&word| word.to_owned())).chain(after_options))
}
