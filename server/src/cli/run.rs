use std::{path::PathBuf, process::ExitCode};

use felt_arena_referee::settings::RunKind;
use felt_arena_reports::json;
use felt_arena_runner::run::RunSetup;

use super::{
    flags::{KEY_HELP, Length, Options},
    plan::ShardCountFlag,
    play_run::play_run,
    shard::{self, Shard},
    slurm,
};
use crate::settings_file::{DEFAULT_FILE, SettingsInput, folder_of};

/// Play what a file describes, and print the standings
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  arena run arena.yaml --seed 42 --hands 100000\n  \
    arena run --slurm --shards 50 -- --partition=long --time=4:00:00",
    mut_arg("shards", |shards| shards.requires("slurm").conflicts_with("shard"))
)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// Play only shard I of N, from 1, for `arena merge` to join. The same command goes on where it stopped
    #[arg(long, value_name = "I/N", conflicts_with_all = ["slurm", "sbatch"])]
    shard: Option<Shard>,
    /// Take the seed and the built bots of `arena plan --out DIR`, and play the shard into DIR/I
    #[arg(long, value_name = "DIR", requires = "shard", conflicts_with = "slurm")]
    plan: Option<PathBuf>,
    /// Play the shards as a Slurm job array, and merge them. The same command submits what is missing
    #[arg(long)]
    slurm: bool,
    #[command(flatten)]
    count: ShardCountFlag,
    /// With --slurm, options for sbatch
    #[arg(last = true, value_name = "SBATCH_OPTION", requires = "slurm")]
    sbatch: Vec<String>,
}

/// A `Source` is a settings file, and the flags that change what it says.
#[derive(clap::Args)]
pub struct Source {
    /// The settings. Flags take the place of its keys
    #[arg(default_value = DEFAULT_FILE)]
    file: PathBuf,
    #[arg(long, help = KEY_HELP, value_name = "N")]
    rounds: Option<String>,
    #[arg(long, help = KEY_HELP, value_name = "RULE")]
    ranking: Option<String>,
    #[command(flatten)]
    length: Length,
    #[command(flatten)]
    pub options: Options,
}

impl Source {
    /// Returns the file's folder.
    pub fn folder(&self) -> std::io::Result<PathBuf> {
        folder_of(&self.file)
    }

    /// Reads the file, applies the flags, and resolves the result.
    pub fn setup(&self) -> anyhow::Result<RunSetup> {
        let mut input = SettingsInput::from_file(&self.file)?;
        self.length.apply_to(&mut input);
        self.options.apply_to(&mut input);
        input.keys.ladder.rounds.set_from_flag("--rounds", &self.rounds);
        input.keys.ladder.ranking.set_from_flag("--ranking", &self.ranking);
        let mut setup = input.resolve()?;
        if setup.settings.format.rules().has_independent_hands() {
            setup.settings.kind = RunKind::Growing;
        }
        Ok(setup)
    }
}

pub fn run(Args { source, shard, plan, slurm, count, sbatch }: Args) -> anyhow::Result<ExitCode> {
    match shard {
        Some(shard) => shard::run(&source, shard, plan.as_deref()),
        None if slurm => slurm::run(&source, &count, sbatch),
        None => play_run(source.setup()?, &source.options, json::whole_run),
    }
}
