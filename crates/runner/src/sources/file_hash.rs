//! Hashes files, and tells cheaply that one is as it was.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, Read},
    os::unix::fs::MetadataExt,
    path::Path,
    sync::LazyLock,
};

use digest_io::IoWrapper;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

/// A longer file goes by its length and the time of its last change, since reading it would hold up every run.
const MAX_FILE_BYTES: u64 = 512 << 20;
/// Once this much of a bot has been read, the rest of its files go by their lengths and times too.
const MAX_BOT_BYTES: u64 = 4 << 30;

/// The bots of a sweep share their files, and a bot's files are hashed again whenever one of them has changed.
static KNOWN_HASHES: LazyLock<Mutex<HashMap<Stamp, String>>> = LazyLock::new(Mutex::default);

/// A `Stamp` changes whenever its file or folder is written or replaced. No user can set the time in `changed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stamp {
    device: u64,
    inode: u64,
    length: u64,
    /// The seconds and the nanoseconds of the last change to the file or to its metadata.
    changed: [i64; 2],
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        let changed = [file.ctime(), file.ctime_nsec()];
        Some(Self { device: file.dev(), inode: file.ino(), length: file.len(), changed })
    }
}

/// A `FileHasher` hashes the files of one bot.
#[derive(Default)]
pub(super) struct FileHasher {
    bytes_read: u64,
}

impl FileHasher {
    /// Returns the hash of a file, or `None` if it is gone.
    pub fn hash(&mut self, path: &Path) -> Option<String> {
        let stamp = Stamp::of(path)?;
        if stamp.length <= MAX_FILE_BYTES && self.bytes_read + stamp.length <= MAX_BOT_BYTES {
            self.bytes_read += stamp.length;
            if let Ok(hash) = hash_contents(path, stamp) {
                return Some(hash);
            }
        }
        let file = path.metadata().ok()?;
        Some(short_hash(format!("{} {} {}", file.len(), file.mtime(), file.mtime_nsec())))
    }
}

fn hash_contents(path: &Path, stamp: Stamp) -> io::Result<String> {
    if let Some(hash) = KNOWN_HASHES.lock().get(&stamp) {
        return Ok(hash.clone());
    }
    let mut hash = IoWrapper(Sha256::new());
    io::copy(&mut io::BufReader::with_capacity(1 << 16, File::open(path)?.take(stamp.length)), &mut hash)?;
    let hash = hex::encode(&hash.0.finalize()[..16]);
    KNOWN_HASHES.lock().insert(stamp, hash.clone());
    Ok(hash)
}

pub(super) fn short_hash(text: String) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}

/// Returns a hash of the stamps of a folder and of all that is in it, whether or not that is watched.
pub(super) fn folder_stamp(folder: &Path) -> String {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let stamps: Vec<Option<Stamp>> = entries.map(|entry| Stamp::of(entry.path())).collect();
    short_hash(format!("{stamps:?}"))
}
