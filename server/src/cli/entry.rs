//! Finds the one bot that a command is given: by its name in `arena.yaml`, or as `arena match` takes it.

use std::path::Path;

use felt_arena_runner::{launcher, run::RunSetup};
use felt_arena_text::InputError;

use crate::settings_file::{BotKeys, DEFAULT_FILE, SettingsInput, is_plainly_a_command};

/// `Overrides` hold the text of the flags that change the settings under which the bot plays.
#[derive(Default)]
pub struct Overrides {
    pub game: Option<String>,
    pub decision_time: Option<String>,
}

impl Overrides {
    fn apply_to(&self, input: &mut SettingsInput) -> Result<(), InputError> {
        input.keys.play.decision_time.set_from_flag("--decision-time", &self.decision_time);
        input.set_game(&self.game)
    }
}

/// Returns the settings of the `arena.yaml` here, if it has a bot of this name. That bot is built and put first.
pub fn in_file(name: &str, overrides: &Overrides) -> anyhow::Result<Option<RunSetup>> {
    let file = Path::new(DEFAULT_FILE);
    let (setup, mut input) = match SettingsInput::from_file(file)
        .and_then(|input| Ok((input.resolve_any_field()?, input)))
    {
        Ok(read) => read,
        // A broken file must not stand in the way of what is plainly a command.
        Err(_) if !file.exists() || is_plainly_a_command(name) || name.contains(':') || name == "remote" => {
            return Ok(None);
        }
        Err(error) => return Err(error.into()),
    };
    let Ok(bot) = setup.settings.find_bot(DEFAULT_FILE, name) else { return Ok(None) };
    overrides.apply_to(&mut input)?;
    build_and_put_first(input.resolve_any_field()?, bot).map(Some)
}

/// Returns the default settings, whose only bot is run by this command. `argument` is where the command was given.
pub fn for_command(argument: &str, command: &str, overrides: &Overrides) -> anyhow::Result<RunSetup> {
    let mut input = SettingsInput::new(argument);
    input.set_bots([BotKeys::from_argument(argument, command)]);
    overrides.apply_to(&mut input)?;
    build_and_put_first(input.resolve_any_field()?, 0)
}

/// Returns settings whose first bot is the one that `bot` names or runs.
pub fn first_in_settings(argument: &str, bot: &str, overrides: &Overrides) -> anyhow::Result<RunSetup> {
    in_file(bot, overrides)?.map_or_else(|| for_command(argument, bot, overrides), Ok)
}

fn build_and_put_first(mut setup: RunSetup, bot: usize) -> anyhow::Result<RunSetup> {
    setup.settings.bots.swap(0, bot);
    launcher::build(&mut setup.settings.bots[..1], &setup.launch)?;
    Ok(setup)
}
