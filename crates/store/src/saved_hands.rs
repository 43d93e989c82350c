//! The table of saved hands, whose answers a run that is stopped need not ask for again.

use std::ops::Range;

use felt_arena_referee::{
    plan::LegId,
    record::{Block, SavedHand},
};
use rusqlite::params;

use crate::{RunReader, RunWriter};

impl RunWriter {
    /// Saves hands that are in no block yet. A hand that has not moved on since it was last saved is not written.
    pub fn save_hands(&mut self, hands: &[SavedHand]) -> anyhow::Result<()> {
        let sql = "INSERT INTO saved_hands VALUES (?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET decisions = excluded.decisions, record = excluded.record
            WHERE record != excluded.record";
        self.in_transaction(|Self { db, .. }| {
            for SavedHand { leg, index, decisions, record } in hands {
                db.prepare_cached(sql)?.execute(params![
                    leg.match_number,
                    leg.leg,
                    index,
                    decisions,
                    record
                ])?;
            }
            Ok(())
        })
    }

    /// Removes the saved hands that a block has in full.
    pub(crate) fn remove_saved_hands(&self, block: &Block) -> anyhow::Result<()> {
        let sql = "DELETE FROM saved_hands WHERE match = ? AND leg = ? AND hand_index < ?";
        let end = block.first + block.hands;
        self.db.prepare_cached(sql)?.execute(params![block.leg.match_number, block.leg.leg, end])?;
        Ok(())
    }
}

impl RunReader {
    /// Returns the saved hands of one leg of the matches with these numbers.
    pub(crate) fn saved_hands(&self, matches: Range<u32>, leg: u32) -> anyhow::Result<Vec<SavedHand>> {
        let sql = "SELECT match, hand_index, decisions, record FROM saved_hands
            WHERE match >= ? AND match < ? AND leg = ?";
        self.rows(sql, [matches.start, matches.end, leg], |row| {
            let (match_number, index, decisions, record) = row.try_into()?;
            Ok(SavedHand { leg: LegId { match_number, leg }, index, decisions, record })
        })
    }
}
