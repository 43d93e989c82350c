//! The limits that the kernel does not hold by itself, since they are on sums.

use std::{
    fs,
    os::fd::{AsRawFd, OwnedFd},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use felt_arena_referee::settings::Sandbox;
use felt_arena_text::grouped;
use itertools::Itertools;
use walkdir::{WalkDir, os::unix::MetadataExt};

use super::Orders;

const INTERVAL: Duration = Duration::from_millis(200);
/// Walking a folder takes longer than the other looks.
const LOOKS_PER_WALK: u64 = 5;
/// An empty file takes no room, but it does take the kernel's memory.
const MAX_FILES: u64 = 200_000;
const LEAST_FILE_BYTES: u64 = 4096;

pub(super) struct Meter {
    limits: Sandbox,
    /// A build's folder, and its size at the start.
    folder: Option<(PathBuf, u64)>,
}

impl Meter {
    pub fn new(orders: &Orders) -> Self {
        let folder = orders.folder.as_ref().filter(|_| orders.is_build());
        Self { limits: orders.limits.clone(), folder: folder.map(|dir| (dir.clone(), size(dir))) }
    }

    /// Says which. `root` is the sandbox's root folder.
    pub fn until_past_a_limit(&self, root: &OwnedFd) -> String {
        let root = PathBuf::from(format!("/proc/self/fd/{}", root.as_raw_fd()));
        let (mut looks, mut was_over) = (0, false);
        loop {
            thread::sleep(INTERVAL);
            looks += 1;
            // For a moment, a process that starts a program seems to hold its memory twice.
            let is_over = memory(&root.join("proc")) > self.limits.max_memory;
            if is_over && was_over {
                let most = mib(self.limits.max_memory);
                return format!("its processes together held more than its `max_memory` of {most}");
            }
            was_over = is_over;
            let counts = ["tmp", "dev/shm"].into_iter().flat_map(|dir| rustix::fs::statvfs(root.join(dir)));
            if counts.map(|count| count.f_files - count.f_ffree).sum::<u64>() > MAX_FILES {
                return format!("it made more than {} files", grouped(MAX_FILES));
            }
            if let Some(why) = (looks % LOOKS_PER_WALK == 0).then(|| self.overgrown_folder()).flatten() {
                return why;
            }
        }
    }

    pub fn overgrown_folder(&self) -> Option<String> {
        let ((dir, before), most) = (self.folder.as_ref()?, self.limits.max_disk);
        (size(dir) > before + most)
            .then(|| format!("its folder grew by more than its `max_disk` of {}", mib(most)))
    }
}

fn mib(bytes: u64) -> String {
    format!("{} MiB", grouped(bytes >> 20))
}

/// What the processes hold, apart from the files that they have mapped.
fn memory(proc: &Path) -> u64 {
    let entries = |dir: &Path| fs::read_dir(dir).into_iter().flatten().flatten();
    let is_bot =
        |entry: &fs::DirEntry| entry.file_name().to_str().and_then(|pid| pid.parse::<u32>().ok()) > Some(1);
    // Any living thread tells of its whole process, and the first may have ended.
    let of = |process: fs::DirEntry| {
        entries(&process.path().join("task"))
            .map(|thread| held(&thread.path().join("status")))
            .find(|&held| held > 0)
    };
    entries(proc).filter(is_bot).filter_map(of).sum()
}

fn held(status: &Path) -> u64 {
    let status = fs::read(status).unwrap_or_default();
    let kib = |line: &str| {
        let (name, value) = line.split_once(':')?;
        let counts = matches!(name, "RssAnon" | "RssShmem" | "VmSwap" | "VmPTE");
        value.trim().strip_suffix(" kB")?.parse::<u64>().ok().filter(|_| counts)
    };
    String::from_utf8_lossy(&status).lines().filter_map(kib).sum::<u64>() << 10
}

/// On disk. A folder that cannot be listed might hold anything.
fn size(dir: &Path) -> u64 {
    let mut files = Vec::new();
    for entry in WalkDir::new(dir) {
        match entry.and_then(|entry| entry.metadata()) {
            Ok(file) => files.push((file.ino(), (file.blocks() * 512).max(LEAST_FILE_BYTES))),
            Err(error)
                if error.io_error().is_some_and(|error| error.kind() == std::io::ErrorKind::NotFound) => {}
            Err(_) => return u64::MAX / 2,
        }
    }
    files.into_iter().unique().map(|(_, bytes)| bytes).sum()
}
