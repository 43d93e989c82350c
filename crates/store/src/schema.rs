//! The tables of a store. Their names are part of format 1: a `sitting` is an invocation, `bulletins` are room events,
//! `cues` are external inputs, a match's `round` is its repetition, and a result's `place` is its sequence number.
//!
//! A later format only adds tables. An entry in [`ADDED_TABLES`] is all that a new table needs to be made, migrated,
//! read as empty from an earlier format, renumbered with its matches, and merged.

use std::time::Duration;

use rusqlite::Connection;

use crate::{
    process_usage::ADD_USAGE,
    writer::{ADD_FAULTS, ADD_TOTALS},
};

/// A run's `PRAGMA application_id` spells "Felt".
pub(crate) const APPLICATION_ID: i32 = 0x4665_6c74;
/// A shard's spells "Fels", so that it never passes for a run.
pub(crate) const SHARD_ID: i32 = 0x4665_6c73;

/// How long a shard's reader and its writer wait for each other, on a disk that may be far away.
pub(crate) const SHARD_BUSY_TIMEOUT: Duration = Duration::from_secs(600);

/// The format's version is in `PRAGMA user_version`. A released version must open, whole, in every later one.
pub(crate) const VERSION: i32 = 2;

/// A table that format 1 does not have.
struct AddedTable {
    name: &'static str,
    /// The first format that has the table.
    since: i32,
    /// What follows the name in `CREATE TABLE`.
    definition: &'static str,
    /// A table with a `match` column has the [`MatchTable::on_conflict`] clause here, and any other has `None`.
    by_match: Option<&'static str>,
}

const ADDED_TABLES: &[AddedTable] = &[
    AddedTable {
        name: "writer",
        since: 2,
        definition: "(             -- one row while a command has the store open for writing
    opened TEXT NOT NULL          -- RFC 3339
) STRICT",
        by_match: None,
    },
    AddedTable {
        name: "processes",
        since: 2,
        definition: "(          -- what the processes of a launched bot did in one job
    match INTEGER, leg INTEGER, player INTEGER,
    cpu_nanoseconds INTEGER NOT NULL,
    kills INTEGER NOT NULL,       -- how many had not exited when their shutdown time ran out
    shutdown_nanoseconds INTEGER NOT NULL,  -- that time, or 0 if none was killed
    overload_timeouts INTEGER NOT NULL,     -- how often its time ran out while it waited for a core
    load INTEGER NOT NULL,        -- the most threads that were ready to run at such a timeout, or 0
    cores INTEGER NOT NULL,       -- the cores that the run could use then, or 0
    PRIMARY KEY (match, leg, player)
) STRICT, WITHOUT ROWID",
        by_match: Some(ADD_USAGE),
    },
    AddedTable {
        name: "launch_warnings",
        since: 2,
        definition: "(    -- what was found out about a bot as it was started
    match INTEGER, player INTEGER, kind TEXT,
    text TEXT NOT NULL,
    PRIMARY KEY (match, player, kind)
) STRICT, WITHOUT ROWID",
        by_match: Some("ON CONFLICT DO NOTHING"),
    },
    AddedTable {
        name: "sources",
        since: 2,
        definition: "(            -- the files that were watched for each version of a bot
    name TEXT, fingerprint TEXT,
    files TEXT NOT NULL,          -- JSON
    PRIMARY KEY (name, fingerprint)
) STRICT, WITHOUT ROWID",
        by_match: None,
    },
    AddedTable {
        name: "strategies",
        since: 2,
        definition: "(         -- the file that each version of a solver:FILE played
    name TEXT, fingerprint TEXT,
    file BLOB NOT NULL,
    PRIMARY KEY (name, fingerprint)
) STRICT",
        by_match: None,
    },
    AddedTable {
        name: "restarts",
        since: 2,
        definition: "(           -- the crashes after which a bot was started again
    match INTEGER NOT NULL, leg INTEGER NOT NULL, player INTEGER NOT NULL,
    step INTEGER NOT NULL,        -- how many times the referee had asked its bots
    code TEXT NOT NULL,
    detail TEXT NOT NULL,
    hand INTEGER,
    exit TEXT, output TEXT,
    given_up TEXT NOT NULL        -- JSON: the hands in play in which the bot had a seat
) STRICT",
        by_match: Some(""),
    },
    AddedTable {
        name: "saved_hands",
        since: 2,
        definition: "(        -- the hands that are in no block yet, as far as they have been played
    match INTEGER NOT NULL, leg INTEGER NOT NULL,
    hand_index INTEGER NOT NULL,  -- in the leg, from 0
    decisions INTEGER NOT NULL,
    record BLOB NOT NULL,         -- as in a block, but not compressed
    UNIQUE (match, leg, hand_index)
) STRICT",
        by_match: Some("ON CONFLICT DO NOTHING"),
    },
];

