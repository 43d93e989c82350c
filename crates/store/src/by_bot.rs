//! Queries over a whole run whose rows are each about one player of one match, and are wanted by bot.

use std::collections::BTreeMap;

use anyhow::Context;
use felt_arena_referee::record::Damaged;
use rusqlite::Row;

use crate::RunReader;

impl RunReader {
    /// Returns what `read` makes of each row, with the index of its bot. The query's first columns are the match and
    /// the player. Matches that are set aside, or that began since the reader caught up, are left out.
    pub(crate) fn rows_by_bot<T>(
        &self,
        sql: &str,
        read: impl Fn(&Row) -> rusqlite::Result<T>,
    ) -> anyhow::Result<Vec<(usize, T)>> {
        let bot_of = |match_number: i64, player: usize| {
            let index = usize::try_from(match_number).ok()?.checked_sub(1)?;
            self.matches.get(index)?.bots.get(player).copied()
        };
        let rows = self.rows(sql, [], |row| {
            bot_of(row.get(0)?, row.get(1)?).map(|bot| Ok((bot, read(row)?))).transpose()
        });
        Ok(rows.context(Damaged)?.into_iter().flatten().collect())
    }

    /// Returns how many of each bot's answers its adapter repaired. A bot with none is left out.
    pub fn repairs_by_bot(&self) -> anyhow::Result<BTreeMap<usize, u64>> {
        self.sums_by_bot("SELECT match, player, count FROM faults WHERE code = 'repaired'")
    }

    /// Returns how many decisions of each bot were timed. Those of a job are stored when it ends.
    pub fn timed_decisions_by_bot(&self) -> anyhow::Result<BTreeMap<usize, u64>> {
        self.sums_by_bot("SELECT match, player, sum(decisions) FROM times GROUP BY match, player")
    }

    fn sums_by_bot(&self, sql: &str) -> anyhow::Result<BTreeMap<usize, u64>> {
        let mut sums: BTreeMap<usize, u64> = BTreeMap::new();
        for (bot, count) in self.rows_by_bot(sql, |row| row.get(2))? {
            let sum = sums.entry(bot).or_default();
            *sum = sum.saturating_add(count);
        }
        Ok(sums)
    }
}
