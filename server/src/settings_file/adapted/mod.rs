//! A bot of another arena: its `protocol`, or the prefix `acpc:` or `mit:` in its `run`.

pub(super) mod preset;

use std::path::{Path, PathBuf};

use felt_arena_legacy::{
    MIT_HANDS,
    commands::{self, Commands},
    express, game_file,
};
use felt_arena_referee::settings::{AdaptedBot, BotCommand, BotSettings, Protocol, Settings};
use felt_arena_text::{InputError, grouped, printable, quoted, read_text};

use super::{
    Node, command,
    node::{Fields, Value},
};

/// For a game file or a `commands.json`.
const MAX_FILE_MIB: u64 = 1;

fn new(protocol: Protocol, words: Vec<String>) -> AdaptedBot {
    AdaptedBot { protocol, words, folder: None }
}

/// `None` if the text has no prefix.
pub(super) fn from_prefix(node: &Node, dir: &Path) -> Result<Option<AdaptedBot>, InputError> {
    let Some((prefix, rest)) = node.as_text().and_then(|text| text.trim().split_once(':')) else {
        return Ok(None);
    };
    let rest = rest.trim_start();
    Ok(match Protocol::named(&prefix.to_lowercase()) {
        None => None,
        Some(protocol @ Protocol::Acpc) => {
            Some(running(protocol, &Node { value: Value::Text(rest.to_owned()), ..node.clone() }, dir)?)
        }
        Some(protocol @ Protocol::Mit) => {
            let words = read_commands(node, &dir.join(rest))?.run;
            Some(AdaptedBot { folder: Some(rest.into()), ..new(protocol, words) })
        }
    })
}

fn running(protocol: Protocol, run: &Node, dir: &Path) -> Result<AdaptedBot, InputError> {
    let mut words = command::words(run, dir, || run.is_not("a command", "./player {game}"))?;
    // A shell passes on the adapter's arguments only where its line says so.
    if run.as_text().is_some_and(|line| words == ["sh", "-c", line.trim()]) {
        words[2] += " \"$@\"";
        words.push("sh".to_owned());
    }
    Ok(new(protocol, words))
}

/// An entry's command. For an MIT bot it also settles `dir`, and finds the `build` that is meant if none is given.
pub(super) fn read_run(
    entry: &Node,
    fields: &Fields,
    dir: &mut PathBuf,
) -> Result<(BotCommand, Vec<String>), InputError> {
    let named = |node: &Node| Protocol::named(&node.word()).ok_or_else(|| node.is_not("acpc or mit", "acpc"));
    let protocol = fields.read("protocol", named)?;
    let mut run = match (protocol, fields.get("run")) {
        (Some(protocol @ Protocol::Mit), None) => {
            BotCommand::Adapted(new(protocol, read_commands(entry, dir)?.run))
        }
        (_, None) => {
            return Err(entry.wrong("this bot has no `run`", "add `run: python3 bot.py` or the like"));
        }
        (None, Some(run)) => command::read(run, dir)?,
        (Some(protocol), Some(run)) => match command::read(run, dir)? {
            BotCommand::Program(_) => BotCommand::Adapted(running(protocol, run, dir)?),
            BotCommand::Adapted(adapted) if adapted.protocol == protocol => BotCommand::Adapted(adapted),
            _ => {
                let cause = format!("this `run` is no command of an {} bot", protocol.name());
                return Err(run.wrong(cause, "remove `protocol`"));
            }
        },
    };
    let mut build = Vec::new();
    if let BotCommand::Adapted(AdaptedBot { protocol: Protocol::Mit, folder, .. }) = &mut run {
        dir.extend(folder.take());
        if dir.join(commands::FILE).exists() {
            build = read_commands(entry, dir)?.build;
        }
    }
    Ok((run, build))
}

fn read_commands(at: &Node, dir: &Path) -> Result<Commands, InputError> {
    let path = dir.join(commands::FILE);
    let name = printable(&path.to_string_lossy());
    if !path.is_file() {
        return Err(at.wrong(format!("there is no {name}"), "give the folder of the MIT bot"));
    }
    commands::parse(&read_text(&path, MAX_FILE_MIB)?).map_err(|cause| {
        let example = r#"{"build": [], "run": ["python3", "player.py"]}"#;
        InputError(format!("{name}: {}; for example, write `{example}`", printable(&cause)))
    })
}

/// Refuses a game in which an old bot would misread its hands. Returns a warning, if one is due.
pub(super) fn check(
    entry: &Node,
    bot: &BotSettings,
    settings: &Settings,
) -> Result<Option<String>, InputError> {
    let BotCommand::Adapted(AdaptedBot { protocol, words, .. }) = &bot.run else { return Ok(None) };
    let game = express(*protocol, &settings.game, &settings.format)
        .map_err(|(cause, remedy)| entry.wrong(cause, remedy))?;
    if settings.game.muck {
        return Err(entry.wrong(
            format!("the {} protocol shows every hand at a showdown", protocol.name()),
            "remove `muck`",
        ));
    }
    if *protocol == Protocol::Mit {
        let is_duplicate = settings.duplicate.unwrap_or(!bot.persistent);
        let hands = settings.hands.div_ceil(if is_duplicate { 2 } else { 1 });
        let cause = format!("an MIT bot expects 1,000 hands, and will get {} in a row", grouped(hands));
        let remedy = "if it sits on a lead, play 2,000 `hands` in duplicate, and more `rounds`";
        return Ok((hands > MIT_HANDS).then(|| entry.wrong(cause, remedy).0));
    }
    for word in words.iter().filter(|word| bot.dir.join(word).is_file()) {
        let text = read_text(&bot.dir.join(word), MAX_FILE_MIB).unwrap_or_default();
        // A script may hold a game file, but does not start with one.
        let first_line = text.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
        if first_line.is_some_and(game_file::is_one)
            && !game_file::parse(&text).is_ok_and(|own| own.plays_like(&game))
        {
            let cause = format!("the bot's {} is not the game that is to be played", quoted(word));
            return Err(entry.wrong(
                cause,
                format!("set the game to that file, or write `{}` in its place", game_file::PLACEHOLDER),
            ));
        }
    }
    Ok(None)
}
