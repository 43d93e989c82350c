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
    schema,
    writer::{ADD_FAULTS, ADD_TOTALS},
};

/// Returns what becomes of two rows with one key, which two shards of one leg have. Of two forfeits the first counts.
fn on_conflict(table: &str) -> &'static str {
    match table {
        "legs" => "ON CONFLICT DO UPDATE SET tables = min(tables, excluded.tables)",
        "totals" => ADD_TOTALS,
        "times" => "ON CONFLICT DO UPDATE SET decisions = decisions + excluded.decisions",
        "faults" => ADD_FAULTS,
        "forfeits" | "ended" => "ON CONFLICT DO NOTHING",
        _ => "",
    }
}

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
        // SQLite neither locks nor writes a file that it is told never changes.
        let path = store_in(dir).canonicalize()?;
        let path: String =
            path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
        db.execute("ATTACH ? AS shard", [format!("file:{path}?mode=ro&immutable=1")])?;
        for table in schema::TABLES_BY_MATCH.iter().filter(|&&table| table != "matches") {
            let conflict = on_conflict(table);
            db.execute(
                &format!("INSERT INTO main.{table} SELECT * FROM shard.{table} WHERE true {conflict}"),
                [],
            )?;
        }
        db.execute_batch(
            "UPDATE main.run SET started = min(started, (SELECT min(started) FROM shard.run)); DETACH shard",
        )?;
    }
    db.execute("UPDATE run SET finished = ?", [invocation::now_as_text()])?;
    db.close().map_err(|(_, error)| error.into())
}
