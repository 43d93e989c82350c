//! What the web pages ask of a run: how far it has come, and what it had before it grew.

use std::path::PathBuf;

use rusqlite::{OptionalExtension, params};

use super::{Run, folder::logs_of};
use crate::plan::Match;

impl Run {
    /// It changes whenever another connection has committed something.
    pub fn revision(&self) -> anyhow::Result<i64> {
        Ok(self.db.pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// The deals that every leg has stored.
    pub fn deals_stored(&self, of: &Match) -> anyhow::Result<u64> {
        let mut last = self.db.prepare_cached(
            "SELECT first + hands FROM blocks WHERE match = ? AND leg = ? ORDER BY first DESC",
        )?;
        let mut least = u64::MAX;
        for leg in 1..=of.legs {
            least =
                least.min(last.query_row(params![of.number, leg], |row| row.get(0)).optional()?.unwrap_or(0));
        }
        Ok(least)
    }

    /// Whether every leg is marked as whole. Of an event's repetitions, only the first ever is.
    pub fn has_ended(&self, of: &Match) -> anyhow::Result<bool> {
        let mut ended = self.db.prepare_cached("SELECT count(*) FROM ended WHERE match = ?")?;
        Ok(ended.query_row([of.number], |row| row.get::<_, u32>(0))? == of.legs)
    }
}

/// What one version of a bot won in a ladder that has grown.
pub struct VersionTotals {
    pub fingerprint: String,
    pub hands: u64,
    pub chips: i64,
}

impl Run {
    /// Those of the bot with this name, the oldest first, with the matches that were set aside.
    pub fn versions(&self, name: &str) -> anyhow::Result<Vec<VersionTotals>> {
        let sql = "SELECT lineup ->> (2 * player + 1), sum(hands), sum(chips) FROM matches JOIN totals USING (match)
                   WHERE instr(lineup, json_quote(?1)) AND lineup ->> (2 * player) = ?1
                   GROUP BY 1 ORDER BY max(sitting)";
        self.rows(sql, [name], |row| {
            let (fingerprint, hands, chips) = row.try_into()?;
            Ok(VersionTotals { fingerprint, hands, chips })
        })
    }

    /// The folders of the bots' output. A ladder that grows may have had other numbers in earlier sittings.
    pub fn logs(&self) -> impl Iterator<Item = PathBuf> {
        let first = if self.settings.may_grow { self.sitting } else { 1 };
        (first..=self.sitting).map(|sitting| logs_of(&self.dir, sitting))
    }
}
