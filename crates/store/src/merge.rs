//! Makes one run's store of its shards' stores.

use std::{
    fs,
    path::{Path, PathBuf},
};

use felt_arena_referee::{plan::Plan, settings::Settings};
use rusqlite::Connection;

use crate::{
    RunFolder, invocation,
    layout::store_in,
    read_only::immutable_uri,
    schema::{self, MatchTable},
};

/// Merges whole shards, which are in order. The folder holds no run until all are in and `before_rename` has succeeded.
pub fn merge_shards(
    folder: &RunFolder,
    settings: &Settings,
    shards: &[PathBuf],
    before_rename: impl FnOnce() -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let path = store_in(&folder.dir);
    let part = folder.dir.join("merging.part");
    fs::remove_file(&path)?;
    fs::File::create(&part)?;
    let joined = fill(&part, settings, shards).and_then(|()| {
        before_rename()?;
        fs::File::options().write(true).open(&part)?.sync_all()?;
        Ok(fs::rename(&part, path)?)
    });
    joined.inspect_err(|_| drop(fs::remove_file(&part)))
}

fn fill(path: &Path, settings: &Settings, shards: &[PathBuf]) -> anyhow::Result<()> {
    let mut db = Connection::open(std::path::absolute(path)?)?;
    // Half a merge is thrown away, so it needs no journal.
    db.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")?;
    invocation::begin(&mut db, settings, &Plan::new(settings, &[]))?;
    for dir in shards {
        db.execute("ATTACH ? AS shard", [immutable_uri(&store_in(dir))?])?;
        let version = db.query_row("PRAGMA shard.user_version", [], |row| row.get(0))?;
        let played = schema::tables_by_match(version).filter(|table| table.name != "matches");
        for MatchTable { name, on_conflict } in played {
            let sql = format!("INSERT INTO main.{name} SELECT * FROM shard.{name} WHERE true {on_conflict}");
            db.execute(&sql, [])?;
        }
        if version >= 2 {
            db.execute("INSERT OR REPLACE INTO main.sources SELECT * FROM shard.sources", [])?;
            db.execute("INSERT OR IGNORE INTO main.strategies SELECT * FROM shard.strategies", [])?;
        }
        db.execute_batch(
            "UPDATE main.run SET started = min(started, (SELECT min(started) FROM shard.run)); DETACH shard",
        )?;
    }
    db.execute("UPDATE run SET finished = ?", [invocation::now_as_text()])?;
    db.close().map_err(|(_, error)| error.into())
}
