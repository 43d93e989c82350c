//! The main function of the process outside a sandbox. It makes the sandbox, forwards the bot's connections, and stops
//! the sandbox when it is past a limit.

use std::{
    fs::File,
    io::{self, Write},
    net::{Shutdown, TcpListener},
    os::{
        fd::{FromRawFd, OwnedFd},
        unix::net::UnixStream,
    },
    process::{Child, Command},
    thread,
};

use anyhow::{Context, anyhow, bail};
use rustix::io::{FdFlags, fcntl_setfd};
use sendfd::RecvWithFd;

use super::{COMMAND, SandboxSpec, bot_folder, mounts, proxy, usage::UsageMonitor, write_to_log};
use crate::{
    arena_program::{OWN_PROGRAM, path_to_open_file},
    launcher::supervisor,
};

/// No limit on processes binds root, so each sandbox of root's gets a user of its own. Its id is this number plus the
/// id of the outer process. Accounts and containers are given lower numbers.
const FIRST_USER_ID: u32 = 0x7000_0000;

/// Runs the command in a sandbox, and returns its exit code.
pub(super) fn run(mut spec: SandboxSpec) -> anyhow::Result<u8> {
    spec.user = rustix::process::geteuid().is_root().then(|| FIRST_USER_ID + std::process::id());
    bot_folder::hide_runs_and_pipes(&mut spec)?;
    let _ownership = bot_folder::BuildOwnership::take_if_needed(&spec)?;
    let monitor = UsageMonitor::new(&spec);
    let (to_init, init_stdin) = UnixStream::pair()?;
    // The threads below use the socket until the process exits.
    let mut to_init: &'static UnixStream = Box::leak(Box::new(to_init));
    let stop_sandbox = move || drop(to_init.shutdown(Shutdown::Both));
    let mut bwrap = start_bwrap(&spec, init_stdin)?;
    supervisor::when_input_closes(stop_sandbox);

    let handles = to_init.write_all(&spec.to_line()?).and_then(|()| receive_handles(to_init));
    let mut handles = handles.unwrap_or_default().into_iter();
    let Some(root) = handles.next() else {
        stop_sandbox();
        bwrap.wait()?;
        bail!("it could not be made; it needs bubblewrap 0.8 or later, and permission to create namespaces");
    };
    if let (Some(listener), Some(referee)) = (handles.next(), spec.referee_address) {
        thread::spawn(move || proxy::forward_all(&TcpListener::from(listener), referee));
    }
    let polling_monitor = monitor.clone();
    thread::spawn(move || {
        write_to_log(&polling_monitor.wait_for_violation(&root));
        stop_sandbox();
    });
    let code = supervisor::exit_code(bwrap.wait().ok());
    supervisor::report_cpu_time();
    match monitor.disk_violation() {
        Some(message) if code == 0 => Err(anyhow!(message)),
        _ => Ok(code),
    }
}

/// Starts bubblewrap, which makes the sandbox and runs init in it.
fn start_bwrap(spec: &SandboxSpec, init_stdin: UnixStream) -> anyhow::Result<Child> {
    let mut bwrap = Command::new("bwrap");
    bwrap.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    bwrap.args(["--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try", "--as-pid-1"]);
    bwrap.args(["--hostname", "localhost", "--new-session", "--die-with-parent", "--cap-drop", "ALL"]);
    match spec.user {
        // Init gives these up as it changes user.
        Some(_) => bwrap.args(["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]),
        None => bwrap.arg("--unshare-user"),
    };
    bwrap.args((!spec.has_network()).then_some("--unshare-net"));
    bwrap.args(mounts::arguments(spec).context("the files to show could not be listed")?);
    let arena = File::open(OWN_PROGRAM)?;
    // Bubblewrap inherits the file, and init closes it.
    fcntl_setfd(&arena, FdFlags::empty())?;
    bwrap.arg("--").arg(path_to_open_file(&arena)).args([COMMAND, "--enter"]).arg(&spec.arena_path);
    bwrap.stdin(OwnedFd::from(init_stdin)).spawn().map_err(|error| {
        anyhow!("`bwrap` cannot be run ({error}); install bubblewrap, as with `apt-get install bubblewrap`")
    })
}

/// Receives the sandbox's root folder from init, and perhaps a socket that listens in the sandbox's network. The list
/// is empty if the sandbox could not be made.
fn receive_handles(from_init: &UnixStream) -> io::Result<Vec<OwnedFd>> {
    let mut handles = [0; 2];
    let (_, count) = from_init.recv_with_fd(&mut [0], &mut handles)?;
    // SAFETY: the kernel has just opened these for us, and nothing else knows of them.
    #[allow(unsafe_code)]
    Ok(handles[..count].iter().map(|&handle| unsafe { OwnedFd::from_raw_fd(handle) }).collect())
}
