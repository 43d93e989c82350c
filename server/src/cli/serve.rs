use std::{
    io::{self, Write},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    process::ExitCode,
};

use felt_arena_store::RunFolder;

use super::runtime;
use crate::{
    host, limits,
    settings_file::{self, Hosting, Node},
};

pub const USUAL_DIR: &str = "runs/served";

/// Keep a ladder going, for the bots of a file and for remote bots with tokens
#[derive(clap::Args)]
#[command(after_help = "It prints its address, and serves until Ctrl-C. SIGHUP has the file read again.\n\n\
    Example:\n  arena token add mine --owner ann\n  arena serve")]
pub struct Args {
    /// The settings
    #[arg(default_value = "arena.yaml")]
    file: PathBuf,
    /// The host's folder. What is there goes on
    #[arg(long, value_name = "DIR", default_value = USUAL_DIR)]
    out: PathBuf,
    /// Refuse to start unless the folder holds a ladder already
    #[arg(long)]
    resume: bool,
    /// A port on loopback, or an address and a port. Port 0 is any free one [default: 7777]
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<String>,
    /// Listen beyond loopback without TLS, since a proxy of yours ends it
    #[arg(long)]
    behind_proxy: bool,
    /// Matches with a launched bot to play at once [default: the number of cores]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Write the log as JSON, an object on each line
    #[arg(long)]
    json: bool,
}

pub fn run(Args { file, out, resume, listen, behind_proxy, jobs, json }: Args) -> anyhow::Result<ExitCode> {
    let mut flags = Node::map("arena serve");
    flags.set_from_flags([("listen", &listen), ("behind_proxy", &behind_proxy.then(|| true.to_string()))]);
    let home = std::path::absolute(&file)?.parent().unwrap_or(Path::new("/")).to_owned();
    let read = || {
        let mut hosting = Hosting::read(settings_file::from_file(&file)?, &flags, &home)?;
        hosting.setup.hide(&out);
        Ok(hosting)
    };
    // A wrong file leaves no folder behind.
    read()?;
    if resume {
        felt_arena_store::RunReader::open(&out)?;
    }
    let _ = felt_arena_store::make_private(&out);
    let folder = RunFolder::claim(Some(&out))?;

    let log = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false);
    if json {
        log.json().flatten_event(true).init()
    } else {
        log.init()
    }
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    runtime::allow_files(2 * limits::CONNECTIONS as u64);
    let runtime = runtime::start(cores, 0, "arena serve")?;
    let served = runtime.block_on(async {
        let announce = |address: &str| writeln!(io::stdout(), "{address}");
        host::serve(folder, read, jobs.map_or(cores, NonZeroUsize::get), announce, runtime::interruption()?)
            .await
    });
    // A build may still be running, and its minder will end it.
    runtime.shutdown_background();
    served.map(|()| ExitCode::SUCCESS)
}
