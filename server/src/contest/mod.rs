//! What a host keeps beside its hands: the teams, their hand-ins and challenges, and what its pages announce.
//!
//! It is all in one small database, which the pages write to while the host plays. `docs/hosting/course.md` is the
//! manual, and `docs/internals/store.md` has the format.
//!
//! | term | what it means |
//! |---|---|
//! | team | The holder of a token, under whose name its bot plays. |
//! | hand-in | One zip that a team has sent. It is *reviewed* in steps, and then accepted or refused. |
//! | snapshot | The files of a hand-in, named by their hash. They never change. |
//! | recipe | The commands that build and run a snapshot. |
//! | packages | What a snapshot's manifests ask for, fetched once for all that ask the same. |
//! | challenge | An unrated match that a team has asked for. |
//! | freeze | The time after which no team can hand in. |

mod announcements;
mod archive;
mod challenges;
mod field;
mod grades;
mod hand_ins;
mod packages;
mod recipe;
mod roster_file;
mod snapshot;
mod teams;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::atomic::AtomicUsize,
    time::{Duration, SystemTime},
};

pub use announcements::{BotProblem, CalledOff, DID_NOT_START, Upcoming};
use anyhow::Context;
pub use archive::check_zip_size;
pub use challenges::Challenge;
use felt_arena_store::make_private;
use felt_arena_text::printable_path;
pub use field::write_field;
pub use grades::standings_csv;
pub use hand_ins::{HandIn, ReviewStep};
pub use packages::Packages;
use parking_lot::Mutex;
pub use recipe::Recipe;
pub use roster_file::RosterFile;
use rusqlite::{Connection, OptionalExtension, Params, params};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
pub use snapshot::Snapshot;

const FILE: &str = "contest.sqlite";
const SNAPSHOTS: &str = "snapshots";
/// A team is told that its hand-in has arrived as soon as the row is written, so every commit is synced.
const SCHEMA: &str = "PRAGMA synchronous = EXTRA;
    CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;
    CREATE TABLE IF NOT EXISTS hand_ins (number INTEGER PRIMARY KEY, json TEXT NOT NULL, steps TEXT NOT NULL) STRICT;
    CREATE TABLE IF NOT EXISTS challenges (number INTEGER PRIMARY KEY, json TEXT NOT NULL) STRICT";

/// `ContestTerms` are what the host's file says about the contest.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ContestTerms {
    pub title: Option<String>,
    pub about: Option<String>,
    pub contact: Option<String>,
    pub submissions: bool,
    pub fetch_dependencies: bool,
    #[serde(with = "humantime_serde")]
    pub freeze: Option<SystemTime>,
    pub challenges_per_day: u64,
    /// The names of the file's bots, which no team can have.
    pub house_bots: Vec<String>,
}

impl ContestTerms {
    pub fn is_frozen_at(&self, time: SystemTime) -> bool {
        self.freeze.is_some_and(|freeze| time > freeze)
    }

    pub fn is_house_bot(&self, name: &str) -> bool {
        self.house_bots.iter().any(|house_bot| house_bot.to_lowercase() == name.to_lowercase())
    }
}

/// A `TaskState` says how far a hand-in, one of its steps or a challenge has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    Waiting,
    Running,
    Succeeded,
    Failed,
}

impl TaskState {
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Succeeded | Self::Failed)
    }
}

/// A `Refusal` is the error for a request that the terms or the limits do not allow. It gives the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// A `Contest` is the database in a host's folder.
pub struct Contest {
    /// The host's folder, as an absolute path with no links in it.
    pub dir: PathBuf,
    db: Mutex<Connection>,
    /// The number of hand-ins that have arrived, and are not yet in the database.
    arriving: AtomicUsize,
}

impl Contest {
    /// Opens the contest in a host's folder. The folder and the database are made if they are not there.
    pub fn open(dir: &Path) -> anyhow::Result<Self> {
        let path = dir.join(FILE);
        let open = || {
            make_private(dir)?;
            let db = Connection::open(&path)?;
            db.execute_batch(SCHEMA)?;
            anyhow::Ok(Self { dir: dir.canonicalize()?, db: Mutex::new(db), arriving: AtomicUsize::new(0) })
        };
        open().with_context(|| format!("cannot open {}", printable_path(&path)))
    }

    /// Opens the contest of a folder that has one. A host's folder of format 1 has none until it is served again.
    pub fn find(dir: &Path) -> anyhow::Result<Option<Self>> {
        dir.join(FILE).is_file().then(|| Self::open(dir)).transpose()
    }

    pub fn terms(&self) -> anyhow::Result<ContestTerms> {
        self.note("terms")
    }

    pub fn set_terms(&self, terms: &ContestTerms) -> anyhow::Result<()> {
        self.set_note("terms", terms)
    }

    /// Returns the folder in which a challenge's run is stored.
    pub fn challenge_dir(&self, number: u64) -> PathBuf {
        self.dir.join("challenges").join(number.to_string())
    }

    /// Returns the folder in which each snapshot is built, in a folder of its own.
    pub fn builds_dir(&self) -> PathBuf {
        self.dir.join("builds")
    }

    /// Copies the database and the snapshots into the folder `to`. A host builds those again when it starts.
    pub fn back_up(&self, to: &Path) -> anyhow::Result<()> {
        self.db.lock().execute("VACUUM INTO ?", [to.join(FILE).to_string_lossy()])?;
        fs::create_dir(to.join(SNAPSHOTS))?;
        for hand_in in self.hand_ins()? {
            fs::copy(
                snapshot::file_in(&self.dir, &hand_in.snapshot),
                snapshot::file_in(to, &hand_in.snapshot),
            )?;
        }
        for challenge in self.challenges()?.iter().filter(|challenge| challenge.state == TaskState::Succeeded)
        {
            let dir = self.challenge_dir(challenge.number);
            felt_arena_store::RunReader::open(&dir)?.back_up(&to.join(dir.strip_prefix(&self.dir)?))?;
        }
        Ok(())
    }

    /// Returns the value that is kept under a key, or the default if there is none.
    fn note<T: DeserializeOwned + Default>(&self, key: &str) -> anyhow::Result<T> {
        let sql = "SELECT json FROM notes WHERE key = ?";
        let json: Option<String> = self.db.lock().query_row(sql, [key], |row| row.get(0)).optional()?;
        Ok(json.map(|json| serde_json::from_str(&json)).transpose()?.unwrap_or_default())
    }

    fn set_note(&self, key: &str, value: &impl Serialize) -> anyhow::Result<()> {
        let sql = "INSERT INTO notes VALUES (?, ?) ON CONFLICT DO UPDATE SET json = excluded.json WHERE json != excluded.json";
        self.db.lock().execute(sql, params![key, serde_json::to_string(value)?])?;
        Ok(())
    }
}

/// Returns the value in each row of a query whose one column is JSON.
fn select<T: DeserializeOwned>(db: &Connection, sql: &str, params: impl Params) -> anyhow::Result<Vec<T>> {
    let mut query = db.prepare_cached(sql)?;
    let rows = query.query_map(params, |row| row.get::<_, String>(0))?;
    rows.map(|json| Ok(serde_json::from_str(&json?)?)).collect()
}

/// Returns a time as messages give it.
pub fn time_text(time: SystemTime) -> String {
    humantime::format_rfc3339_seconds(time).to_string()
}

/// Returns a length of time in whole seconds, as in `1h 20m`.
pub fn duration_text(duration: Duration) -> String {
    humantime::format_duration(Duration::from_secs(duration.as_secs_f64().ceil() as u64)).to_string()
}
