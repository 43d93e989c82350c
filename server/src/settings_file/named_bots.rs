//! Lets a command that lists its bots take them by their names in `arena.yaml`.

use std::{mem::take, path::Path};

use felt_arena_referee::settings::BotSettings;
use felt_arena_runner::{launcher::BotLaunch, run::RunSetup};
use felt_arena_text::{InputError, listed, quoted};

use super::{BotKeys, DEFAULT_FILE, SettingsInput, command::RunCommand, parse::*};

/// A `NamedBot` is a bot as its entry in the file has resolved it.
#[derive(Clone)]
pub struct NamedBot {
    pub bot: BotSettings,
    pub launch: BotLaunch,
}

impl SettingsInput {
    /// Puts its entry in the place of each argument that is a name in the `arena.yaml` here. If there is one, the file
    /// also gives the game, the clock and the other terms of play, but not the number of seats or of hands.
    pub fn take_named_bots(&mut self, arguments: &mut [BotKeys]) -> Result<()> {
        let path = Path::new(DEFAULT_FILE);
        let mut candidates =
            arguments.iter_mut().filter_map(|keys| Some((possible_name(keys)?, keys))).peekable();
        if candidates.peek().is_none() || !path.is_file() {
            return Ok(());
        }
        let (entries, mut file) =
            match Self::from_file(path).and_then(|file| Ok((file.resolve_any_field()?, file))) {
                Ok(read) => read,
                // A broken file must not stand in the way of what is plainly a command.
                Err(_) if candidates.all(|(text, _)| is_plainly_a_command(&text)) => return Ok(()),
                Err(error) => return Err(error),
            };
        let mut is_any_named = false;
        for (name, keys) in candidates {
            keys.named_bot = find(&entries, &name)?.map(Box::new);
            is_any_named |= keys.named_bot.is_some();
        }
        if is_any_named {
            self.keys.play = take(&mut file.keys.play).for_another_table();
        }
        Ok(())
    }
}

/// Returns the text of an argument that is neither a built-in bot, nor `remote`, nor a bot of another arena.
fn possible_name(keys: &BotKeys) -> Option<String> {
    match keys.run.get() {
        Ok(Some(RunCommand::Program(command))) => command.text().map(str::to_owned),
        _ => None,
    }
}

/// Returns whether a bot's argument is a command, whatever names a settings file may have.
pub fn is_plainly_a_command(text: &str) -> bool {
    text.contains([' ', '/']) || which::which(text).is_ok()
}

fn find(entries: &RunSetup, name: &str) -> Result<Option<NamedBot>> {
    let bots = &entries.settings.bots;
    let is_name = |entry: &Option<String>| {
        entry.as_ref().is_some_and(|entry| entry.to_lowercase() == name.to_lowercase())
    };
    let found = entries.settings.find_bot(DEFAULT_FILE, name).ok();
    let Some(index) = found.or_else(|| bots.iter().position(|bot| is_name(&bot.copy_of))) else {
        let variants: Vec<String> =
            bots.iter().filter(|bot| is_name(&bot.variant_of)).map(|bot| quoted(&bot.name)).collect();
        if variants.is_empty() {
            return Ok(None);
        }
        let cause = format!("{} stands for {}", quoted(name), listed(variants, 3));
        return Err(InputError(format!("{DEFAULT_FILE}: {cause}; name one of them")));
    };
    let entry = &bots[index];
    let bot = BotSettings {
        // What the entry says of its place in the file's run means nothing in this one.
        copy_of: None,
        variant_of: None,
        is_opponent: false,
        buy_in: None,
        late_entry: None,
        ..entry.clone()
    };
    Ok(Some(NamedBot { bot, launch: entries.launch.0[&entry.name].clone() }))
}
