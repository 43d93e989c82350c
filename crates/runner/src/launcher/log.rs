//! Keeps what a bot's process prints: its beginning, which is called the head, and its end, which is called the tail.

use std::{
    collections::VecDeque,
    fs::{self, File},
    io::Write,
    path::PathBuf,
    sync::Arc,
};

use parking_lot::Mutex;

const HEAD_BYTES: usize = 1 << 20;
const TAIL_BYTES: usize = 8 << 10;
/// The heads of all of one bot's logs may have this many bytes together.
const HEAD_BYTES_PER_BOT: usize = 16 << 20;

/// A `LogQuota` counts the bytes in the heads of one bot's logs. Its clones share the count.
#[derive(Clone, Default)]
pub(crate) struct LogQuota(Arc<Mutex<usize>>);

impl LogQuota {
    /// Takes as many of the wanted bytes as are left, and returns how many those are.
    fn take(&self, wanted: usize) -> usize {
        let mut used = self.0.lock();
        let granted = wanted.min(HEAD_BYTES_PER_BOT - *used);
        *used += granted;
        granted
    }
}

/// A `LogPath` says where a log's file is, or will be. With no path, only the tail is kept, in memory.
#[derive(Clone, Default)]
pub(crate) struct LogPath(Arc<Mutex<Option<PathBuf>>>);

impl LogPath {
    /// Gives the log's file another name, whether it has been made yet or not.
    pub fn move_to(&self, new_path: PathBuf) {
        if let Some(path) = &mut *self.0.lock() {
            let _ = fs::rename(&path, &new_path);
            *path = new_path;
        }
    }
}

/// A `Log` takes the output of one process.
#[derive(Default)]
pub(crate) struct Log {
    pub path: LogPath,
    /// The file is made at the first output, so that silent bots leave no files.
    file: Option<File>,
    quota: LogQuota,
    head_bytes: usize,
    total_bytes: u64,
    tail: VecDeque<u8>,
}

impl Log {
    pub fn new(path: Option<PathBuf>, quota: LogQuota) -> Self {
        Self { path: LogPath(Arc::new(Mutex::new(path))), quota, ..Self::default() }
    }

    pub fn add(&mut self, output: &[u8]) {
        let for_head = self.quota.take(output.len().min(HEAD_BYTES - self.head_bytes));
        self.write(&output[..for_head]);
        self.head_bytes += for_head;
        self.total_bytes += output.len() as u64;
        self.tail.extend(&output[output.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }

    /// Completes the file, and returns the tail.
    pub fn close(mut self) -> String {
        let tail = Vec::from(std::mem::take(&mut self.tail));
        let unwritten = self.total_bytes - self.head_bytes as u64;
        let kept = unwritten.min(tail.len() as u64);
        if unwritten > kept {
            self.write(format!("\n[{} bytes left out]\n", unwritten - kept).as_bytes());
        }
        self.write(&tail[tail.len() - kept as usize..]);
        String::from_utf8_lossy(&tail).into_owned()
    }

    /// Writes to the file, and ignores errors. They must stop neither the match nor the reading of the bot's output.
    fn write(&mut self, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        if self.file.is_none()
            && let Some(path) = &*self.path.0.lock()
        {
            let _ = path.parent().map(fs::create_dir_all);
            self.file = File::create(path).ok();
        }
        if let Some(file) = &mut self.file {
            let _ = file.write_all(bytes);
        }
    }
}
