use std::{fs, path::PathBuf, process::ExitCode};

use anyhow::Context;
use felt_arena_store::RunReader;
use felt_arena_text::printable_path;

use super::{flags::check_out_is_new, serve::DEFAULT_HOST_DIR};
use crate::{contest::Contest, tokens::Tokens};

/// Copy a run's store, with a host's events, tokens and hand-ins, while it is being played. Logs are left out
#[derive(clap::Args)]
#[command(
    after_help = "To restore it, serve the copy with --out.\n\nExample:\n  arena backup runs/served --out backups/monday"
)]
pub struct Args {
    /// A run's folder
    #[arg(default_value = DEFAULT_HOST_DIR)]
    dir: PathBuf,
    /// A folder that is not there yet
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(Args { dir, out }: Args) -> anyhow::Result<ExitCode> {
    let run = RunReader::open(&dir)?;
    check_out_is_new(&out)?;
    // The copy gets its name only once it is complete.
    let partial = out.with_added_extension(format!("partial-{}", std::process::id()));
    let copy = || {
        run.back_up(&partial)?;
        if Tokens::exist_in(&run.dir) {
            Tokens::open(&run.dir)?.back_up(&partial)?;
        }
        if let Some(contest) = Contest::find(&run.dir)? {
            contest.back_up(&partial)?;
        }
        anyhow::Ok(fs::rename(&partial, &out)?)
    };
    copy()
        .inspect_err(|_| drop(fs::remove_dir_all(&partial)))
        .with_context(|| format!("cannot write {}", printable_path(&out)))?;
    Ok(ExitCode::SUCCESS)
}