/// A table that has a `match` column.
pub(crate) struct MatchTable {
    pub name: &'static str,
    /// The clause that says what becomes of two rows with one key, which two shards of one leg have.
    pub on_conflict: &'static str,
}

/// Returns the tables of a format that have a `match` column, apart from those that only a host fills.
pub(crate) fn tables_by_match(version: i32) -> impl Iterator<Item = MatchTable> {
    let of_format_1 = [
        ("matches", ""),
        ("seeds", ""),
        ("legs", "ON CONFLICT DO UPDATE SET tables = min(tables, excluded.tables)"),
        ("blocks", ""),
        ("bulletins", ""),
        ("cues", ""),
        ("totals", ADD_TOTALS),
        ("faults", ADD_FAULTS),
        // Of two forfeits the first counts.
        ("forfeits", "ON CONFLICT DO NOTHING"),
        ("times", "ON CONFLICT DO UPDATE SET decisions = decisions + excluded.decisions"),
        ("ended", "ON CONFLICT DO NOTHING"),
    ];
    let added = ADDED_TABLES.iter().filter(move |table| table.since <= version);
    let added = added.filter_map(|table| Some((table.name, table.by_match?)));
    of_format_1.into_iter().chain(added).map(|(name, on_conflict)| MatchTable { name, on_conflict })
}

/// Returns the version of a store's format, which is 0 if the store has no tables yet.
pub(crate) fn version(db: &Connection) -> rusqlite::Result<i32> {
    db.pragma_query_value(None, "user_version", |row| row.get(0))
}

fn added_after(version: i32) -> impl Iterator<Item = &'static AddedTable> {
    ADDED_TABLES.iter().filter(move |table| table.since > version)
}

/// Brings a new store, or one of an earlier format, to the current format, within the caller's transaction.
pub(crate) fn migrate(db: &Connection, application_id: i32) -> rusqlite::Result<()> {
    let version = version(db)?;
    if version >= VERSION {
        return Ok(());
    }
    if version == 0 {
        db.execute_batch(FORMAT_1_TABLES)?;
        db.pragma_update(None, "application_id", application_id)?;
    }
    for AddedTable { name, definition, .. } in added_after(version) {
        db.execute_batch(&format!("CREATE TABLE {name} {definition}"))?;
    }
    db.pragma_update(None, "user_version", VERSION)
}

/// Gives a reader an empty table for each that its store's format lacks. They are temporary, so nothing is written to
/// the store. A temporary table hides a real one, so this must be called again once the store has been migrated.
pub(crate) fn supply_missing_tables(db: &Connection, version: i32) -> rusqlite::Result<()> {
    for AddedTable { name, .. } in ADDED_TABLES {
        db.execute_batch(&format!("DROP TABLE IF EXISTS temp.{name}"))?;
    }
    for AddedTable { name, definition, .. } in added_after(version) {
        db.execute_batch(&format!("CREATE TEMP TABLE {name} {definition}"))?;
    }
    Ok(())
}

const FORMAT_1_TABLES: &str = "
CREATE TABLE run (                -- the last row is in force
    sitting INTEGER PRIMARY KEY,
    settings TEXT NOT NULL,       -- JSON, with the seed and every default
    arena_version TEXT NOT NULL,
    started TEXT NOT NULL,        -- RFC 3339
    finished TEXT                 -- NULL until every hand is in
) STRICT;

