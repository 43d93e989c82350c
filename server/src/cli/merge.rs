//! `arena merge` joins the shards of a run.

use std::{path::PathBuf, process::ExitCode};

use felt_arena_referee::plan::Plan;
use felt_arena_reports::json;

use super::play_run::print_report;
use crate::cluster;

/// Join a run's shards into an ordinary run, and print the standings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena merge shards --out runs/whole")]
pub struct Args {
    /// The shards' folders, or folders that hold them. They are only read
    #[arg(value_name = "DIR", required = true)]
    dirs: Vec<PathBuf>,
    /// The folder for the run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (run, rerun) = cluster::merge(&args.dirs, &args.out)?;
    print_report(&run, &Plan::default(), &rerun, args.json.then_some(json::whole_run))
}
