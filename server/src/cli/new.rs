use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use felt_arena_text::shell_line;

use super::command_line;
use crate::kit::Language;

/// Start a bot: its source, the SDK, and an arena.yaml that pits it against the built-in bots
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena new my-bot --lang python")]
pub struct Args {
    /// The bot's folder. Nothing is ever overwritten
    dir: PathBuf,
    #[arg(long, default_value = "python", ignore_case = true)]
    lang: Language,
}

pub fn run(Args { dir, lang }: Args) -> anyhow::Result<ExitCode> {
    lang.project().write_into(&dir)?;
    // A relative path to the program would not survive the `cd`.
    let program = Some(command_line::program()).filter(|program| !program.contains('/'));
    let arena = shell_line([program.unwrap_or(std::env::current_exe()?.to_string_lossy().into_owned())]);
    let source = lang.source();
    let dir = shell_line([dir.to_string_lossy()]);
    let step = |command: &str, what: &str| format!("  {arena} {command:<28} # {what}\n");
    let text = [
        format!("Your bot is {source} in {dir}. Next:\n  cd {dir}\n"),
        step("check mine", "build it, and walk it through the awkward cases"),
        step("run", "play it against the built-in bots"),
        step("stats --as mine", "see where it loses, and its costliest hands"),
        step("replay --match M --hand N", "see one of them"),
        format!("Then change the marked line in {source}:\n"),
        step("replay --as mine --bot mine", "see which decisions change"),
    ];
    io::stdout().write_all(text.concat().as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
