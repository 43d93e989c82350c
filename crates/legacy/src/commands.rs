//! Reads the file in which an MIT bot says how it is built and run.

use serde::Deserialize;

/// The file has this name in the bot's folder.
pub const FILE: &str = "commands.json";

/// `Commands` are the words of an MIT bot's two commands.
#[derive(Debug, PartialEq, Eq, Deserialize)]
pub struct Commands {
    /// This is empty if there is nothing to build.
    #[serde(default)]
    pub build: Vec<String>,
    pub run: Vec<String>,
}

/// Reads the file's text. The error is a cause, with its line if it has one.
pub fn parse(text: &str) -> Result<Commands, String> {
    let commands: Commands = serde_json::from_str(text)
        .map_err(|error| format!("this is not the JSON of an MIT bot ({error})"))?;
    if commands.run.first().is_none_or(String::is_empty) {
        return Err("`run` names no program".to_owned());
    }
    if commands.run.iter().chain(&commands.build).any(|word| word.contains('\0')) {
        return Err("an argument holds a NUL character".to_owned());
    }
    Ok(commands)
}