CREATE TABLE matches (
    match INTEGER PRIMARY KEY,    -- below 0 if it is set aside
    sitting INTEGER NOT NULL,
    bots TEXT NOT NULL,           -- JSON: each player's place among that sitting's bots
    first_deal INTEGER NOT NULL,
    deals INTEGER NOT NULL,       -- in a ring game the most; in a tournament 0
    legs INTEGER NOT NULL,
    lineup TEXT NOT NULL,         -- in a ladder, JSON: each player's name and fingerprint
    round INTEGER NOT NULL,
    shared INTEGER NOT NULL       -- whether the round's other matches have the same deals
) STRICT;

CREATE TABLE entrants (           -- at a host, each version of each bot, in place of the settings' `bots`
    bot INTEGER PRIMARY KEY,      -- from 0
    settings TEXT NOT NULL,       -- JSON
    seen INTEGER NOT NULL         -- of one name's versions, that with the greatest is the current one
) STRICT;

CREATE TABLE seeds (              -- of each match that is not dealt from the run's seed
    match INTEGER PRIMARY KEY,
    seed TEXT NOT NULL,
    hash TEXT NOT NULL            -- as its bots were given it
) STRICT;

CREATE TABLE results (            -- at a host, each match that is closed
    place INTEGER PRIMARY KEY,    -- in the order of closing
    match INTEGER NOT NULL UNIQUE,
    result TEXT NOT NULL          -- JSON: each player's sums
) STRICT;

CREATE TABLE legs (
    match INTEGER, leg INTEGER,
    tables INTEGER NOT NULL,
    PRIMARY KEY (match, leg)
) STRICT, WITHOUT ROWID;

CREATE TABLE blocks (
    match INTEGER NOT NULL, leg INTEGER NOT NULL,
    first INTEGER NOT NULL,       -- the index in the leg of its first hand, from 0
    hands INTEGER NOT NULL,
    records BLOB NOT NULL,        -- zstd
    UNIQUE (match, leg, first)
) STRICT;

CREATE TABLE bulletins (              -- what happened between hands, in the order of rowid
    match INTEGER NOT NULL,
    bulletins TEXT NOT NULL           -- JSON: pairs of the next hand's number and a room event
) STRICT;
CREATE INDEX bulletins_by_match ON bulletins (match);

CREATE TABLE cues (               -- what reached the format from outside the hands
    match INTEGER NOT NULL, leg INTEGER NOT NULL,
    step INTEGER NOT NULL,        -- how many times the referee had asked its bots
    cue TEXT NOT NULL             -- JSON
) STRICT;
CREATE INDEX cues_by_leg ON cues (match, leg);

CREATE TABLE totals (
    match INTEGER, leg INTEGER, player INTEGER,
    hands INTEGER NOT NULL,
    chips INTEGER NOT NULL,
    PRIMARY KEY (match, leg, player)
) STRICT, WITHOUT ROWID;

CREATE TABLE faults (
    match INTEGER, leg INTEGER, player INTEGER, code TEXT,
    count INTEGER NOT NULL,
    hand INTEGER,                 -- of the first one that has a hand
    detail TEXT NOT NULL,
    PRIMARY KEY (match, leg, player, code)
) STRICT, WITHOUT ROWID;

CREATE TABLE ended (              -- the legs of which all is stored
    match INTEGER, leg INTEGER,
    PRIMARY KEY (match, leg)
) STRICT, WITHOUT ROWID;

CREATE TABLE times (
    match INTEGER, leg INTEGER, player INTEGER, nanoseconds INTEGER,
    decisions INTEGER NOT NULL,
    PRIMARY KEY (match, leg, player, nanoseconds)
) STRICT, WITHOUT ROWID;

CREATE TABLE forfeits (
    match INTEGER, leg INTEGER, player INTEGER,
    code TEXT NOT NULL,
    detail TEXT NOT NULL,
    hand INTEGER,
    exit TEXT, output TEXT,       -- NULL for a remote bot
    PRIMARY KEY (match, leg, player)
) STRICT, WITHOUT ROWID;
";
