//! Writes a run's records into its store.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::anyhow;
use felt_arena_referee::{
    plan::{LegId, MatchPlan, Plan},
    record::{Block, DecisionTimes, FaultCount, ForfeitRecord},
    settings::Settings,
};
use felt_arena_text::printable_path;
use rusqlite::{Connection, ErrorCode, params};
use zstd::bulk::Compressor;

use crate::{invocation, layout::store_in, schema};

/// This clause counts later faults in with the earlier ones of their kind.
pub(crate) const ADD_FAULTS: &str = "
    ON CONFLICT DO UPDATE SET count = count + excluded.count, hand = coalesce(hand, excluded.hand),
        detail = iif(hand IS NULL AND excluded.hand IS NOT NULL, excluded.detail, detail)";
/// This clause adds later totals to the earlier ones.
pub(crate) const ADD_TOTALS: &str =
    "ON CONFLICT DO UPDATE SET hands = hands + excluded.hands, chips = chips + excluded.chips";

/// The one connection that writes a run. Each call blocks, and is stored whole or not at all.
pub struct RunWriter {
    pub(crate) db: Connection,
    path: PathBuf,
    compressor: Compressor<'static>,
}

impl RunWriter {
    /// Begins an invocation, and stores its plan. `dir` is that of a claimed [`RunFolder`](crate::RunFolder).
    pub fn open(dir: &Path, settings: &Settings, plan: &Plan) -> anyhow::Result<Self> {
        let path = store_in(dir);
        let db = connect(&path, settings, plan).map_err(|error| unwritable(&path, error))?;
        let mut compressor = Compressor::new(1)?;
        compressor.include_checksum(true)?;
        Ok(Self { db, path, compressor })
    }

    /// Stores blocks that were played at this many tables. Their matches have the players and legs of `match_plan`.
    pub fn add_blocks(
        &mut self,
        match_plan: &MatchPlan,
        tables: u32,
        blocks: Vec<Block>,
    ) -> anyhow::Result<()> {
        self.in_transaction(|writer| {
            blocks.iter().try_for_each(|block| writer.add_block(match_plan, tables, block))
        })
    }

