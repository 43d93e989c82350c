use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use super::play::{Length, Options};
use crate::{
    config::{self, Format, Settings},
    reports::json,
};

/// Play what a file describes, and print the standings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena run arena.yaml --seed 42 --hands 100000")]
pub struct Args {
    /// The settings. Flags take the place of its keys
    #[arg(default_value = "arena.yaml")]
    file: PathBuf,
    /// How often a ladder plays each match, on fresh deals [default: 1]
    #[arg(long, value_name = "N")]
    rounds: Option<String>,
    /// How a ladder is put in order: total or run-off [default: total]
    #[arg(long, value_name = "RULE")]
    ranking: Option<String>,
    #[command(flatten)]
    length: Length,
    #[command(flatten)]
    options: Options,
}

pub fn run(Args { file, rounds, ranking, length, options }: Args) -> anyhow::Result<ExitCode> {
    let mut root = config::from_file(&file)?;
    length.apply_to(&mut root);
    options.apply_to(&mut root);
    root.set_from_flags([("rounds", &rounds), ("ranking", &ranking)]);
    let home = std::path::absolute(&file)?.parent().unwrap_or(Path::new("/")).to_owned();
    let mut settings = Settings::read(&root, &home, None)?;
    settings.may_grow = settings.format == Format::Ladder;
    options.play(settings, json::whole_run)
}
