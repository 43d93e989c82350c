use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use super::play::Options;
use crate::{
    config::{self, Settings},
    reports::json,
};

/// Play what a file describes, and print the standings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena run arena.yaml --seed 42 --hands 100000")]
pub struct Args {
    /// The settings. Flags take the place of its keys
    #[arg(default_value = "arena.yaml")]
    file: PathBuf,
    #[command(flatten)]
    options: Options,
}

pub fn run(Args { file, options }: Args) -> anyhow::Result<ExitCode> {
    let mut root = config::from_file(&file)?;
    options.apply_to(&mut root);
    let home = std::path::absolute(&file)?.parent().unwrap_or(Path::new("/")).to_owned();
    options.play(&Settings::read(&root, &home, None)?, json::whole_run)
}
