//! What is stored of one referee's play, read in the order in which it is dealt again.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, ensure};
use rusqlite::params;

use super::{Cue, HandRecord, RawHand, Run, WINDOW, bytes::Damaged};
use crate::plan::{LegId, Match};

/// A run that many referees read.
#[derive(Clone)]
pub struct Shelf(Arc<Mutex<Run>>);

impl Shelf {
    pub fn new(run: Run) -> Self {
        Self(Arc::new(Mutex::new(run)))
    }

    pub fn run(&self) -> MutexGuard<'_, Run> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Of the leg `home` in `matches` matches from its own on, all of which are like `of`.
    pub fn tape(&self, of: &Match, home: LegId, matches: u32) -> anyhow::Result<Tape> {
        let run = self.run();
        let (first, last, leg) = (home.match_number, home.match_number + matches - 1, home.leg);
        let mut reels: BTreeMap<LegId, Reel> = BTreeMap::new();
        let sql = "SELECT match, sum(hands) FROM blocks WHERE match BETWEEN ? AND ? AND leg = ? GROUP BY 1";
        for (match_number, hands) in run.rows(sql, [first, last, leg], |row| row.try_into())? {
            reels.entry(LegId { match_number, leg }).or_default().hands = hands;
        }
        let sql = "SELECT match, sum(json_array_length(bulletins)) FROM bulletins WHERE match BETWEEN ? AND ? GROUP BY 1";
        for (match_number, bulletins) in run.rows(sql, [first, last], |row| row.try_into())? {
            reels.entry(LegId { match_number, leg }).or_default().bulletins = bulletins;
        }

        let sql = "SELECT step, cue FROM cues WHERE match = ? AND leg = ? ORDER BY step, rowid";
        let cues = run.rows(sql, [first, leg], |row| <(u64, String)>::try_from(row))?;
        let cues =
            cues.into_iter().map(|(step, cue)| Ok((step, serde_json::from_str(&cue).context(Damaged)?)));
        let cues: VecDeque<(u64, Cue)> = cues.collect::<anyhow::Result<_>>()?;
        ensure!(
            cues.iter().filter_map(|(_, cue)| cue.player()).all(|player| (player as usize) < of.bots.len()),
            Damaged
        );

        let sql = "SELECT (SELECT min(tables) FROM legs WHERE match BETWEEN ?1 AND ?2 AND leg = ?3),
                          EXISTS (SELECT * FROM ended WHERE match = ?1 AND leg = ?3)";
        let (tables, is_whole) = run.rows(sql, params![first, last, leg], |row| row.try_into())?[0];
        let left = reels.values().map(|reel| reel.hands + reel.bulletins).sum();
        Ok(Tape { shelf: self.clone(), players: of.bots.len(), reels, left, cues, tables, is_whole })
    }
}

pub struct Tape {
    shelf: Shelf,
    players: usize,
    reels: BTreeMap<LegId, Reel>,
    /// The hands and bulletins that have not come again yet.
    left: u64,
    /// Each with the step of play in which it came.
    pub cues: VecDeque<(u64, Cue)>,
    /// At how many tables it was played, if any of it was.
    pub tables: Option<u32>,
    /// Whether it was played to its end.
    pub is_whole: bool,
}

#[derive(Default)]
struct Reel {
    hands: u64,
    /// Those that have not come again yet.
    bulletins: u64,
    /// The window that is being read, and how many of its bytes have been.
    records: Vec<u8>,
    read: usize,
}

impl Tape {
    /// How many hands each leg has.
    pub fn hands(&self) -> impl Iterator<Item = (LegId, u64)> {
        self.reels.iter().map(|(&leg, reel)| (leg, reel.hands))
    }

    /// Whether every hand and bulletin has come again.
    pub fn is_spent(&self) -> bool {
        self.left == 0
    }

    /// Passes over all the hands, where nobody needs them again.
    pub fn wind_on(&mut self) {
        self.left = 0;
    }

    /// The leg's next hand, which has this index, if it is stored.
    pub fn hand(&mut self, leg: LegId, index: u64) -> anyhow::Result<Option<HandRecord>> {
        let Some(reel) = self.reels.get_mut(&leg).filter(|reel| index < reel.hands) else { return Ok(None) };
        if index.is_multiple_of(WINDOW) {
            (reel.records, reel.read) = (self.shelf.run().records(leg, index)?, 0);
        }
        let mut rest = &reel.records[reel.read..];
        let record = RawHand::next_in(&mut rest)?.read(self.players)?;
        reel.read = reel.records.len() - rest.len();
        if index + 1 == reel.hands {
            reel.records = Vec::new();
        }
        self.left -= 1;
        Ok(Some(record))
    }

    /// Whether the leg's next bulletin is stored.
    pub fn has_bulletin(&mut self, leg: LegId) -> bool {
        let Some(reel) = self.reels.get_mut(&leg).filter(|reel| reel.bulletins > 0) else { return false };
        (reel.bulletins, self.left) = (reel.bulletins - 1, self.left - 1);
        true
    }
}
