//! Who gets in. Tokens have a small file of their own, since they change while the host alone writes the run's.

use std::{
    fs::OpenOptions,
    os::unix::fs::OpenOptionsExt,
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

use anyhow::Context;
use axum::http::{HeaderMap, header};
use felt_arena_text::{InputError, did_you_mean, grouped, printable, quoted};
use rusqlite::{Connection, OptionalExtension, Row, params};
use sha2::{Digest, Sha256};

use crate::limits;

const FILE: &str = "tokens.sqlite";
const TABLE: &str = "CREATE TABLE IF NOT EXISTS tokens (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    owner TEXT NOT NULL,
    host INTEGER NOT NULL,
    hash TEXT NOT NULL UNIQUE,    -- SHA-256: a token is 256 random bits, so nothing slower is needed
    added TEXT NOT NULL
) STRICT";
const COLUMNS: &str = "name, owner, host, hash, added";

/// Whose a token is.
#[derive(Clone, Debug)]
pub struct Holder {
    pub name: String,
    pub owner: String,
    /// A host's token sees everything, and seats no bot.
    pub is_host: bool,
    pub hash: String,
    pub added: String,
}

impl Holder {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        row.try_into().map(|(name, owner, is_host, hash, added)| Self { name, owner, is_host, hash, added })
    }
}

pub struct Tokens(Mutex<Connection>);

fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token.trim()))
}

impl Tokens {
    /// `dir` is the host's folder, which is made if need be.
    pub fn open(dir: &Path) -> anyhow::Result<Self> {
        let open = || {
            felt_arena_store::make_private(dir)?;
            OpenOptions::new().append(true).create(true).mode(0o600).open(dir.join(FILE))?;
            let db = Connection::open(dir.join(FILE))?;
            db.execute(TABLE, [])?;
            anyhow::Ok(Self(Mutex::new(db)))
        };
        open().with_context(|| format!("cannot open {}", printable(&dir.join(FILE).to_string_lossy())))
    }

    pub fn exist_in(dir: &Path) -> bool {
        dir.join(FILE).is_file()
    }

    fn db(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the token, which is kept nowhere.
    pub fn add(&self, name: &str, owner: &str, is_host: bool) -> anyhow::Result<String> {
        if self.list()?.len() >= limits::TOKENS {
            return Err(InputError(format!(
                "a host has at most {} tokens; revoke some",
                grouped(limits::TOKENS as u64)
            ))
            .into());
        }
        let token = format!("felt_{}", hex::encode(rand::random::<[u8; 32]>()));
        let row = params![
            name,
            owner,
            is_host,
            hash(&token),
            humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
        ];
        if self.db().execute("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?, ?)", row)? == 0 {
            return Err(InputError(format!(
                "{} has a token already; to replace it, revoke it first",
                quoted(name)
            ))
            .into());
        }
        Ok(token)
    }

    pub fn revoke(&self, name: &str) -> anyhow::Result<()> {
        if self.db().execute("DELETE FROM tokens WHERE name = ?", [name])? == 0 {
            let holders = self.list()?;
            let remedy = if holders.is_empty() {
                "there are none".to_owned()
            } else {
                did_you_mean(name, holders.iter().map(|holder| &*holder.name))
            };
            // It may be the token itself that was given.
            return Err(InputError(format!("no token has that name; {remedy}")).into());
        }
        Ok(())
    }

    pub fn list(&self) -> anyhow::Result<Vec<Holder>> {
        Ok(self
            .db()
            .prepare(&format!("SELECT {COLUMNS} FROM tokens ORDER BY name"))?
            .query_map([], Holder::read)?
            .collect::<Result<_, _>>()?)
    }

    pub fn holder(&self, token: &str) -> anyhow::Result<Option<Holder>> {
        Ok(self
            .db()
            .prepare_cached(&format!("SELECT {COLUMNS} FROM tokens WHERE hash = ?"))?
            .query_row([hash(token)], Holder::read)
            .optional()?)
    }

    /// It changes whenever another process has changed the tokens.
    pub fn revision(&self) -> anyhow::Result<i64> {
        Ok(self.db().pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    pub fn back_up(&self, to: &Path) -> anyhow::Result<()> {
        Ok(self.db().execute("VACUUM INTO ?", [to.join(FILE).to_string_lossy()]).map(drop)?)
    }
}

/// The token in `authorization: Bearer TOKEN`.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}
