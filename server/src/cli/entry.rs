//! A bot that a command is told of: by its name in `arena.yaml`, or as `arena match` takes it.

use std::path::Path;

use felt_arena_runner::{launcher, run::RunSetup};
use felt_arena_text::InputError;

use crate::settings_file::{self, Node};

const FILE: &str = "arena.yaml";
/// Settings must have a bot for every seat.
const SPARRING_PARTNERS: usize = 22;

/// The settings of the `arena.yaml` here with these `changes`, if it has a bot of this name, which is built and put first.
pub fn in_file(name: &str, changes: &Node) -> anyhow::Result<Option<RunSetup>> {
    let read = |changes: Option<&Node>| {
        let mut root = settings_file::from_file(Path::new(FILE))?;
        changes.inspect(|changes| root.set_all(changes));
        settings_of(&root)
    };
    let bot = match read(None) {
        Ok(setup) => setup.settings.bots.iter().position(|bot| bot.name == name),
        // A broken file must not stand in the way of what is plainly a command.
        Err(_) if !Path::new(FILE).exists() || name.contains([' ', '/', ':']) || name == "remote" => None,
        Err(wrong) => return Err(wrong.into()),
    };
    bot.map(|bot| with_first(read(Some(changes))?, bot)).transpose()
}

/// The same for a command, with the usual settings. `place` is where it was given.
pub fn for_command(place: &str, command: &str, changes: &Node) -> anyhow::Result<RunSetup> {
    let (mut root, others) = (changes.clone(), std::iter::repeat_n("builtin:call", SPARRING_PARTNERS));
    root.set(
        "bots",
        Node::list(place, [command].into_iter().chain(others).map(|run| Node::text(place, run)).collect()),
    );
    with_first(settings_of(&root)?, 0)
}

pub fn first_in_settings(place: &str, bot: &str, changes: &Node) -> anyhow::Result<RunSetup> {
    in_file(bot, changes)?.map_or_else(|| for_command(place, bot, changes), Ok)
}

fn settings_of(root: &Node) -> Result<RunSetup, InputError> {
    settings_file::read_setup(root, &std::env::current_dir().unwrap_or_default(), None)
}

fn with_first(mut setup: RunSetup, bot: usize) -> anyhow::Result<RunSetup> {
    setup.settings.bots.swap(0, bot);
    launcher::build(&mut setup.settings.bots[..1], &setup.launch)?;
    Ok(setup)
}
