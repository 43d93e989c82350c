//! Bots and games of other arenas: the command of an adapted bot, and whether it can play the game.

use std::path::Path;

use felt_arena_legacy::{
    LegacyGame,
    commands::{self, Commands},
    game_file::{self, GameFileError},
    game_for_protocol,
    mit::probe::Finding,
};
use felt_arena_referee::settings::{AdaptedBot, BotCommand, BotSettings, Protocol, Settings};
use felt_arena_runner::adapters::read_skeleton;
use felt_arena_text::{InputError, printable, printable_path, quoted, read_text};

use super::{command::CommandLine, parse::*};

/// The limit on a game file or a `commands.json`.
const MAX_FILE_MIB: u64 = 1;

impl Keyword for Protocol {
    const WORDS: &[(&str, Self)] = &[("acpc", Self::Acpc), ("mit", Self::Mit)];
}

/// Returns the command of a bot that an adapter runs.
pub fn command(protocol: Protocol, command: &CommandLine, place: &Place, dir: &Path) -> Result<BotCommand> {
    let mut words = command.resolve(place, dir, "./player {game}")?;
    // A shell passes on the adapter's arguments only where its line says so.
    if matches!(command, CommandLine::Text(line) if words == ["sh", "-c", line]) {
        words[2] += " \"$@\"";
        words.push("sh".to_owned());
    }
    Ok(BotCommand::Adapted(AdaptedBot { protocol, words, folder: None }))
}

/// Returns the command that the `commands.json` of an MIT bot gives.
pub fn mit_command(place: &Place, dir: &Path) -> Result<BotCommand> {
    let words = read_mit_commands(place, dir)?.run;
    Ok(BotCommand::Adapted(AdaptedBot { protocol: Protocol::Mit, words, folder: None }))
}

/// Returns the `build` that a bot has if its entry gives none. Only an MIT bot may have one.
pub fn default_build(run: &BotCommand, place: &Place, dir: &Path) -> Result<Vec<String>> {
    let is_mit = matches!(run, BotCommand::Adapted(AdaptedBot { protocol: Protocol::Mit, .. }));
    Ok(if is_mit && dir.join(commands::FILE).exists() {
        read_mit_commands(place, dir)?.build
    } else {
        Vec::new()
    })
}

fn read_mit_commands(place: &Place, dir: &Path) -> Result<Commands> {
    let path = dir.join(commands::FILE);
    let name = printable_path(&path);
    if !path.is_file() {
        return place.refuse(format!("there is no {name}"), "give the folder of the MIT bot");
    }
    commands::parse(&read_text(&path, MAX_FILE_MIB)?).map_err(|cause| {
        let example = r#"{"build": [], "run": ["python3", "player.py"]}"#;
        InputError(format!("{name}: {}; for example, write `{example}`", printable(&cause)))
    })
}

/// Reads the text of the ACPC game file with this name, and warns of what the dealer would pass over in it.
pub fn read_game_file(name: &str, text: &str) -> Result<LegacyGame> {
    let message =
        |GameFileError { line, cause, remedy }| format!("{}:{line}: {cause}; {remedy}", printable(name));
    for warning in game_file::warnings(text) {
        tracing::warn!("{}", message(warning));
    }
    game_file::parse(text).map_err(|error| InputError(message(error)))
}

/// Refuses a game in which an adapted bot would misread its hands. Returns the warnings that are due.
pub fn check_game(place: &Place, bot: &BotSettings, settings: &Settings) -> Result<Vec<String>> {
    let BotCommand::Adapted(AdaptedBot { protocol, words, .. }) = &bot.run else { return Ok(Vec::new()) };
    let game = game_for_protocol(*protocol, &settings.game, &settings.format)
        .map_err(|(cause, remedy)| place.error(cause, remedy))?;
    if settings.game.muck {
        return place.refuse(
            format!("the {} protocol shows every hand at a showdown", protocol.name()),
            "remove `muck`",
        );
    }
    if *protocol == Protocol::Mit {
        return check_skeleton(place, bot, words, settings, &game);
    }
    for word in words.iter().filter(|word| bot.dir.join(word).is_file()) {
        let text = read_text(&bot.dir.join(word), MAX_FILE_MIB).unwrap_or_default();
        // A script may hold a game file, but does not start with one.
        let first_line = text.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
        if first_line.is_some_and(game_file::is_game_file)
            && !game_file::parse(&text).is_ok_and(|own| own.plays_like(&game))
        {
            let cause = format!("the bot's {} is not the game that is to be played", quoted(word));
            let remedy =
                format!("set the game to that file, or write `{}` in its place", game_file::PLACEHOLDER);
            return place.refuse(cause, remedy);
        }
    }
    Ok(Vec::new())
}

/// Refuses an MIT bot whose skeleton is of a year that cannot play. Returns a warning for each constant that differs
/// from the game.
fn check_skeleton(
    place: &Place,
    bot: &BotSettings,
    words: &[String],
    settings: &Settings,
    game: &LegacyGame,
) -> Result<Vec<String>> {
    let skeleton = read_skeleton(&bot.dir, words);
    if let Some(Finding::Twist(twist)) = skeleton.written_for
        && let Some((cause, remedy)) = twist.refusal()
    {
        return place.refuse(format!("bot {} cannot play: {cause}", quoted(&bot.name)), remedy);
    }
    let is_duplicate = settings.duplicate.unwrap_or(!bot.persistent);
    let hands_in_a_leg = settings.hands.div_ceil(if is_duplicate { 2 } else { 1 });
    let differences = [skeleton.other_stakes(game), skeleton.other_length(hands_in_a_leg)];
    Ok(differences.into_iter().flatten().map(|(cause, remedy)| place.error(cause, remedy).0).collect())
}
