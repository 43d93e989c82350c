//! What a host's store has beside an ordinary one's: bots and matches that are added while it runs.

use std::{
    collections::HashMap,
    fs,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use anyhow::Context;
use rusqlite::{Connection, params};

use super::{Run, Store, StoreGone, bytes::Damaged, sitting, writer::Write};
use crate::{
    config::{BotSettings, Settings},
    layout::{STORE, holds_a_run},
    plan::Match,
};

const EVENTS: &str = "events";

impl Store {
    async fn change(
        &self,
        change: impl FnOnce(&Connection) -> anyhow::Result<usize> + Send + 'static,
    ) -> Result<(), StoreGone> {
        self.write(|| Write::Change(Box::new(change))).await
    }

    /// Puts other settings in force.
    pub async fn amend(&self, settings: Settings) -> Result<(), StoreGone> {
        self.change(move |db| sitting::record(db, &settings)).await
    }

    /// Makes this the current version of its name.
    pub async fn enter(&self, bot: usize, settings: BotSettings) -> Result<(), StoreGone> {
        let sql = "INSERT OR REPLACE INTO entrants SELECT ?, ?, coalesce(max(seen), 0) + 1 FROM entrants";
        self.change(move |db| Ok(db.execute(sql, params![bot, serde_json::to_string(&settings)?])?)).await
    }

    pub async fn open_match(&self, of: Match, hash: String) -> Result<(), StoreGone> {
        self.change(move |db| {
            let row = params![of.number, serde_json::to_string(&of.bots)?, of.deals, of.legs];
            db.execute("INSERT INTO matches SELECT ?, max(sitting), ?, 1, ?, ?, '', 1, 0 FROM run", row)?;
            Ok(db.execute("INSERT INTO seeds VALUES (?, ?, ?)", params![of.number, of.seed, hash])?)
        })
        .await
    }

    /// The match has no more deals than are stored.
    pub async fn close_match(&self, number: u32, result: String) -> Result<(), StoreGone> {
        self.change(move |db| {
            let sql = "UPDATE matches SET deals = (SELECT coalesce(max(first + hands), 0) FROM blocks WHERE match = ?1) WHERE match = ?1";
            db.execute(sql, [number])?;
            Ok(db.execute("INSERT INTO results VALUES (NULL, ?, ?)", params![number, result])?)
        })
        .await
    }
}

impl Run {
    /// Each superseded version goes by `name@version`.
    pub(super) fn entrants(&self) -> anyhow::Result<Vec<BotSettings>> {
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
        for (bot, _) in bots.iter_mut().zip(&rows).filter(|(bot, (_, seen))| *seen < latest[&bot.name]) {
            let retired = format!("{}@{}", bot.name, bot.version());
            bot.retired_from = Some(std::mem::replace(&mut bot.name, retired));
        }
        Ok(bots)
    }

    /// The results after the one in this place, each with its place and its match's number.
    pub fn results_after(&self, place: u64) -> anyhow::Result<Vec<(u64, u32, String)>> {
        self.rows("SELECT place, match, result FROM results WHERE place > ? ORDER BY place", [place], |row| {
            row.try_into()
        })
    }

    /// The hash that a served match's bots were given.
    pub fn promised_hash(&self, of: &Match) -> anyhow::Result<Option<String>> {
        Ok(self.rows("SELECT hash FROM seeds WHERE match = ?", [of.number], |row| row.get(0))?.pop())
    }

    /// The names of a host's ring sessions and tournaments, each of which is a run of its own.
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

pub fn event_dir(host: &Path, name: &str) -> PathBuf {
    host.join(EVENTS).join(name)
}

/// A host's folder holds seeds that are still in use.
pub fn make_private(dir: &Path) -> std::io::Result<()> {
    dir.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::DirBuilder::new().recursive(true).mode(0o700).create(dir)
}