    pub fn add_forfeit(&mut self, forfeit: &ForfeitRecord) -> anyhow::Result<()> {
        let ForfeitRecord { leg, player, code, detail, hand, exit, output } = forfeit;
        let row = params![leg.match_number, leg.leg, player, code, detail, hand, exit, output];
        self.db.execute("INSERT OR IGNORE INTO forfeits VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        Ok(())
    }

    /// Marks the job that begins with this leg as whole, and stores each player's decision times.
    pub fn end_job(&mut self, first_leg: LegId, times: &[(u32, DecisionTimes)]) -> anyhow::Result<()> {
        let LegId { match_number, leg } = first_leg;
        self.in_transaction(|Self { db, .. }| {
            db.prepare_cached("INSERT INTO ended VALUES (?, ?)")?.execute([match_number, leg])?;
            let mut add = db.prepare_cached("INSERT INTO times VALUES (?, ?, ?, ?, ?)")?;
            for (player, times) in times {
                for (nanoseconds, decisions) in &times.0 {
                    add.execute(params![match_number, leg, player, nanoseconds, decisions])?;
                }
            }
            Ok(())
        })
    }

    /// Marks the run as whole.
    pub fn finish(&mut self) -> anyhow::Result<()> {
        let sql = "UPDATE run SET finished = ? WHERE sitting = (SELECT max(sitting) FROM run)";
        self.db.execute(sql, [invocation::now_as_text()])?;
        Ok(())
    }

    /// Leaves the store as one plain file, which opens on read-only and network disks too. While a reader is
    /// attached the write-ahead log stays, but empty.
    pub fn close(self) -> anyhow::Result<()> {
        self.db.execute("DELETE FROM writer", []).map_err(|error| unwritable(&self.path, error.into()))?;
        self.db.busy_timeout(Duration::ZERO)?;
        let _ = self.db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA journal_mode = DELETE");
        Ok(())
    }

    /// Runs `write` in a transaction, which is that of the caller if there is one already.
    pub(crate) fn in_transaction(
        &mut self,
        write: impl FnOnce(&mut Self) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        if !self.db.is_autocommit() {
            return write(self);
        }
        let begun = self.db.execute_batch("BEGIN").map_err(anyhow::Error::from);
        begun.and_then(|()| write(self)).and_then(|()| Ok(self.db.execute_batch("COMMIT")?)).map_err(
            |error| {
                // SQLite has rolled back by itself after some errors, and then refuses to do so again.
                let _ = self.db.execute_batch("ROLLBACK");
                unwritable(&self.path, error)
            },
        )
    }

    fn add_block(&mut self, match_plan: &MatchPlan, tables: u32, block: &Block) -> anyhow::Result<()> {
        let LegId { match_number, leg } = block.leg;
        let db = &self.db;
        db.prepare_cached("INSERT OR IGNORE INTO legs VALUES (?, ?, ?)")?.execute([
            match_number,
            leg,
            tables,
        ])?;
        if !block.room_events.is_empty() {
            let row = params![match_number, serde_json::to_string(&block.room_events)?];
            db.prepare_cached("INSERT INTO bulletins VALUES (?, ?)")?.execute(row)?;
        }
        for (step, input) in &block.inputs {
            let row = params![match_number, leg, step, serde_json::to_string(input)?];
            db.prepare_cached("INSERT INTO cues VALUES (?, ?, ?, ?)")?.execute(row)?;
        }
        for restart in &block.restarts {
            self.add_restart(restart)?;
        }
        if block.hands > 0 {
            self.remove_saved_hands(block)?;
            let row = params![
                match_number,
                leg,
                block.first,
                block.hands,
                self.compressor.compress(&block.records)?
            ];
            db.prepare_cached("INSERT INTO blocks VALUES (?, ?, ?, ?, ?)")?.execute(row)?;
        }

        let (totals, faults) = block.summary(match_plan)?;
        let mut add =
            db.prepare_cached(&format!("INSERT INTO totals VALUES (?, ?, ?, ?, ?) {ADD_TOTALS}"))?;
        for (player, totals) in totals.into_iter().enumerate().filter(|(_, totals)| totals.hands > 0) {
            add.execute(params![match_number, leg, player, totals.hands, totals.chips])?;
        }
        let mut add =
            db.prepare_cached(&format!("INSERT INTO faults VALUES (?, ?, ?, ?, ?, ?, ?) {ADD_FAULTS}"))?;
        for FaultCount { player, code, count, hand, detail, .. } in faults {
            add.execute(params![match_number, leg, player, code, count, hand, detail])?;
        }
        Ok(())
    }
}

fn connect(path: &Path, settings: &Settings, plan: &Plan) -> anyhow::Result<Connection> {
    let mut db = Connection::open(path)?;
    if plan.shard.is_some() {
        // A write-ahead log needs shared memory, which a cluster's network disks do not give.
        db.busy_timeout(schema::SHARD_BUSY_TIMEOUT)?;
    } else {
        // With a write-ahead log, readers never hold up play, and a kill loses no commit.
        db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -256")?;
    }
    invocation::begin(&mut db, settings, plan)?;
    if plan.shard.is_none() {
        // The checkpoint puts this row in the store's own file, so that a copy without the log shows what it lacks.
        db.execute(
            "INSERT OR REPLACE INTO writer (rowid, opened) VALUES (1, ?)",
            [invocation::now_as_text()],
        )?;
        db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?;
    }
    Ok(db)
}

fn unwritable(path: &Path, error: anyhow::Error) -> anyhow::Error {
    let remedy = match error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            "; what was stored is intact, so make room on the disk"
        }
        _ => "",
    };
    anyhow!("cannot write {} ({error}){remedy}", printable_path(path))
}
