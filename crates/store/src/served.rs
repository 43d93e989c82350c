//! What a host's store has beside an ordinary one's: bots and matches that are added while it runs.

use std::{
    collections::HashMap,
    fs,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use anyhow::Context;
use felt_arena_referee::{
    plan::MatchPlan,
    record::Damaged,
    settings::{BotSettings, Settings},
};
use rusqlite::params;

use crate::{
    RunReader, RunWriter, invocation,
    layout::{STORE, holds_a_run},
};

const EVENTS: &str = "events";

impl RunWriter {
    /// Puts other settings in force.
    pub fn amend_settings(&mut self, settings: &Settings) -> anyhow::Result<()> {
        invocation::add_row(&self.db, settings)
    }

    /// Stores the bot with this index, and makes it the current version of its name.
    pub fn enter_bot(&mut self, bot: usize, settings: &BotSettings) -> anyhow::Result<()> {
        let sql = "INSERT OR REPLACE INTO entrants SELECT ?, ?, coalesce(max(seen), 0) + 1 FROM entrants";
        self.db.execute(sql, params![bot, serde_json::to_string(settings)?])?;
        Ok(())
    }

    /// Adds a match, with the hash of its seed that its bots are given.
    pub fn open_match(&mut self, match_plan: &MatchPlan, seed_hash: &str) -> anyhow::Result<()> {
        let MatchPlan { number, bots, deals, legs, seed, .. } = match_plan;
        self.in_transaction(|Self { db, .. }| {
            let row = params![number, serde_json::to_string(bots)?, deals, legs];
            db.execute("INSERT INTO matches SELECT ?, max(sitting), ?, 1, ?, ?, '', 1, 0 FROM run", row)?;
            db.execute("INSERT INTO seeds VALUES (?, ?, ?)", params![number, seed, seed_hash])?;
            Ok(())
        })
    }

    /// Stores a match's result. From then on the match has no more deals than are stored.
    pub fn close_match(&mut self, number: u32, result: &str) -> anyhow::Result<()> {
        self.in_transaction(|Self { db, .. }| {
            let sql = "UPDATE matches SET deals = (SELECT coalesce(max(first + hands), 0) FROM blocks WHERE match = ?1) WHERE match = ?1";
            db.execute(sql, [number])?;
            db.execute("DELETE FROM saved_hands WHERE match = ?", [number])?;
            db.execute("INSERT INTO results VALUES (NULL, ?, ?)", params![number, result])?;
            Ok(())
        })
    }
}

impl RunReader {
    /// Returns every version of every bot. One that has been superseded goes by `name@version`, and a later
    /// record of the same version by `name@version#2`.
    pub(crate) fn entrants(&self) -> anyhow::Result<Vec<BotSettings>> {
        let rows = self.rows("SELECT settings, seen FROM entrants ORDER BY bot", [], |row| {
            <(String, u64)>::try_from(row)
        })?;
        let mut bots: Vec<BotSettings> = rows
            .iter()
            .map(|(json, _)| serde_json::from_str(json))
            .collect::<Result<_, _>>()
            .context(Damaged)?;
        let mut latest: HashMap<String, u64> = HashMap::new();
        for (bot, &(_, seen)) in bots.iter().zip(&rows) {
            latest.entry(bot.name.clone()).and_modify(|latest| *latest = seen.max(*latest)).or_insert(seen);
        }
        let mut records: HashMap<String, u32> = HashMap::new();
        for (bot, _) in bots.iter_mut().zip(&rows).filter(|(bot, (_, seen))| *seen < latest[&bot.name]) {
            let mut retired = format!("{}@{}", bot.name, bot.version());
            let nth = records.entry(retired.clone()).and_modify(|nth| *nth += 1).or_insert(1);
            if *nth > 1 {
                retired += &format!("#{nth}");
            }
            bot.retired_from = Some(std::mem::replace(&mut bot.name, retired));
        }
        Ok(bots)
    }

    /// Reads the bots that have entered since the run was opened, and none of its new matches.
    pub fn catch_up_on_bots(&mut self) -> anyhow::Result<()> {
        self.settings.bots = self.entrants()?;
        Ok(())
    }

    /// Returns the hash that a match's bots were given, if it has a seed of its own.
    pub fn promised_hash(&self, match_plan: &MatchPlan) -> anyhow::Result<Option<String>> {
        Ok(self.rows("SELECT hash FROM seeds WHERE match = ?", [match_plan.number], |row| row.get(0))?.pop())
    }

    /// Returns the names of a host's events, each of which is a run of its own.
    pub fn events(&self) -> Vec<String> {
        let entries = fs::read_dir(self.dir.join(EVENTS)).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries
            .filter(|entry| holds_a_run(&entry.path()))
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        names.sort();
        names
    }

    /// Writes one consistent copy of the store, and of its events' stores, into a new folder.
    pub fn back_up(&self, to: &Path) -> anyhow::Result<()> {
        make_private(to)?;
        self.db.execute("VACUUM INTO ?", [to.join(STORE).to_string_lossy()])?;
        self.events()
            .iter()
            .try_for_each(|name| Self::open(&event_dir(&self.dir, name))?.back_up(&event_dir(to, name)))
    }
}

/// Returns the folder of one of a host's events.
pub fn event_dir(host: &Path, name: &str) -> PathBuf {
    host.join(EVENTS).join(name)
}

/// Makes a folder that only its owner can read, since a host's folder holds seeds that are still in use.
pub fn make_private(dir: &Path) -> std::io::Result<()> {
    dir.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::DirBuilder::new().recursive(true).mode(0o700).create(dir)
}
