//! Keeps the figures that have been worked out, in a file that may be deleted at any time.

use std::{
    fs,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use anyhow::Context;
use etcetera::BaseStrategy;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const FILE: &str = "figures.sqlite";
/// On macOS and NFS, a lock on the database itself would collide with those that SQLite takes.
const LOCK_FILE: &str = "figures.lock";
/// A cache of any other version is emptied. Raise this whenever what is kept changes, or how it is worked out.
const VERSION: u32 = 7;

/// A `CacheKey` names one row. A match goes by its number, and a bot by its index in the settings.
#[derive(Clone, Copy, Serialize)]
pub enum CacheKey {
    Identity,
    Standings,
    Progress,
    MatchProgress(u32),
    Series(u32),
    Stats(usize),
}

/// A `Cache` is one connection to the file. It sees what has been committed, and never waits for the writer.
pub struct Cache(Connection);

impl Cache {
    pub(super) fn open(path: &Path) -> anyhow::Result<Self> {
        Ok(Self(Connection::open(path)?))
    }

    pub fn get<T: DeserializeOwned>(&self, key: CacheKey) -> anyhow::Result<Option<T>> {
        let read = || -> anyhow::Result<_> {
            let mut row = self.0.prepare_cached("SELECT json FROM figures WHERE key = ?")?;
            let packed: Option<Vec<u8>> =
                row.query_row([serde_json::to_string(&key)?], |row| row.get(0)).optional()?;
            packed.map(|packed| Ok(serde_json::from_slice(&zstd::decode_all(&packed[..])?)?)).transpose()
        };
        read().with_context(|| format!("{FILE} is damaged; delete it, and it is worked out again"))
    }

    pub(super) fn put(&self, key: CacheKey, value: &impl Serialize) -> anyhow::Result<()> {
        if self.0.is_autocommit() {
            self.0.execute_batch("BEGIN")?;
        }
        let packed = zstd::bulk::compress(&serde_json::to_vec(value)?, 1)?;
        let mut replace = self.0.prepare_cached("REPLACE INTO figures VALUES (?, ?)")?;
        replace.execute(params![serde_json::to_string(&key)?, packed])?;
        Ok(())
    }

    /// Keeps all that was put since the last commit, or none of it.
    pub(super) fn commit(&self) -> anyhow::Result<()> {
        if !self.0.is_autocommit() {
            self.0.execute_batch("COMMIT")?;
        }
        Ok(())
    }
}

/// A `LockedCache` is a cache that no other process writes to.
pub struct LockedCache {
    pub cache: Cache,
    pub path: PathBuf,
    _lock: fs::File,
    _temporary_folder: Option<TempDir>,
}

impl LockedCache {
    /// Opens the cache of the run in `dir`: beside the store if it can, or else among the user's caches, or at worst
    /// for this process alone. What was kept for another `identity` is dropped.
    pub fn open(dir: &Path, identity: &str) -> anyhow::Result<Self> {
        let identity = format!("{} {VERSION} {identity}", env!("CARGO_PKG_VERSION"));
        let among_the_users_caches = |_| {
            let name = hex::encode(&Sha256::digest(dir.canonicalize()?.as_os_str().as_encoded_bytes())[..16]);
            let folder = etcetera::choose_base_strategy()?.cache_dir().join("felt-arena").join(name);
            // The figures tell of hidden cards, and the run's own folder may be private.
            fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
            Self::open_in(&folder, &identity)
        };
        Self::open_in(dir, &identity).or_else(among_the_users_caches).or_else(|_| {
            let folder = tempfile::tempdir()?;
            let locked = Self::open_in(folder.path(), &identity)?;
            Ok(Self { _temporary_folder: Some(folder), ..locked })
        })
    }

    fn open_in(folder: &Path, identity: &str) -> anyhow::Result<Self> {
        let path = folder.join(FILE);
        let lock = fs::File::options().create(true).append(true).open(folder.join(LOCK_FILE))?;
        lock.try_lock()?;
        let kept = Cache::open(&path).and_then(|cache| cache.get::<String>(CacheKey::Identity));
        if kept.ok().flatten().as_deref() != Some(identity) {
            fs::File::create(&path)?;
            for suffix in ["-wal", "-shm"] {
                let _ = fs::remove_file(folder.join(format!("{FILE}{suffix}")));
            }
        }
        let cache = Cache::open(&path)?;
        cache.0.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
             CREATE TABLE IF NOT EXISTS figures (key TEXT PRIMARY KEY, json BLOB NOT NULL) STRICT",
        )?;
        cache.put(CacheKey::Identity, &identity)?;
        cache.commit()?;
        Ok(Self { cache, path, _lock: lock, _temporary_folder: None })
    }
}
