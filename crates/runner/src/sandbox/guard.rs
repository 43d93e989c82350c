//! The process outside a sandbox: it makes it, carries its traffic, and stops it past a limit.

use std::{
    ffi::OsString,
    io::{self, Write},
    net::{Shutdown, TcpListener},
    os::{
        fd::{FromRawFd, OwnedFd},
        unix::net::UnixStream,
    },
    process::{Child, Command},
    sync::Arc,
    thread,
};

use anyhow::{Context, anyhow, bail};
use sendfd::RecvWithFd;

use super::{COMMAND, Orders, folder, meter::Meter, relay, say, until_input_closes, view};
use crate::launcher::supervisor;

/// Root is bound by no limit on processes, so each sandbox gets a user of its own, counted from here by the guard's
/// process id. Accounts and containers are given numbers below.
const FIRST_USER: u32 = 0x7000_0000;

pub(super) fn run(mut orders: Orders) -> anyhow::Result<u8> {
    orders.user = rustix::process::geteuid().is_root().then(|| FIRST_USER + std::process::id());
    folder::inspect(&mut orders)?;
    let _loan = folder::Loan::for_build(&orders)?;
    let meter = Arc::new(Meter::new(&orders));
    let (line, far_end) = UnixStream::pair()?;
    let line = Arc::new(line);
    let mut bwrap = start(&orders, far_end)?;
    let hang_up = {
        let line = line.clone();
        move || drop(line.shutdown(Shutdown::Both))
    };
    let on_dismissal = hang_up.clone();
    thread::spawn(move || {
        until_input_closes();
        on_dismissal();
    });

    let mut handles =
        (&*line).write_all(&orders.line()?).and_then(|()| receive(&line)).unwrap_or_default().into_iter();
    let Some(root) = handles.next() else {
        hang_up();
        bwrap.wait()?;
        bail!("it could not be made; it needs bubblewrap 0.8 or later, and leave to make namespaces");
    };
    if let (Some(listener), Some(referee)) = (handles.next(), orders.referee) {
        thread::spawn(move || relay::carry(&TcpListener::from(listener), referee));
    }
    let watching = meter.clone();
    thread::spawn(move || {
        say(&watching.until_past_a_limit(&root));
        hang_up();
    });
    let code = supervisor::exit_code(bwrap.wait().ok());
    match meter.overgrown_folder() {
        Some(why) if code == 0 => Err(anyhow!(why)),
        _ => Ok(code),
    }
}

fn start(orders: &Orders, line: UnixStream) -> anyhow::Result<Child> {
    let mut bwrap = Command::new("bwrap");
    bwrap.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    bwrap.args(["--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try", "--as-pid-1"]);
    bwrap.args(["--hostname", "localhost", "--new-session", "--die-with-parent", "--cap-drop", "ALL"]);
    match orders.user {
        // Process 1 gives these up as it changes user.
        Some(_) => bwrap.args(["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]),
        None => bwrap.arg("--unshare-user"),
    };
    bwrap.args((!orders.has_network()).then_some("--unshare-net"));
    let program = std::env::current_exe()?;
    bwrap.args(view::mounts(orders, &program).context("the files to show could not be listed")?);
    bwrap.args([OsString::from("--"), program.into(), COMMAND.into(), "--inside".into()]);
    bwrap.stdin(OwnedFd::from(line)).spawn().map_err(|error| {
        anyhow!("`bwrap` cannot be run ({error}); install bubblewrap, as with `apt-get install bubblewrap`")
    })
}

/// The sandbox's root folder, and perhaps a socket that listens in its network. Nothing if it never came to be.
fn receive(line: &UnixStream) -> io::Result<Vec<OwnedFd>> {
    let mut handles = [0; 2];
    let (_, count) = line.recv_with_fd(&mut [0], &mut handles)?;
    // SAFETY: the kernel has just opened these for us, and nothing else knows of them.
    #[allow(unsafe_code)]
    Ok(handles[..count].iter().map(|&handle| unsafe { OwnedFd::from_raw_fd(handle) }).collect())
}
