//! Finds the commands of a team's own bot in the `arena.yaml` that it has handed in.

use std::path::Path;

use super::{SettingsInput, command::RunCommand, parse::*};

/// `arena new` gives this name to the author's bot.
const STARTER_NAME: &str = "mine";

/// `OwnCommands` are the words that run a bot, and those that build it, which may be none.
pub struct OwnCommands {
    pub run: Vec<String>,
    pub build: Vec<String>,
}

impl SettingsInput {
    /// Returns the commands of the bot called `mine`, or else of the first that is a program in this file's folder,
    /// which is `dir`. The file is not trusted, so nothing else is taken from it, and no path in it is followed.
    pub fn own_commands(&self, dir: &Path) -> Result<Option<OwnCommands>> {
        let mut found = None;
        for Given { place, value: keys } in self.keys.bots.get()?.into_iter().flatten().flatten() {
            let is_here = keys.dir.get()?.is_none_or(|dir| matches!(dir.as_str(), "." | "./"));
            let is_starter = keys.name.get()?.is_some_and(|name| name == STARTER_NAME);
            if let Some(RunCommand::Program(run)) = keys.run.get()?
                && is_here
                && (is_starter || found.is_none())
            {
                let build =
                    keys.build.get()?.map(|build| build.resolve(keys.build.place_or(place), dir, "make"));
                let run = run.resolve(keys.run.place_or(place), dir, "python3 bot.py")?;
                found = Some(OwnCommands { run, build: build.transpose()?.unwrap_or_default() });
            }
        }
        Ok(found)
    }
}
