//! The table of restarts.

use std::ops::Range;

use anyhow::{Context, ensure};
use felt_arena_referee::{
    plan::LegId,
    record::{Damaged, ForfeitRecord, RestartRecord},
};
use rusqlite::params;

use crate::{RunReader, RunWriter};

impl RunWriter {
    pub(crate) fn add_restart(&self, restart: &RestartRecord) -> anyhow::Result<()> {
        let RestartRecord { crash, step, given_up } = restart;
        let ForfeitRecord { leg, player, code, detail, hand, exit, output } = crash;
        let given_up = serde_json::to_string(given_up)?;
        let row =
            params![leg.match_number, leg.leg, player, step, code, detail, hand, exit, output, given_up];
        self.db.execute("INSERT INTO restarts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        Ok(())
    }
}

impl RunReader {
    /// Returns the restarts in the matches with these numbers, which have this many players, by leg and then in the
    /// order of play.
    pub(crate) fn restarts_in(
        &self,
        matches: Range<u32>,
        players: usize,
    ) -> anyhow::Result<Vec<RestartRecord>> {
        let sql = "SELECT match, leg, player, step, code, detail, hand, exit, output, given_up FROM restarts
            WHERE match >= ? AND match < ? ORDER BY leg, rowid";
        let rows = self.rows(sql, [matches.start, matches.end], |row| {
            let (match_number, leg, player, step, code, detail, hand, exit, output, given_up) =
                row.try_into()?;
            let crash =
                ForfeitRecord { leg: LegId { match_number, leg }, player, code, detail, hand, exit, output };
            Ok((crash, step, given_up))
        });
        let read = |(crash, step, given_up): (ForfeitRecord, u64, String)| {
            ensure!(crash.player < players, Damaged);
            Ok(RestartRecord { crash, step, given_up: serde_json::from_str(&given_up).context(Damaged)? })
        };
        rows?.into_iter().map(read).collect()
    }
}
