//! Makes the commands that messages suggest and that Slurm runs, by editing the command that the user typed.

use clap::CommandFactory;
use felt_arena_text::shell_line;

/// Returns the name by which the user called the program.
pub fn program() -> String {
    std::env::args_os().next().map_or("arena".to_owned(), |word| word.to_string_lossy().into_owned())
}

/// Returns the same command with this seed, which plays into a new folder.
pub fn again_with(seed: &str) -> String {
    shell_line(edited(&["--seed", "--out", "--resume"], &["--seed", seed]))
}

/// Returns the same command with this folder, in which it goes on.
pub fn again_into(dir: &str) -> String {
    shell_line(edited(&["--out", "--resume"], &["--out", dir]))
}

/// Returns the same `replay`, to which a match and a hand can be added.
pub fn again_for_a_hand() -> String {
    shell_line(edited(&["--match", "--limit", "--all"], &[]))
}

/// Returns the words of the `run` that this `plan` or `run` is about, with no flag for shards or for output.
pub fn as_plain_run(also_removed: &[&str]) -> Vec<String> {
    let removed = ["--out", "--resume", "--json", "--shard", "--shards", "--plan", "--slurm", "--"];
    let mut words = edited(&[&removed, also_removed].concat(), &[]);
    words[1] = "run".to_owned();
    words
}

/// Returns the command that plays all the shards of this `plan` or `run` on one machine.
pub fn on_one_machine(seed: &str) -> String {
    shell_line(as_plain_run(&["--seed"]).iter().map(String::as_str).chain(["--seed", seed]))
}

/// Returns the user's words without the `removed` flags and their values, and with the `added` words before any `--`.
/// Removing `--` removes all that follows it. Which flags take a value is asked of the parser's own definitions.
fn edited(removed: &[&str], added: &[&str]) -> Vec<String> {
    let mut words = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).peekable();
    let mut kept: Vec<String> = words.by_ref().take(2).collect();
    let cli = super::Cli::command();
    let arguments = cli.find_subcommand(&kept[1]).into_iter().flat_map(clap::Command::get_arguments);
    let with_values: Vec<_> = arguments.filter(|argument| argument.get_action().takes_values()).collect();
    while let Some(word) = words.next_if(|word| word != "--") {
        let is_named = |name| with_values.iter().any(|argument| argument.get_long() == Some(name));
        let value = words.next_if(|_| word.strip_prefix("--").is_some_and(is_named));
        if !removed.contains(&word.split_once('=').map_or(&word, |(flag, _)| flag)) {
            kept.push(word);
            kept.extend(value);
        }
    }
    kept.extend(added.iter().map(|&word| word.to_owned()));
    kept.extend(words.filter(|_| !removed.contains(&"--")));
    kept
}
