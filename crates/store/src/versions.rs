//! The versions of the bots that have played in a run, and the files that each was made of.

use std::time::{Duration, SystemTime};

use anyhow::Context;
use felt_arena_referee::{
    record::Damaged,
    settings::{BotSettings, Sources},
};
use rusqlite::params;

use crate::{RunReader, RunWriter};

/// A `StoredVersion` is one version of a bot that a run has had.
pub struct StoredVersion {
    pub name: String,
    pub fingerprint: String,
    /// The first invocation with this version began by this time, and at most a second before it.
    pub entered_by: SystemTime,
    /// A bot of format 1 has none, nor has one whose files are not watched.
    pub sources: Option<Sources>,
}

impl RunWriter {
    /// Records the files of a bot's version, in place of an earlier record of them.
    pub fn set_sources(&mut self, bot: &BotSettings, sources: &Sources) -> anyhow::Result<()> {
        let row = params![bot.name, bot.fingerprint, serde_json::to_string(sources)?];
        self.db.prepare_cached("INSERT OR REPLACE INTO sources VALUES (?, ?, ?)")?.execute(row)?;
        Ok(())
    }

    /// Keeps the strategy file of a solver's version, so that its matches can be scored wherever the run goes.
    pub fn keep_strategy(&mut self, bot: &BotSettings, file: &[u8]) -> anyhow::Result<()> {
        let row = params![bot.name, bot.fingerprint, file];
        self.db.execute("INSERT OR IGNORE INTO strategies VALUES (?, ?, ?)", row)?;
        Ok(())
    }
}

impl RunReader {
    /// Returns every version of every bot, in the order in which they were last entered.
    pub fn stored_versions(&self) -> anyhow::Result<Vec<StoredVersion>> {
        let sql = "WITH entered (bot, started, turn) AS (
                SELECT value, started, sitting FROM run, json_each(settings, '$.bots')
                UNION ALL SELECT settings, (SELECT min(started) FROM run), (1 << 32) + seen FROM entrants)
            SELECT bot ->> 'name', bot ->> 'fingerprint', min(started), files
            FROM entered LEFT JOIN sources ON name = bot ->> 'name' AND fingerprint = bot ->> 'fingerprint'
            GROUP BY 1, 2 ORDER BY max(turn)";
        let rows =
            self.rows(sql, [], |row| <(_, _, String, Option<String>)>::try_from(row)).context(Damaged)?;
        let version = |(name, fingerprint, started, files): (_, _, String, Option<String>)| {
            // The stored time is cut to a whole second.
            let entered_by =
                humantime::parse_rfc3339_weak(&started).context(Damaged)? + Duration::from_secs(1);
            let sources = files.as_deref().map(serde_json::from_str).transpose().context(Damaged)?;
            Ok(StoredVersion { name, fingerprint, entered_by, sources })
        };
        rows.into_iter().map(version).collect()
    }

    /// Returns the files that were watched for a bot, if any were.
    pub fn sources(&self, bot: &BotSettings) -> anyhow::Result<Option<Sources>> {
        let sql = "SELECT files FROM sources WHERE name = ? AND fingerprint = ?";
        let files = self.rows(sql, [bot.entrant(), &bot.fingerprint], |row| row.get::<_, String>(0))?.pop();
        files.as_deref().map(serde_json::from_str).transpose().context(Damaged)
    }

    /// Returns the version of `arena` that last played into the run.
    pub fn arena_version(&self) -> anyhow::Result<String> {
        self.value("SELECT arena_version FROM run ORDER BY sitting DESC", [])
    }
}
