//! What a bot's `run` and `build` mean.

use std::path::Path;

use felt_arena_bots::Builtin;
use felt_arena_referee::settings::{AdaptedBot, BotCommand, Protocol};
use felt_arena_text::{did_you_mean, quoted};

use super::parse::*;

const MAX_WORDS: usize = 1000;
/// The most spaces that are looked past in a path without quotes.
const MAX_SPACES_IN_PATH: usize = 16;

/// A `CommandLine` is a program and its arguments, as they were written.
pub enum CommandLine {
    Text(String),
    Words(Vec<String>),
}

impl Setting for CommandLine {
    type Value = Self;

    fn read(raw: &Raw) -> Result<Self> {
        let command = match &raw.content {
            Content::Text(line) => Some(Self::Text(line.trim().to_owned())),
            Content::List(items) => items
                .iter()
                .map(|item| item.text().map(str::to_owned))
                .collect::<Option<_>>()
                .map(Self::Words),
            _ => None,
        };
        command.ok_or_else(|| raw.is_not("a command or a list of arguments", "make"))
    }

    fn schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "array"], "items": any_scalar()})
    }
}

impl CommandLine {
    /// Returns the command as one text, unless it was given as a list.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(line) => Some(line),
            Self::Words(_) => None,
        }
    }

    /// Returns the program and its arguments. `dir` is where it starts, and `example` is offered in a refusal.
    pub fn resolve(&self, place: &Place, dir: &Path, example: &str) -> Result<Vec<String>> {
        let words = match self {
            Self::Text(line) => split(place, line, dir)?,
            Self::Words(words) => words.clone(),
        };
        if words.first().is_none_or(String::is_empty) || words.iter().any(|word| word.contains('\0')) {
            let wanted = "a command or a list of arguments, with a program and no NUL";
            let cause = format!("`{}` must be {wanted}", place.key);
            return place.refuse(cause, format!("for example, write `{example}`"));
        }
        Ok(words)
    }
}

/// A `RunCommand` is the value of a bot's `run`.
pub enum RunCommand {
    Builtin(&'static str),
    /// The strategy in this file is played.
    Solver(String),
    Remote,
    Acpc(CommandLine),
    /// The bot is in this folder, whose `commands.json` says how it is run.
    Mit(String),
    Program(CommandLine),
}

impl Setting for RunCommand {
    type Value = Self;

    fn read(raw: &Raw) -> Result<Self> {
        if let Some(name) = raw.word().strip_prefix("builtin:").map(|name| name.trim_start_matches('-')) {
            return Builtin::names().find(|&known| known == name).map(Self::Builtin).ok_or_else(|| {
                raw.place.error(
                    format!("there is no built-in bot {}", quoted(name)),
                    did_you_mean(name, Builtin::names()),
                )
            });
        }
        let (prefix, rest) = raw.text().and_then(|text| text.trim().split_once(':')).unwrap_or_default();
        match Protocol::named(&prefix.to_lowercase()) {
            Some(Protocol::Acpc) => Ok(Self::Acpc(CommandLine::Text(rest.trim().to_owned()))),
            Some(Protocol::Mit) => Ok(Self::Mit(rest.trim().to_owned())),
            None if prefix.eq_ignore_ascii_case("solver") => Ok(Self::Solver(rest.trim().to_owned())),
            None if raw.word() == "remote" => Ok(Self::Remote),
            None => CommandLine::read(raw).map(Self::Program).map_err(|_| {
                raw.is_not("a command, a list of arguments, `builtin:NAME` or `remote`", "python3 bot.py")
            }),
        }
    }

    fn schema(generator: &mut SchemaGenerator) -> Schema {
        CommandLine::schema(generator)
    }
}

/// Returns the name of a bot that was given none: `call`, or `bot` for `python3 bot.py`.
pub fn default_name(command: &BotCommand, dir: &Path) -> String {
    match command {
        BotCommand::Builtin(name) => name.clone(),
        BotCommand::Solver(file) => name_after(Path::new(file)),
        BotCommand::Remote => "remote".to_owned(),
        BotCommand::Adapted(AdaptedBot { protocol: Protocol::Mit, .. }) => name_after(dir),
        // The arguments of an ACPC bot are a game file and a strategy, which many bots share.
        BotCommand::Adapted(AdaptedBot { words, .. }) if dir.join(&words[0]).is_file() => {
            name_after(Path::new(&words[0]))
        }
        BotCommand::Program(words) | BotCommand::Adapted(AdaptedBot { words, .. }) => {
            let script = words[1..].iter().find(|word| dir.join(word).is_file());
            name_after(Path::new(script.unwrap_or(&words[0])))
        }
    }
}

pub fn name_after(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or("bot".as_ref());
    stem.to_string_lossy().chars().filter(|letter| !letter.is_control()).take(40).collect()
}

/// Splits a line as a shell would, but keeps together the words of a path that exists. A line that needs a shell's
/// other powers is given to one.
fn split(place: &Place, line: &str, dir: &Path) -> Result<Vec<String>> {
    let is_file = |path: &str| dir.join(path).is_file();
    let words = match shell_words::split(line) {
        Ok(words) if words.len() > MAX_WORDS => {
            return place
                .refuse(format!("the command has more than {MAX_WORDS} words"), "put it in a script");
        }
        Ok(words) => words,
        Err(_) if is_file(line) => return Ok(vec![line.to_owned()]),
        Err(_) => {
            return place.refuse(
                "the command has a quote that is never closed",
                "close it, or give a list of arguments",
            );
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
            return place.refuse(cause, "give it as a list of arguments");
        }
        joined.push(word);
        rest = &rest[longest.unwrap_or(1)..];
    }
    Ok(joined)
}
