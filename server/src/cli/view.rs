use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use felt_arena_store::latest_run;
use felt_arena_text::printable_path;

use crate::web::{Loopback, Site, local_router};

/// Look at a run in the browser, finished or still playing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  arena view runs/served")]
pub struct Args {
    /// A run's folder [default: the latest under runs/]
    dir: Option<PathBuf>,
    #[command(flatten)]
    port: Port,
}

/// `Port` is the flag of the commands that serve pages on this machine.
#[derive(clap::Args)]
pub struct Port {
    /// The port on 127.0.0.1; 0 is any that is free [default: 7780, or any if that is taken]
    #[arg(long)]
    pub port: Option<u16>,
}

pub fn run(Args { dir, port }: Args) -> anyhow::Result<ExitCode> {
    let dir = dir.map_or_else(latest_run, Ok)?;
    let loopback = Loopback::bind(port.port)?;
    let site = Site::local(&dir)?;
    tracing::info!("Showing {}, until Ctrl-C. Open:", printable_path(&dir));
    writeln!(io::stdout(), "{}", loopback.url()?)?;
    loopback.serve(local_router(site))?;
    Ok(ExitCode::SUCCESS)
}
