//! The main function of init, which is process 1 of a sandbox. It gives up its privileges, starts the bot, and ends
//! with it.

use std::{
    fs::{self, File},
    io,
    net::TcpListener,
    os::{
        fd::{AsFd, AsRawFd},
        unix::{
            net::UnixStream,
            process::{CommandExt, ExitStatusExt},
        },
    },
    path::Path,
    process::{Command, ExitStatus, Stdio},
    sync::mpsc,
};

use anyhow::{Context, ensure};
use rustix::{
    fs::{Mode, fchmod},
    process::{
        DumpableBehavior, Gid, Pid, Resource, Rlimit, Signal, Uid, WaitOptions, getpid, getrlimit,
        kill_process_group, set_dumpable_behavior, setrlimit, wait,
    },
    thread::{set_thread_groups, set_thread_res_gid, set_thread_res_uid},
};
use sendfd::SendWithFd;

use super::{SCRATCH, SandboxSpec, cpu_share, syscalls, write_to_log};
use crate::{arena_program::command_for, launcher::supervisor};

/// Init's own threads count towards the kernel's limit on the user's processes.
const OWN_THREADS: u64 = 3;
const MAX_OPEN_FILES: u64 = 4096;

/// Runs the command, and returns its exit code.
pub(super) fn run(spec: &SandboxSpec) -> anyhow::Result<u8> {
    ensure!(getpid().is_init(), "init runs only inside a sandbox");
    close_inherited_files().context("it needs Linux 5.9 or later")?;
    if let Some(user) = spec.user {
        change_user(user).context("root cannot change user here; run arena as an ordinary user")?;
    }
    // The bot has the same user, and could otherwise read this process through /proc.
    set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    syscalls::install_filter().context("system calls cannot be filtered here")?;
    fs::create_dir(SCRATCH)?;
    send_handles(spec)?;
    std::env::set_current_dir(spec.bot_folder.as_deref().unwrap_or(Path::new(SCRATCH)))
        .context("the bot's folder cannot be entered; make it readable by all, with `chmod -R a+rX`")?;

    // Both threads start before the bot, which could otherwise take their part of the limit on processes.
    let max_cpu = spec.limits.max_cpu;
    std::thread::Builder::new().spawn(move || cpu_share::enforce(max_cpu))?;
    let (announce_start, start) = mpsc::channel();
    supervisor::when_input_closes(move || {
        // A kill that came before the bot's start would miss it.
        let _ = start.recv();
        kill_all_others();
    });
    let bot = match limited_command(spec).spawn() {
        Ok(bot) => Pid::from_child(&bot),
        Err(error) => {
            let code = supervisor::report_cannot_run(&spec.words[0], &error);
            write_to_log(
                "it must be in the bot's folder or under `readable`, and if arena runs as root, readable by all",
            );
            return Ok(code);
        }
    };
    announce_start.send(())?;
    // Orphans become children of process 1, which must reap them too.
    let status = loop {
        if let Some((_, status)) = wait(WaitOptions::empty())?.filter(|&(ended, _)| ended == bot) {
            break ExitStatus::from_raw(status.as_raw());
        }
    };
    // The kernel would kill the rest when init ends, but only those that init reaps count in the bot's CPU time.
    kill_all_others();
    while wait(WaitOptions::empty()).is_ok() {}
    Ok(supervisor::exit_code(Some(status)))
}

/// Kills every process in the sandbox but init. To `kill`, the group of process 1 means all of them.
fn kill_all_others() {
    let _ = kill_process_group(Pid::INIT, Signal::KILL);
}

/// Closes whatever the runner's own parent left open.
fn close_inherited_files() -> io::Result<()> {
    // SAFETY: this process has opened nothing yet.
    #[allow(unsafe_code)]
    let outcome = unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
    if outcome == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Changes the user and the group of the calling thread, which must be the only one.
fn change_user(id: u32) -> io::Result<()> {
    // The new user could otherwise not open /dev/stdout.
    fchmod(io::stdout(), Mode::from_raw_mode(0o622))?;
    let user = Uid::from_raw(id);
    let group = Gid::from_raw(id);
    set_thread_groups(&[])?;
    set_thread_res_gid(group, group, group)?;
    Ok(set_thread_res_uid(user, user, user)?)
}

/// Sends the outer process the sandbox's root folder, and the socket at which the bot will look for the referee.
fn send_handles(spec: &SandboxSpec) -> io::Result<()> {
    let root = File::open("/")?;
    let listener = spec.referee_address.filter(|_| !spec.has_network()).map(TcpListener::bind).transpose()?;
    let mut handles = vec![root.as_raw_fd()];
    handles.extend(listener.as_ref().map(AsRawFd::as_raw_fd));
    UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?).send_with_fd(&[0], &handles).map(drop)
}

/// Returns the command, set up to start under the limits that the kernel enforces.
fn limited_command(spec: &SandboxSpec) -> Command {
    let limits = [
        // A limit on address space would break Java and Node, which reserve far more than they use.
        (Resource::Data, spec.limits.max_memory),
        (Resource::Nproc, spec.limits.max_processes + OWN_THREADS),
        (Resource::Fsize, spec.limits.max_disk),
        (Resource::Nofile, MAX_OPEN_FILES),
        (Resource::Core, 0),
    ];
    let limits = limits.map(|(resource, most)| {
        let most = Some(getrlimit(resource).maximum.map_or(most, |allowed| allowed.min(most)));
        (resource, Rlimit { current: most, maximum: most })
    });
    // If the machine runs out of memory, the kernel kills a bot before the runner.
    let raise_oom_score = || {
        let file = rustix::fs::open(c"/proc/self/oom_score_adj", rustix::fs::OFlags::WRONLY, Mode::empty())?;
        rustix::io::write(file, b"1000")
    };
    let mut bot = command_for(&spec.words[0]);
    bot.args(&spec.words[1..]).env_clear().envs(spec.env.iter().cloned()).stdin(Stdio::null());
    // SAFETY: the closure makes system calls, and neither allocates nor takes a lock.
    #[allow(unsafe_code)]
    unsafe {
        bot.pre_exec(move || {
            let _ = set_dumpable_behavior(DumpableBehavior::Dumpable).and_then(|()| raise_oom_score());
            Ok(limits.into_iter().try_for_each(|(resource, limit)| setrlimit(resource, limit))?)
        });
    }
    bot
}
