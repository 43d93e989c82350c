//! Where runs go.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use felt_arena_referee::plan::LegId;
use felt_arena_text::{InputError, printable_path};
use rusqlite::{Connection, config::DbConfig};

use crate::{
    folder_lock::{FolderLock, LOCK_FILE},
    layout::{RUNS, STORE},
    now_as_text,
};

/// A run's folder, which no other process may write to while this lives.
pub struct RunFolder {
    pub dir: PathBuf,
    /// Whether the folder held no run before.
    pub is_new: bool,
    _lock: FolderLock,
}

impl RunFolder {
    /// Claims the folder `out`, which may hold a run, or a new one under `runs/`.
    pub fn claim(out: Option<&Path>) -> Result<Self, InputError> {
        let stamp = now_as_text().replace(':', "-");
        let mut dir = out.map_or_else(|| Path::new(RUNS).join(&stamp), Path::to_owned);
        let mut nth = 1;
        loop {
            let cause = match Self::lock(&dir) {
                Err(error) => format!("no run can be written there ({error})"),
                Ok(Some(folder)) if folder.is_new || out.is_some() => return Ok(folder),
                Ok(None) if out.is_some() => "another arena is writing a run there".to_owned(),
                Ok(_) => {
                    nth += 1;
                    dir = Path::new(RUNS).join(format!("{stamp}-{nth}"));
                    continue;
                }
            };
            return Err(refusal(&dir, &cause));
        }
    }

    /// Locks a folder, or returns `None` if another process has it.
    fn lock(dir: &Path) -> io::Result<Option<Self>> {
        fs::create_dir_all(dir)?;
        let Some(lock) = FolderLock::take(dir)? else { return Ok(None) };
        let is_new = match fs::File::create_new(dir.join(STORE)) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            made => made.is_ok(),
        };
        // A kill may have come before the store had anything in it.
        let is_new = is_new || (dir.join(STORE).is_file() && is_blank(dir));
        Ok(Some(Self { dir: dir.to_owned(), is_new, _lock: lock }))
    }

    /// Returns whether a command is still at work there.
    pub fn is_claimed(dir: &Path) -> bool {
        FolderLock::is_held(dir)
    }

    /// Returns the error for a run that cannot go here.
    pub fn refuse(&self, cause: &str) -> InputError {
        refusal(&self.dir, cause)
    }

    /// Returns where the bots' output goes in this invocation, from 1. Matches may have other numbers in each.
    pub fn logs(&self, invocation: u32) -> PathBuf {
        logs_of(&self.dir, invocation)
    }
}

/// Returns the folder with the bots' output in one invocation of the run in `dir`.
pub fn logs_of(dir: &Path, invocation: u32) -> PathBuf {
    dir.join(if invocation == 1 { "logs".to_owned() } else { format!("logs-{invocation}") })
}

fn is_blank(dir: &Path) -> bool {
    let tables = |db: Connection| {
        // The log of a killed run stays, since a store that was never closed and has no log is taken for a partial copy.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        db.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))
    };
    Connection::open(dir.join(STORE)).and_then(tables) == Ok(0)
}

fn refusal(dir: &Path, cause: &str) -> InputError {
    InputError(format!("{}: {cause}; give another folder with --out", printable_path(dir)))
}

/// Returns the run under `runs/` that was written last.
pub fn latest_run() -> Result<PathBuf, InputError> {
    let runs = fs::read_dir(RUNS).into_iter().flatten().flatten().map(|entry| entry.path());
    let dated = runs.filter_map(|dir| Some((dir.join(STORE).metadata().ok()?.modified().ok()?, dir)));
    dated.max().map(|(_, dir)| dir).ok_or_else(|| {
        InputError(format!(
            "there is no run under {RUNS}/ here; name a run's folder, or play one with `arena run`"
        ))
    })
}

/// Returns the log of a bot's process, which is named after the first leg that it plays. `bot` counts from 0.
pub fn log_path(logs: &Path, bot: usize, name: &str, LegId { match_number, leg }: LegId) -> PathBuf {
    let safe = name.chars().take(40).map(|letter| if letter.is_alphanumeric() { letter } else { '-' });
    let folder = format!("{}-{}", bot + 1, safe.collect::<String>());
    logs.join(folder).join(format!("match-{match_number}-leg-{leg}.log"))
}

/// Returns the log of a bot's process after the restart with this number, from 1. `log` is that of its leg.
pub fn restart_log_path(log: &Path, restart: u32) -> PathBuf {
    log.with_extension(format!("restart-{restart}.log"))
}

/// Undoes [`RunFolder::claim`]. Logs stay, and with them the folder.
pub fn remove_empty_run(dir: &Path) {
    let _ = fs::remove_file(dir.join(LOCK_FILE));
    let _ = fs::remove_file(dir.join(STORE)).and_then(|()| fs::remove_dir(dir));
}
