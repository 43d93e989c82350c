//! One reader for all the referees of a run, each of which replays what is stored of its job.

use std::sync::Arc;

use anyhow::{Context, ensure};
use felt_arena_referee::{
    formats::Job,
    plan::LegId,
    record::{Damaged, ExternalInput, HandSource, StoredPlay},
};
use parking_lot::{Mutex, MutexGuard};

use crate::RunReader;

/// A [`RunReader`] that many threads use in turn.
#[derive(Clone)]
pub struct SharedReader(Arc<Mutex<RunReader>>);

impl SharedReader {
    pub fn new(run: RunReader) -> Self {
        Self(Arc::new(Mutex::new(run)))
    }

    pub fn lock(&self) -> MutexGuard<'_, RunReader> {
        self.0.lock()
    }

    /// Calls `read`, for all of which the store stands as it did at one moment, even if the run is being played.
    pub fn at_one_moment<T>(&self, read: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
        self.lock().db.execute_batch("BEGIN")?;
        let outcome = read();
        let ended = self.lock().db.execute_batch("COMMIT");
        outcome.and_then(|value| Ok(ended.map(|()| value)?))
    }

    /// Returns what is stored of a job. The hands themselves are read as the referee comes to them.
    pub fn stored_play(&self, job: &Job) -> anyhow::Result<StoredPlay> {
        let reader = self.clone();
        let mut stored = StoredPlay::new(move |leg, first| reader.lock().records(leg, first));
        let run = self.lock();
        let LegId { match_number: first, leg } = job.first_leg;
        let last = job.match_numbers().end - 1;

        let sql = "SELECT match, sum(hands) FROM blocks WHERE match BETWEEN ? AND ? AND leg = ? GROUP BY 1";
        for (match_number, hands) in run.rows(sql, [first, last, leg], |row| row.try_into())? {
            stored.add_stored(LegId { match_number, leg }, hands, 0);
        }
        let sql = "SELECT match, sum(json_array_length(bulletins)) FROM bulletins WHERE match BETWEEN ? AND ? GROUP BY 1";
        for (match_number, room_events) in run.rows(sql, [first, last], |row| row.try_into())? {
            stored.add_stored(LegId { match_number, leg }, 0, room_events);
        }
        let sql = "SELECT step, cue FROM cues WHERE match = ? AND leg = ? ORDER BY step, rowid";
        for (step, json) in run.rows(sql, [first, leg], |row| <(u64, String)>::try_from(row))? {
            let input: ExternalInput = serde_json::from_str(&json).context(Damaged)?;
            ensure!(
                input.player().is_none_or(|player| (player as usize) < job.match_plan.bots.len()),
                Damaged
            );
            stored.inputs.push_back((step, input));
        }
        let mut restarts = run.restarts_in(job.match_numbers(), job.match_plan.bots.len())?;
        restarts.retain(|restart| restart.crash.leg.leg == leg);
        restarts.sort_by_key(|restart| restart.step);
        stored.restarts = restarts.into();
        for hand in run.saved_hands(job.match_numbers(), leg)? {
            stored.add_saved_hand(hand);
        }
        let sql = "SELECT (SELECT min(tables) FROM legs WHERE match BETWEEN ?1 AND ?2 AND leg = ?3),
                EXISTS (SELECT * FROM ended WHERE match = ?1 AND leg = ?3)";
        (stored.tables, stored.is_whole) = run.db.query_row(sql, [first, last, leg], |row| row.try_into())?;
        Ok(stored)
    }
}
