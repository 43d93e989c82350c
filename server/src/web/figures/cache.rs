//! Figures that have been worked out, in a file that can be deleted at any time.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::Context;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const FILE: &str = "figures.sqlite";
/// Raise it whenever what is kept changes, or how it is worked out.
const VERSION: u32 = 1;

/// What a row holds. Matches go by their numbers, and bots by their places in the settings.
#[derive(Clone, Copy, Serialize)]
pub enum Key {
    Identity,
    Standings,
    Progress,
    Reading(u32),
    Course(u32),
    Stats(usize),
}

pub struct Cache(Connection);

impl Cache {
    fn open(path: &Path) -> anyhow::Result<Self> {
        Ok(Self(Connection::open(path)?))
    }

    pub fn get<T: DeserializeOwned>(&self, key: Key) -> anyhow::Result<Option<T>> {
        let read = || -> anyhow::Result<_> {
            let mut row = self.0.prepare_cached("SELECT json FROM figures WHERE key = ?")?;
            let packed: Option<Vec<u8>> =
                row.query_row([serde_json::to_string(&key)?], |row| row.get(0)).optional()?;
            packed.map(|packed| Ok(serde_json::from_slice(&zstd::decode_all(&packed[..])?)?)).transpose()
        };
        read().with_context(|| format!("{FILE} is damaged; delete it, and it is worked out again"))
    }

    pub fn put(&self, key: Key, value: &impl Serialize) -> anyhow::Result<()> {
        if self.0.is_autocommit() {
            self.0.execute_batch("BEGIN")?;
        }
        let packed = zstd::bulk::compress(&serde_json::to_vec(value)?, 1)?;
        self.0
            .prepare_cached("REPLACE INTO figures VALUES (?, ?)")?
            .execute(params![serde_json::to_string(&key)?, packed])?;
        Ok(())
    }

    /// All that was put since the last time is kept together, or not at all.
    pub fn commit(&self) -> anyhow::Result<()> {
        if !self.0.is_autocommit() {
            self.0.execute_batch("COMMIT")?;
        }
        Ok(())
    }
}

/// A cache that no other process writes to.
pub struct Claim {
    pub cache: Cache,
    path: PathBuf,
    _lock: fs::File,
    _folder: Option<TempDir>,
}

impl Claim {
    /// Beside the store if it can be. Else among the user's caches, or at worst for this process alone. What was
    /// kept for another `identity` is dropped.
    pub fn new(dir: &Path, identity: &str) -> anyhow::Result<Self> {
        let identity = format!("{} {VERSION} {identity}", env!("CARGO_PKG_VERSION"));
        let among_the_users = || {
            let caches = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
            let folder = caches.or_else(|| Some(env::home_dir()?.join(".cache"))).context("no home")?;
            let name = hex::encode(&Sha256::digest(dir.canonicalize()?.as_os_str().as_encoded_bytes())[..16]);
            let folder = folder.join("felt-arena").join(name);
            // They tell of hidden cards, and the run's own folder may be private.
            std::os::unix::fs::DirBuilderExt::mode(fs::DirBuilder::new().recursive(true), 0o700)
                .create(&folder)?;
            Self::within(&folder, &identity)
        };
        Self::within(dir, &identity).or_else(|_| among_the_users()).or_else(|_| {
            let folder = tempfile::tempdir()?;
            let claim = Self::within(folder.path(), &identity)?;
            Ok(Self { _folder: Some(folder), ..claim })
        })
    }

    fn within(folder: &Path, identity: &str) -> anyhow::Result<Self> {
        let path = folder.join(FILE);
        let lock = fs::File::options().create(true).append(true).open(&path)?;
        lock.try_lock()?;
        let kept = Cache::open(&path).and_then(|cache| cache.get::<String>(Key::Identity));
        if kept.ok().flatten().as_deref() != Some(identity) {
            lock.set_len(0)?;
            ["-wal", "-shm"]
                .iter()
                .for_each(|end| drop(fs::remove_file(folder.join(format!("{FILE}{end}")))));
        }
        let cache = Cache::open(&path)?;
        cache.0.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
             CREATE TABLE IF NOT EXISTS figures (key TEXT PRIMARY KEY, json BLOB NOT NULL) STRICT",
        )?;
        cache.put(Key::Identity, &identity)?;
        cache.commit()?;
        Ok(Self { cache, path, _lock: lock, _folder: None })
    }

    /// It sees what has been committed, and never waits for the writer.
    pub fn reader(&self) -> anyhow::Result<Cache> {
        Cache::open(&self.path)
    }
}
