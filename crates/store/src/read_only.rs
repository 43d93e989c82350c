//! Connects to a store for reading, wherever it is.
//!
//! A store in write-ahead mode is normally read through two more files, its log and the log's index. SQLite makes them
//! if they are not there, which it cannot do in a read-only folder.

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use felt_arena_text::printable_path;
use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, OpenFlags, config::DbConfig};

use crate::schema;

const FLAGS: OpenFlags = OpenFlags::SQLITE_OPEN_READ_ONLY;

/// A command may open its store many times, and warns of each of these only once.
static INCOMPLETE_STORES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A connection that cannot write, and what is known of the store's files.
pub(crate) struct ReadOnlyStore {
    pub db: Connection,
    path: PathBuf,
    is_in_write_ahead_mode: bool,
}

/// Opens the store at `path`. Whether it is a store at all shows at the first query.
pub(crate) fn open(path: &Path, busy_timeout: Option<Duration>) -> anyhow::Result<ReadOnlyStore> {
    let db = Connection::open_with_flags(path, FLAGS)?;
    if let Some(timeout) = busy_timeout {
        db.busy_timeout(timeout)?;
    }
    let journal_mode =
        schema::version(&db).and_then(|_| db.pragma_query_value(None, "journal_mode", |row| row.get(0)));
    let cannot_make_files = journal_mode.as_ref().is_err_and(|error| {
        matches!(error.sqlite_error_code(), Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly))
    });
    // A rollback journal holds what a killed shard had half written, and only a writer can undo that.
    if !cannot_make_files || has_contents(path, "-journal") {
        let is_in_write_ahead_mode = journal_mode.is_ok_and(|mode: String| mode == "wal");
        return Ok(ReadOnlyStore { db, path: path.to_owned(), is_in_write_ahead_mode });
    }
    drop(db);
    Ok(ReadOnlyStore { db: open_without_index(path)?, path: path.to_owned(), is_in_write_ahead_mode: true })
}

/// Opens a store that has no index of its log. A writer would have made one, so no locks are needed.
fn open_without_index(path: &Path) -> anyhow::Result<Connection> {
    if !has_contents(path, "-wal") {
        return Ok(Connection::open_with_flags(immutable_uri(path)?, FLAGS | OpenFlags::SQLITE_OPEN_URI)?);
    }
    // In exclusive mode SQLite keeps the index in memory, and `unix-none` grants the lock for that on any file.
    let db = Connection::open_with_flags_and_vfs(path, FLAGS, "unix-none")?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    db.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    Ok(db)
}

/// Returns the URI by which SQLite is told that a file never changes, so that it neither locks nor writes it.
pub(crate) fn immutable_uri(path: &Path) -> io::Result<String> {
    let path = path.canonicalize()?;
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    Ok(format!("file:{escaped}?mode=ro&immutable=1"))
}

/// Returns whether the file that SQLite keeps beside a store, with this suffix, is there and not empty.
fn has_contents(store: &Path, suffix: &str) -> bool {
    // SQLite follows links to the store.
    let mut path = store.canonicalize().unwrap_or_else(|_| store.to_owned()).into_os_string();
    path.push(suffix);
    Path::new(&path).metadata().is_ok_and(|file| file.len() > 0)
}

impl ReadOnlyStore {
    /// Returns whether the store is in write-ahead mode, and its log is gone or empty.
    pub fn is_without_its_log(&self) -> bool {
        self.is_in_write_ahead_mode && !has_contents(&self.path, "-wal")
    }

    /// Warns if the store was never closed, and lacks the log with its last commits.
    pub fn warn_if_incomplete(&self) -> rusqlite::Result<()> {
        // While the snapshot lasts, a writer that closes the store cannot empty the log.
        let snapshot = self.db.unchecked_transaction()?;
        let is_open = snapshot.query_row("SELECT EXISTS (SELECT * FROM writer)", [], |row| row.get(0))?;
        if is_open && self.is_without_its_log() && INCOMPLETE_STORES.lock().insert(self.path.clone()) {
            tracing::warn!(
                "{} may lack its last hands: it was not closed, and run.sqlite-wal is not beside it. If it is a \
                 copy, copy that file too, or make the copy with `arena backup`",
                printable_path(&self.path)
            );
        }
        Ok(())
    }
}
