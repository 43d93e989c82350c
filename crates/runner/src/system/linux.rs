use std::{fs, os::unix::process::CommandExt, process::Command};

use rustix::process::{Pid, Signal, getpid, set_child_subreaper, set_parent_process_death_signal};

/// A process with more threads than this is taken to be busy.
const MAX_THREADS: usize = 1024;

/// Has all that the bot starts fall to this process, and the bot die with it.
pub fn adopt_orphans(bot: &mut Command) {
    let _ = set_child_subreaper(Some(getpid()));
    // So that `pkill -9 arena` leaves us to clean up.
    let _ = rustix::thread::set_name(c"felt-minder");
    // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
    #[allow(unsafe_code)]
    unsafe {
        bot.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?));
    }
}

pub fn children() -> impl Iterator<Item = Pid> {
    let me = std::process::id().to_string();
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(move |entry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // After the name, which may hold anything, come the state and the parent.
        (String::from_utf8_lossy(&stat).rsplit_once(") ")?.1.split(' ').nth(1)? == me).then_some(pid)
    })
}

/// Lets other threads go before this one. 19 is the most.
pub fn give_way(niceness: i32) {
    let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), niceness);
}

/// Whether no thread of the process, or of any below it, could use a core now.
pub fn is_asleep(process: u32) -> bool {
    let (mut processes, mut threads) = (vec![process.to_string()], 0);
    while let Some(process) = processes.pop() {
        for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
            let read = |file| fs::read(thread.path().join(file)).unwrap_or_default();
            threads += 1;
            // The state follows the name, which may hold anything.
            let stat = read("stat");
            let state = stat.rsplit(|&byte| byte == b')').next().unwrap_or_default();
            if state.starts_with(b" R") || threads > MAX_THREADS {
                return false;
            }
            processes
                .extend(String::from_utf8_lossy(&read("children")).split_whitespace().map(str::to_owned));
        }
    }
    true
}
