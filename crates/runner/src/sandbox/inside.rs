//! Process 1 of a sandbox. It gives up what rights it has, starts the bot, and ends with it.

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
};

use anyhow::Context;
use rustix::{
    fs::{Mode, fchmod},
    process::{
        DumpableBehavior, Gid, Pid, Resource, Rlimit, Signal, Uid, WaitOptions, getrlimit,
        set_dumpable_behavior, setrlimit, wait,
    },
    thread::{set_thread_groups, set_thread_res_gid, set_thread_res_uid},
};
use sendfd::SendWithFd;

use super::{Orders, SCRATCH, filter, say, until_input_closes};
use crate::launcher::supervisor;

/// Process 1's own two.
const OWN_THREADS: u64 = 2;
const MAX_OPEN_FILES: u64 = 4096;

pub(super) fn run(orders: &Orders) -> anyhow::Result<u8> {
    close_inherited_files().context("it needs Linux 5.9 or later")?;
    if let Some(user) = orders.user {
        change_user(user).context("root cannot change user here; run arena as an ordinary user")?;
    }
    // The bot has the same user, and could otherwise read this process through /proc.
    set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    filter::apply().context("system calls cannot be filtered here")?;
    fs::create_dir(SCRATCH)?;
    report(orders)?;
    std::env::set_current_dir(orders.folder.as_deref().unwrap_or(Path::new(SCRATCH)))
        .context("the bot's folder cannot be entered; make it readable by all, with `chmod -R a+rX`")?;
    std::thread::spawn(|| {
        until_input_closes();
        std::process::exit(supervisor::SIGNALLED + Signal::KILL.as_raw());
    });

    let bot = match command(orders).spawn() {
        Ok(bot) => Pid::from_child(&bot),
        Err(error) => {
            let code = supervisor::cannot_run(&orders.words[0], &error);
            say("it must be in the bot's folder or under `readable`, and under root be readable by all");
            return Ok(code);
        }
    };
    // Orphans fall to process 1.
    loop {
        if let Some((_, status)) = wait(WaitOptions::empty())?.filter(|&(ended, _)| ended == bot) {
            return Ok(supervisor::exit_code(Some(ExitStatus::from_raw(status.as_raw()))));
        }
    }
}

/// Whatever the referee's own parent left open.
fn close_inherited_files() -> io::Result<()> {
    // SAFETY: this process has opened nothing yet.
    #[allow(unsafe_code)]
    let outcome = unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
    if outcome == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Only while there is one thread.
fn change_user(number: u32) -> io::Result<()> {
    // So that /dev/stdout can still be opened.
    fchmod(io::stdout(), Mode::from_raw_mode(0o622))?;
    let (user, group) = (Uid::from_raw(number), Gid::from_raw(number));
    set_thread_groups(&[])?;
    set_thread_res_gid(group, group, group)?;
    Ok(set_thread_res_uid(user, user, user)?)
}

/// Hands the guard a view of the sandbox, and the socket at which the bot will look for the referee.
fn report(orders: &Orders) -> io::Result<()> {
    let root = File::open("/")?;
    let listener = orders.referee.filter(|_| !orders.has_network()).map(TcpListener::bind).transpose()?;
    let handles: Vec<_> =
        [root.as_raw_fd()].into_iter().chain(listener.as_ref().map(AsRawFd::as_raw_fd)).collect();
    UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?).send_with_fd(&[0], &handles).map(drop)
}

fn command(orders: &Orders) -> Command {
    let limits = [
        // A limit on address space would break Java and Node, which reserve far more than they use.
        (Resource::Data, orders.limits.max_memory),
        (Resource::Nproc, orders.limits.max_processes + OWN_THREADS),
        (Resource::Fsize, orders.limits.max_disk),
        (Resource::Nofile, MAX_OPEN_FILES),
        (Resource::Core, 0),
    ];
    let limits = limits.map(|(resource, most)| {
        let most = Some(getrlimit(resource).maximum.map_or(most, |allowed| allowed.min(most)));
        (resource, Rlimit { current: most, maximum: most })
    });
    // If the machine runs out of memory, a bot goes before the referee.
    let first_to_go = || {
        let file = rustix::fs::open(c"/proc/self/oom_score_adj", rustix::fs::OFlags::WRONLY, Mode::empty())?;
        rustix::io::write(file, b"1000")
    };
    let mut bot = Command::new(&orders.words[0]);
    bot.args(&orders.words[1..]).env_clear().envs(orders.env.iter().cloned()).stdin(Stdio::null());
    // SAFETY: the closure makes system calls, and neither allocates nor takes a lock.
    #[allow(unsafe_code)]
    unsafe {
        bot.pre_exec(move || {
            let _ = set_dumpable_behavior(DumpableBehavior::Dumpable).and_then(|()| first_to_go());
            Ok(limits.into_iter().try_for_each(|(resource, limit)| setrlimit(resource, limit))?)
        });
    }
    bot
}
