//! `arena report`, which writes a run's pages as files.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use felt_arena_store::latest_run;
use felt_arena_text::{counted, printable_path};

use crate::web::write_files;

/// Write a run's pages as files, with its notable hands, to publish anywhere
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena report --out site")]
pub struct Args {
    /// A run's folder [default: the latest under runs/]
    dir: Option<PathBuf>,
    /// A new or empty folder, or that of an earlier report. Your own files there are left alone
    #[arg(long, value_name = "SITE")]
    out: PathBuf,
}

pub fn run(Args { dir, out }: Args) -> anyhow::Result<ExitCode> {
    let files = counted(write_files(&dir.map_or_else(latest_run, Ok)?, &out)? as u64, "file");
    writeln!(io::stdout(), "Wrote {files}. Open {}", printable_path(&out.join("index.html")))?;
    Ok(ExitCode::SUCCESS)
}
