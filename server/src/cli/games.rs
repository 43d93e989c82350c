//! `arena games`, which lists the games, prints a preset's file, or checks a user's.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::bail;
use felt_arena_referee::settings::game_name::find_preset;
use felt_arena_reports::{game_in_words, games};
use felt_arena_text::{InputError, printable};

use crate::settings_file::SettingsInput;

/// List the games, print one as a game file to copy and change, or check a game file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  arena games\n  arena games stud > mine.yaml\n  arena games mine.yaml")]
pub struct Args {
    /// A preset's name, whose file is printed, or a game file, which is checked and told in words
    game: Option<String>,
}

pub fn run(Args { game }: Args) -> anyhow::Result<ExitCode> {
    let text = match &game {
        None => games(),
        Some(name) if let Some(preset) = find_preset(name) => preset.text.to_owned(),
        Some(file) => {
            let mut input = SettingsInput::new("arena games");
            input.set_game(&game)?;
            let settings = input.resolve_game()?;
            if let Some((cause, remedy)) = settings.mistake_in_stack(settings.stack, "stack") {
                bail!(InputError(format!("{}: {cause}; {remedy}", printable(file))));
            }
            game_in_words(&settings)
        }
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
