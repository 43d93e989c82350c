//! What a bot's process prints: its beginning and its end are kept.

use std::{
    collections::VecDeque,
    fs::{self, File},
    io::Write,
    path::PathBuf,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

const HEAD_BYTES: usize = 1 << 20;
const TAIL_BYTES: usize = 8 << 10;
/// For the beginnings of all of one bot's logs together.
const BOT_BYTES: usize = 16 << 20;

/// What is left of one bot's room on disk.
#[derive(Clone)]
pub(crate) struct Allowance(Arc<AtomicUsize>);

impl Default for Allowance {
    fn default() -> Self {
        Self(Arc::new(BOT_BYTES.into()))
    }
}

impl Allowance {
    fn take(&self, wanted: usize) -> usize {
        let before = self.0.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(wanted)));
        before.unwrap_or(0).min(wanted)
    }
}

/// Where a log is, or will be. `None` keeps only the end, in memory.
#[derive(Clone)]
pub(crate) struct LogPath(Arc<Mutex<Option<PathBuf>>>);

impl LogPath {
    fn get(&self) -> MutexGuard<'_, Option<PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn move_to(&self, new: PathBuf) {
        if let Some(path) = &mut *self.get() {
            let _ = fs::rename(&path, &new);
            *path = new;
        }
    }
}

pub(crate) struct Log {
    pub path: LogPath,
    /// Made at the first output, so that silent bots leave no files.
    file: Option<File>,
    allowance: Allowance,
    written: usize,
    total: u64,
    tail: VecDeque<u8>,
}

impl Log {
    pub fn new(path: Option<PathBuf>, allowance: Allowance) -> Self {
        let path = LogPath(Arc::new(Mutex::new(path)));
        Self { path, file: None, allowance, written: 0, total: 0, tail: VecDeque::new() }
    }

    pub fn add(&mut self, output: &[u8]) {
        let room = self.allowance.take(output.len().min(HEAD_BYTES - self.written));
        self.write(&output[..room]);
        self.written += room;
        self.total += output.len() as u64;
        self.tail.extend(&output[output.len().saturating_sub(TAIL_BYTES)..]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
    }

    /// Completes the file, and returns the last output.
    pub fn close(mut self) -> String {
        let tail = Vec::from(std::mem::take(&mut self.tail));
        let unwritten = self.total - self.written as u64;
        let kept = unwritten.min(tail.len() as u64);
        if unwritten > kept {
            self.write(format!("\n[{} bytes left out]\n", unwritten - kept).as_bytes());
        }
        self.write(&tail[tail.len() - kept as usize..]);
        String::from_utf8_lossy(&tail).into_owned()
    }

    /// A log that cannot be written is no reason to stop a match, nor to stop draining the bot.
    fn write(&mut self, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        if self.file.is_none()
            && let Some(path) = &*self.path.get()
        {
            let _ = path.parent().map(fs::create_dir_all);
            self.file = File::create(path).ok();
        }
        if let Some(file) = &mut self.file {
            let _ = file.write_all(bytes);
        }
    }
}
