use std::{
    io::{self, Write},
    num::NonZeroUsize,
    path::PathBuf,
    process::ExitCode,
};

use felt_arena_store::{RunFolder, RunReader, make_private};

use super::{flags::KEY_HELP, runtime};
use crate::{
    host, limits,
    settings_file::{DEFAULT_FILE, ServeKeys, SettingsInput},
};

/// The folder of a host that is given no other.
pub const DEFAULT_HOST_DIR: &str = "runs/served";

/// Keep a ladder going, for the bots of a file and for remote bots with tokens
#[derive(clap::Args)]
#[command(after_help = "It prints its address, and serves until Ctrl-C. SIGHUP has the file read again.\n\n\
    Example:\n  arena token add mine --owner ann\n  arena serve")]
pub struct Args {
    /// The settings
    #[arg(default_value = DEFAULT_FILE)]
    file: PathBuf,
    /// The host's folder. What is there goes on
    #[arg(long, value_name = "DIR", default_value = DEFAULT_HOST_DIR)]
    out: PathBuf,
    /// Refuse to start unless the folder holds a ladder already
    #[arg(long)]
    resume: bool,
    #[arg(long, help = KEY_HELP, value_name = "ADDRESS")]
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
    let mut flags = ServeKeys::default();
    flags.listen.set_from_flag("--listen", &listen);
    flags.behind_proxy.set_if(behind_proxy, "--behind-proxy", true);
    let read = || {
        let mut hosting = SettingsInput::from_file(&file)?.resolve_hosting(&flags)?;
        hosting.hide(&out);
        Ok(hosting)
    };
    // A wrong file leaves no folder behind.
    read()?;
    if resume {
        RunReader::open(&out)?;
    }
    let _ = make_private(&out);
    let folder = RunFolder::claim(Some(&out))?;

    // A host goes on when its log can no longer be written. Reporting that on the same stream would panic.
    let log = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).log_internal_errors(false);
    if json {
        log.json().flatten_event(true).init()
    } else {
        log.init()
    }
    let cores = runtime::cores();
    runtime::allow_files(2 * limits::CONNECTIONS as u64);
    let runtime = runtime::start(cores, 0, "arena serve")?;
    let served = runtime.block_on(async {
        // The log has the address too, so the host goes on if this cannot be printed.
        let announce = |address: &str| drop(writeln!(io::stdout(), "{address}"));
        host::serve(folder, read, jobs.map_or(cores, NonZeroUsize::get), announce, runtime::interruption()?)
            .await
    });
    // A build may still be running, and its supervisor will end it.
    runtime.shutdown_background();
    served.map(|()| ExitCode::SUCCESS)
}
