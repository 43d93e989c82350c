//! What a bot's `run` means.

use std::path::Path;

use felt_arena_referee::settings::{AdaptedBot, BotCommand, Protocol};
use felt_arena_text::{InputError, did_you_mean, quoted};

use super::{Node, adapted};
use crate::bots;

const MAX_WORDS: usize = 1000;
/// The most spaces that are looked past in a path without quotes.
const MAX_SPACES_IN_PATH: usize = 16;

/// `dir` is where the bot starts.
pub fn read(node: &Node, dir: &Path) -> Result<BotCommand, InputError> {
    let wrong_kind =
        || node.is_not("a command, a list of arguments, `builtin:NAME` or `remote`", "python3 bot.py");
    if let Some(adapted) = adapted::from_prefix(node, dir)? {
        return Ok(BotCommand::Adapted(adapted));
    }
    match node.word() {
        word if word == "remote" => Ok(BotCommand::Remote),
        word if word.starts_with("builtin:") => builtin(node),
        _ => words(node, dir, wrong_kind).map(BotCommand::Program),
    }
}

/// A program and its arguments, from a line or a list.
pub(super) fn words(
    node: &Node,
    dir: &Path,
    wrong_kind: impl Fn() -> InputError,
) -> Result<Vec<String>, InputError> {
    let words = match (node.as_text().map(str::trim), node.items()) {
        (Some(line), _) => split(node, line, dir)?,
        (_, Some(items)) => items
            .iter()
            .map(|item| item.as_text().map(str::to_owned))
            .collect::<Option<_>>()
            .ok_or_else(&wrong_kind)?,
        _ => Vec::new(),
    };
    if words.first().is_none_or(String::is_empty) || words.iter().any(|word| word.contains('\0')) {
        return Err(wrong_kind());
    }
    Ok(words)
}

/// A name for a bot that was given none: `call`, or `bot` for `python3 bot.py`.
pub fn name(command: &BotCommand, dir: &Path) -> String {
    match command {
        BotCommand::Builtin(name) => name.clone(),
        BotCommand::Remote => "remote".to_owned(),
        BotCommand::Adapted(AdaptedBot { protocol: Protocol::Mit, folder, .. }) => {
            name_after(&dir.join(folder.as_deref().unwrap_or(Path::new(""))))
        }
        // Its arguments are a game file and a strategy, which many bots share.
        BotCommand::Adapted(AdaptedBot { words, .. }) if dir.join(&words[0]).is_file() => {
            name_after(Path::new(&words[0]))
        }
        BotCommand::Program(words) | BotCommand::Adapted(AdaptedBot { words, .. }) => {
            let script = words[1..].iter().find(|word| dir.join(word).is_file());
            name_after(Path::new(script.unwrap_or(&words[0])))
        }
    }
}

pub(super) fn name_after(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or("bot".as_ref());
    stem.to_string_lossy().chars().filter(|letter| !letter.is_control()).take(40).collect()
}

fn builtin(node: &Node) -> Result<BotCommand, InputError> {
    let word = node.word();
    let name = word["builtin:".len()..].trim_start_matches('-');
    match bots::names().find(|&known| known == name) {
        Some(name) => Ok(BotCommand::Builtin(name.to_owned())),
        None => Err(node
            .wrong(format!("there is no built-in bot {}", quoted(name)), did_you_mean(name, bots::names()))),
    }
}

/// Splits a line as a shell would, but keeps together the words of a path that exists. A line that needs a
/// shell's other powers is given to one.
fn split(node: &Node, line: &str, dir: &Path) -> Result<Vec<String>, InputError> {
    let is_file = |path: &str| dir.join(path).is_file();
    let words = match shell_words::split(line) {
        Ok(words) if words.len() > MAX_WORDS => {
            return Err(
                node.wrong(format!("the command has more than {MAX_WORDS} words"), "put it in a script")
            );
        }
        Ok(words) => words,
        Err(_) if is_file(line) => return Ok(vec![line.to_owned()]),
        Err(_) => {
            return Err(node.wrong(
                "the command has a quote that is never closed",
                "close it, or give a list of arguments",
            ));
        }
    };
    let sets_variable = words.first().is_some_and(|word| word.contains('=') && !word.starts_with(['/', '.']));
    let needs_shell = line.contains(['|', '&', ';', '<', '>', '$', '`', '\n'])
        || words.iter().any(|word| word.starts_with('~'))
        || sets_variable;
    if needs_shell && !is_file(line) {
        return Ok(["sh", "-c", line].map(str::to_owned).into());
    }

    let mut joined = Vec::new();
    let mut rest = &words[..];
    while let Some(first) = rest.first() {
        let longest = (2..=rest.len().min(MAX_SPACES_IN_PATH + 1))
            .rev()
            .find(|&count| is_file(&rest[..count].join(" ")));
        let word = rest[..longest.unwrap_or(1)].join(" ");
        if longest.is_some() && is_file(first) {
            let cause = format!(
                "both {} and {} are files, so the command has two meanings",
                quoted(first),
                quoted(&word)
            );
            return Err(node.wrong(cause, "give it as a list of arguments"));
        }
        joined.push(word);
        rest = &rest[longest.unwrap_or(1)..];
    }
    Ok(joined)
}
