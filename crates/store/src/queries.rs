//! What a store knows beyond the hands: how far its run has come, and what it held before it grew.

use std::{path::PathBuf, time::SystemTime};

use anyhow::Context;
use felt_arena_referee::{
    plan::{MatchPlan, StoredMatch},
    record::Damaged,
    settings::RunKind,
};

use crate::{RunReader, logs_of};

/// What one version of a bot won in a ladder that has grown.
pub struct VersionTotals {
    pub fingerprint: String,
    pub hands: u64,
    pub chips: i64,
}

impl RunReader {
    /// Returns a number that changes whenever another connection has committed something.
    pub fn revision(&self) -> anyhow::Result<i64> {
        self.value("PRAGMA data_version", [])
    }

    /// Returns when the run's first invocation began.
    pub fn started(&self) -> anyhow::Result<SystemTime> {
        let text: String = self.value("SELECT started FROM run ORDER BY sitting", [])?;
        humantime::parse_rfc3339_weak(&text).context(Damaged)
    }

    pub fn hands_stored(&self, match_plan: &MatchPlan) -> anyhow::Result<u64> {
        self.value("SELECT coalesce(sum(hands), 0) FROM blocks WHERE match = ?", [match_plan.number])
    }

    pub fn hands_in_all(&self) -> anyhow::Result<u64> {
        self.value("SELECT coalesce(sum(hands), 0) FROM blocks", [])
    }

    /// Returns whether every leg of a match is marked as whole. Of an event's repetitions, only the first ever is.
    pub fn has_ended(&self, match_plan: &MatchPlan) -> anyhow::Result<bool> {
        self.value("SELECT count(*) = ? FROM ended WHERE match = ?", [match_plan.legs, match_plan.number])
    }

    /// Returns every match, those set aside too, for the plan of a run that goes on.
    pub fn stored_matches(&self) -> anyhow::Result<Vec<StoredMatch>> {
        let sql = "SELECT match, lineup, round, shared, first_deal, deals, seed,
                legs = (SELECT count(*) FROM ended WHERE ended.match = matches.match)
            FROM matches LEFT JOIN seeds USING (match) WHERE first_deal > 0";
        self.rows(sql, [], |row| {
            let (id, lineup, repetition, is_shared, first_deal, deals, seed, is_whole) = row.try_into()?;
            Ok(StoredMatch { id, lineup, repetition, is_shared, first_deal, deals, seed, is_whole })
        })
    }

    /// Returns the versions of the bot with this name, the oldest first. Matches that were set aside count too.
    pub fn totals_by_version(&self, name: &str) -> anyhow::Result<Vec<VersionTotals>> {
        let sql = "SELECT lineup ->> (2 * player + 1), sum(hands), sum(chips) FROM matches JOIN totals USING (match)
            WHERE instr(lineup, json_quote(?1)) AND lineup ->> (2 * player) = ?1 GROUP BY 1 ORDER BY max(sitting)";
        self.rows(sql, [name], |row| {
            let (fingerprint, hands, chips) = row.try_into()?;
            Ok(VersionTotals { fingerprint, hands, chips })
        })
    }

    /// Returns the folders with the bots' output.
    pub fn logs(&self) -> impl Iterator<Item = PathBuf> {
        let first = match self.settings.kind {
            // Its matches may have had other numbers in earlier invocations.
            RunKind::Growing => self.invocation,
            RunKind::Single | RunKind::Served(_) => 1,
        };
        (first..=self.invocation).map(|invocation| logs_of(&self.dir, invocation))
    }
}
