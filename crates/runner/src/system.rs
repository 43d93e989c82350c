//! What the runner asks of Linux about processes and threads, apart from the sandbox. Each function says what happens
//! on other systems.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use itertools::Itertools;
use rustix::process::Pid;

/// No more threads of a bot than this are looked at. A bot that has more is taken to be busy.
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

/// Names this process after its first argument. One that is started through `/proc` would be listed as `exe`. On other
/// systems it does nothing.
pub fn name_process_after_its_program() {
    #[cfg(target_os = "linux")]
    if let Some(program) = std::env::args_os().next().map(PathBuf::from)
        && let Some(Ok(name)) =
            program.file_name().map(|name| std::ffi::CString::new(name.as_encoded_bytes()))
    {
        let _ = rustix::thread::set_name(&name);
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
    let mut threads = threads_from(process).enumerate();
    !threads.any(|(index, thread)| index + 1 == MAX_THREADS || is_runnable(&thread.dir))
}

fn is_runnable(thread_dir: &Path) -> bool {
    stat_after_name(thread_dir).is_some_and(|stat| stat.starts_with('R'))
}

/// A `Thread` is one thread of a process, with its folder in `/proc`.
struct Thread {
    process: u32,
    dir: PathBuf,
}

/// Returns the threads of a process, and then those of each process below it.
fn threads_from(process: u32) -> impl Iterator<Item = Thread> {
    let threads_of = |process: u32| {
        readable_entries(format!("/proc/{process}/task"))
            .map(move |thread| Thread { process, dir: thread.path() })
    };
    let mut unvisited = Vec::new();
    let mut threads = threads_of(process);
    let next = move || loop {
        if let Some(thread) = threads.next() {
            let children = fs::read_to_string(thread.dir.join("children")).unwrap_or_default();
            unvisited.extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
            return Some(thread);
        }
        threads = threads_of(unvisited.pop()?);
    };
    std::iter::from_fn(next).take(MAX_THREADS)
}

/// Returns the ids of all the threads that run below a process.
#[cfg(target_os = "linux")]
pub(crate) fn thread_ids_below(process: u32) -> impl Iterator<Item = Pid> {
    let below = threads_from(process).filter(move |thread| thread.process != process);
    below.filter_map(|thread| Pid::from_raw(thread.dir.file_name()?.to_str()?.parse().ok()?))
}

/// Returns the user and system time so far of all the processes below this one, those that have exited included. On
/// other systems it is zero.
pub(crate) fn cpu_time_below(process: u32) -> Duration {
    // These fields have the process's own user and system time, and then those of the children that it has reaped.
    const OWN_TIME_FIELD: usize = 11;
    const CHILDRENS_TIME_FIELD: usize = 13;
    const END_OF_TIME_FIELDS: usize = 15;
    let ticks_of = |id: u32| {
        let stat = stat_after_name(Path::new(&format!("/proc/{id}"))).unwrap_or_default();
        let first = if id == process { CHILDRENS_TIME_FIELD } else { OWN_TIME_FIELD };
        let fields = stat.split(' ').take(END_OF_TIME_FIELDS).skip(first);
        fields.filter_map(|ticks| ticks.parse::<u64>().ok()).sum::<u64>()
    };
    let ticks: u64 = threads_from(process).map(|thread| thread.process).dedup().map(ticks_of).sum();
    Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
}

/// Returns the user and system time of the children that this process has reaped, and of those that they had reaped.
pub(crate) fn cpu_time_of_reaped_children() -> Duration {
    // SAFETY: all zeros are a valid `rusage`, and the call writes to nothing else.
    #[allow(unsafe_code)]
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage);
        usage
    };
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    duration(usage.ru_utime) + duration(usage.ru_stime)
}

/// A `CoreUse` is what the kernel's scheduler has given some living threads so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct CoreUse {
    pub ran: Duration,
    /// For this long the threads were ready to run, and had no core.
    pub waited: Duration,
    /// Whether any of them is running now, or ready to.
    pub is_runnable: bool,
}

/// Returns the use of cores by all the threads below a process. On other systems they seem to have had no use for any.
pub(crate) fn core_use_below(process: u32) -> CoreUse {
    let mut total = CoreUse::default();
    for thread in threads_from(process).filter(|thread| thread.process != process) {
        let times = fs::read_to_string(thread.dir.join("schedstat")).unwrap_or_default();
        let mut times = times.split(' ').filter_map(|time| time.parse().ok()).map(Duration::from_nanos);
        let Some((ran, waited)) = times.next_tuple() else { continue };
        total.ran += ran;
        total.waited += waited;
        total.is_runnable |= is_runnable(&thread.dir);
    }
    total
}

/// Returns how many threads of the whole machine are running or ready to, apart from the caller. This is the figure of
/// which the load average is the mean. On other systems it is 0.
pub(crate) fn runnable_threads() -> u32 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let runnable = load.split([' ', '/']).nth(3).and_then(|threads| threads.parse::<u32>().ok());
    runnable.unwrap_or(0).saturating_sub(1)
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
