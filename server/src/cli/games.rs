//! `arena games`, which lists the games, prints a preset's file, or checks a user's.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use felt_arena_reports::{game_in_words, games};

use crate::settings_file::{SettingsInput, find_preset};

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
        Some(_) => {
            let mut input = SettingsInput::new("arena games");
            input.set_game(&game)?;
            game_in_words(&input.resolve_game()?)
        }
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
