//! The tables of a store. Their names are part of format 1: a `sitting` is an invocation, `bulletins` are room events,
//! `cues` are external inputs, and a match's `round` is its repetition.

use std::time::Duration;

/// A run's `PRAGMA application_id` spells "Felt".
pub(crate) const APPLICATION_ID: i32 = 0x4665_6c74;
/// A shard's spells "Fels", so that it never passes for a run.
pub(crate) const SHARD_ID: i32 = 0x4665_6c73;

/// How long a shard's reader and its writer wait for each other, on a disk that may be far away.
pub(crate) const SHARD_BUSY_TIMEOUT: Duration = Duration::from_secs(600);

/// The format's version is in `PRAGMA user_version`. A released version must open, whole, in every later one.
pub(crate) const VERSION: i32 = 1;

/// The tables that have a `match` column.
pub(crate) const TABLES_BY_MATCH: [&str; 10] =
    ["matches", "legs", "blocks", "bulletins", "cues", "totals", "faults", "forfeits", "times", "ended"];

pub(crate) const TABLES: &str = "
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

CREATE TABLE seeds (              -- at a host, each match's own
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
