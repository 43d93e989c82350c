//! What the runner asks of Linux about processes and threads, apart from the sandbox. Each function says what happens
//! on other systems.

use std::{fs, path::Path, time::Duration};

use rustix::process::Pid;

/// A process with more threads than this is taken to be busy.
const MAX_THREADS: usize = 1024;
/// A busy process is polled at intervals that double from the first of these to the second.
const FIRST_POLL_INTERVAL: Duration = Duration::from_millis(5);
const MAX_POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Makes this process the parent of every orphan below the bot, and has the bot killed when this process dies. On
/// other systems a supervisor reaches only the bot's process group.
#[cfg(target_os = "linux")]
pub(crate) fn adopt_orphans(bot: &mut std::process::Command) {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Signal, getpid, set_child_subreaper, set_parent_process_death_signal};

    let _ = set_child_subreaper(Some(getpid()));
    // Under another name, the supervisor survives `pkill -9 arena` and can clean up.
    let _ = rustix::thread::set_name(c"felt-supervisor");
    // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
    #[allow(unsafe_code)]
    unsafe {
        bot.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?));
    }
}

/// Returns the children of this process. On other systems it finds none.
pub(crate) fn children() -> impl Iterator<Item = Pid> {
    let own_id = std::process::id().to_string();
    readable_entries("/proc").filter_map(move |process| {
        let pid = Pid::from_raw(process.file_name().to_str()?.parse().ok()?)?;
        (stat_after_name(&process.path())?.split(' ').nth(1)? == own_id).then_some(pid)
    })
}

/// Lowers the priority of the calling thread, to a niceness of at most 19. On other systems it does nothing, since a
/// priority would be that of the whole process.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub fn lower_thread_priority(niceness: i32) {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::setpriority_process(Some(rustix::thread::gettid()), niceness);
}

/// Waits until the process is found to have no use for a core, as while it waits for a network or a GPU. On other
/// systems every process seems so.
pub(crate) async fn until_asleep(process: u32) {
    let mut interval = FIRST_POLL_INTERVAL;
    tokio::time::sleep(interval).await;
    while !is_asleep(process) {
        interval = MAX_POLL_INTERVAL.min(2 * interval);
        tokio::time::sleep(interval).await;
    }
}

/// Returns whether no thread of the process, or of any process below it, could use a core now.
fn is_asleep(process: u32) -> bool {
    let mut unvisited = vec![process.to_string()];
    let mut threads = 0;
    while let Some(process) = unvisited.pop() {
        for thread in readable_entries(format!("/proc/{process}/task")) {
            threads += 1;
            let is_running = stat_after_name(&thread.path()).is_some_and(|stat| stat.starts_with('R'));
            if is_running || threads > MAX_THREADS {
                return false;
            }
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            unvisited.extend(children.split_whitespace().map(str::to_owned));
        }
    }
    true
}

/// Reads the `stat` file in the folder of a process or thread, and returns the fields that follow the name, which may
/// hold anything. The first of them is the state, and the second is the parent's id.
fn stat_after_name(dir: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(dir.join("stat")).ok()?).rsplit_once(") ")?.1.to_owned())
}

/// Returns those entries of a folder that can be read. A folder that is gone has none.
pub(crate) fn readable_entries(dir: impl AsRef<Path>) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(dir).into_iter().flatten().flatten()
}
