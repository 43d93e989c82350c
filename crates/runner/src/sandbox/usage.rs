//! Checks the limits that the kernel does not enforce by itself, since they are on sums over processes or files.

use std::{
    fs, io,
    os::fd::{AsRawFd, OwnedFd},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use felt_arena_text::grouped;
use itertools::Itertools;
use walkdir::{WalkDir, os::unix::MetadataExt};

use super::SandboxSpec;
use crate::system::readable_entries;

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// Measuring a build's folder takes longer than the other checks, so it is done at only one poll in this many.
const POLLS_PER_FOLDER_CHECK: u64 = 5;
/// An empty file takes no room, but it does take the kernel's memory.
const MAX_FILES: u64 = 200_000;
/// Each file in a build's folder counts as at least this many bytes.
const MIN_FILE_BYTES: u64 = 4096;

/// A `UsageMonitor` compares what a sandbox uses with its limits.
#[derive(Clone)]
pub(super) struct UsageMonitor {
    max_memory: u64,
    max_disk: u64,
    /// Only a build can write to the bot's folder, so this is `None` for any other command.
    build_folder: Option<PathBuf>,
    folder_bytes_at_start: u64,
}

impl UsageMonitor {
    pub fn new(spec: &SandboxSpec) -> Self {
        let build_folder = spec.bot_folder.clone().filter(|_| spec.is_build());
        Self {
            max_memory: spec.limits.max_memory,
            max_disk: spec.limits.max_disk,
            folder_bytes_at_start: build_folder.as_deref().map_or(0, disk_usage),
            build_folder,
        }
    }

    /// Polls until the sandbox with this root folder is past a limit, and returns the message that says which.
    pub fn wait_for_violation(&self, root: &OwnedFd) -> String {
        let root = PathBuf::from(format!("/proc/self/fd/{}", root.as_raw_fd()));
        let mut polls = 0;
        let mut was_over_memory = false;
        loop {
            thread::sleep(POLL_INTERVAL);
            polls += 1;
            // For a moment, a process that starts a program seems to hold its memory twice.
            let is_over_memory = total_memory(&root.join("proc")) > self.max_memory;
            if is_over_memory && was_over_memory {
                let limit = in_mib(self.max_memory);
                return format!("its processes together held more than its `max_memory` of {limit}");
            }
            was_over_memory = is_over_memory;
            let mounts = ["tmp", "dev/shm"].into_iter().flat_map(|dir| rustix::fs::statvfs(root.join(dir)));
            if mounts.map(|mount| mount.f_files - mount.f_ffree).sum::<u64>() > MAX_FILES {
                return format!("it made more than {} files", grouped(MAX_FILES));
            }
            if let Some(message) =
                (polls % POLLS_PER_FOLDER_CHECK == 0).then(|| self.disk_violation()).flatten()
            {
                return message;
            }
        }
    }

    /// Returns a message if a build has made its folder grow by more than it may.
    pub fn disk_violation(&self) -> Option<String> {
        (disk_usage(self.build_folder.as_ref()?) > self.folder_bytes_at_start + self.max_disk)
            .then(|| format!("its folder grew by more than its `max_disk` of {}", in_mib(self.max_disk)))
    }
}

fn in_mib(bytes: u64) -> String {
    format!("{} MiB", grouped(bytes >> 20))
}

/// Returns the bytes that all processes but init hold, in the sandbox whose `/proc` this is.
fn total_memory(proc: &Path) -> u64 {
    let is_the_bots =
        |entry: &fs::DirEntry| entry.file_name().to_str().and_then(|pid| pid.parse::<u32>().ok()) > Some(1);
    // Any living thread reports on its whole process, and the first one may have ended.
    let memory_of = |process: fs::DirEntry| {
        let threads = readable_entries(process.path().join("task"));
        threads.map(|thread| process_memory(&thread.path().join("status"))).find(|&bytes| bytes > 0)
    };
    readable_entries(proc).filter(is_the_bots).filter_map(memory_of).sum()
}

/// Returns the bytes that a process holds according to this `status` file, apart from the files that it has mapped.
fn process_memory(status: &Path) -> u64 {
    let status = fs::read(status).unwrap_or_default();
    let kib = |line: &str| {
        let (name, value) = line.split_once(':')?;
        let is_counted = matches!(name, "RssAnon" | "RssShmem" | "VmSwap" | "VmPTE");
        value.trim().strip_suffix(" kB")?.parse::<u64>().ok().filter(|_| is_counted)
    };
    String::from_utf8_lossy(&status).lines().filter_map(kib).sum::<u64>() << 10
}

/// Returns the bytes that a folder takes on disk. One that cannot be listed might hold anything, so it counts as huge.
fn disk_usage(dir: &Path) -> u64 {
    let mut files = Vec::new();
    for entry in WalkDir::new(dir) {
        match entry.and_then(|entry| entry.metadata()) {
            Ok(file) => files.push((file.ino(), (file.blocks() * 512).max(MIN_FILE_BYTES))),
            Err(error) if error.io_error().map(io::Error::kind) == Some(io::ErrorKind::NotFound) => {}
            Err(_) => return u64::MAX / 2,
        }
    }
    files.into_iter().unique().map(|(_inode, bytes)| bytes).sum()
}
