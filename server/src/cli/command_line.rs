//! How the user called us, for the commands that reports print.

use felt_arena_text::shell_line;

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

/// The `run` that this `plan` or `run` is about, with nothing about shards, and with or without its `--seed`.
pub fn for_shards(keeps_seed: bool) -> Vec<String> {
    let dropped = ["--seed", "--out", "--shard", "--shards", "--plan"];
    let (mut words, _) = without(&dropped[usize::from(keeps_seed)..]);
    words.retain(|word| word != "--slurm" && word != "--json");
    words[1] = "run".to_owned();
    words
}

pub fn on_one_machine(seed: &str) -> String {
    shell_line(for_shards(false).iter().map(String::as_str).chain(["--seed", seed]))
}

/// Without these flags and their values, and with these words added.
fn again(dropped: &[&str], added: &[&str]) -> String {
    let (kept, after_options) = without(dropped);
    shell_line(kept.into_iter().chain(added.iter().map(|&word| word.to_owned())).chain(after_options))
}

/// The words before any `--`, and the rest.
fn without(dropped: &[&str]) -> (Vec<String>, Vec<String>) {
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
    (kept, after_options)
}
