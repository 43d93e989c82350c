//! The lock that keeps two commands from writing one run.
//!
//! It is on a file of its own. Over NFS a lock on a folder does not reach other machines, and there and on macOS a lock
//! on the store would collide with SQLite's own.

use std::{
    fs::{self, File, TryLockError},
    io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

pub(crate) const LOCK_FILE: &str = "run.lock";
/// This is far longer than [`FolderLock::is_held`] keeps a lock.
const RETRY_DELAY: Duration = Duration::from_millis(100);

/// A `FolderLock` is held until it is dropped, which removes its file. One that a kill leaves behind holds nothing.
pub(crate) struct FolderLock {
    path: PathBuf,
    file: File,
    /// The folder is locked too, since that is the only lock that older releases take and look for.
    _folder: File,
}

impl FolderLock {
    /// Locks a folder, or returns `None` if another process has it.
    pub fn take(dir: &Path) -> io::Result<Option<Self>> {
        if let Some(lock) = Self::try_take(dir)? {
            return Ok(Some(lock));
        }
        thread::sleep(RETRY_DELAY);
        Self::try_take(dir)
    }

    fn try_take(dir: &Path) -> io::Result<Option<Self>> {
        let folder = File::open(dir)?;
        if is_refused(folder.try_lock()) {
            return Ok(None);
        }
        let path = dir.join(LOCK_FILE);
        let file = File::options().create(true).append(true).open(&path)?;
        // The last holder may have removed the file since it was opened here.
        if is_refused(file.try_lock()) || !is_at(&file, &path) {
            return Ok(None);
        }
        Ok(Some(Self { path, file, _folder: folder }))
    }

    pub fn is_held(dir: &Path) -> bool {
        let mut files = [dir.join(LOCK_FILE), dir.to_owned()].into_iter().flat_map(File::open);
        files.any(|file| is_refused(file.try_lock_shared()))
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Any other error means that the file system has no such locks. Making the store still settles who has a new run.
fn is_refused(locking: Result<(), TryLockError>) -> bool {
    matches!(locking, Err(TryLockError::WouldBlock))
}

fn is_at(file: &File, path: &Path) -> bool {
    file.metadata().is_ok_and(|open| path.metadata().is_ok_and(|named| open.ino() == named.ino()))
}
