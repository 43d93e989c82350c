//! The tokens with which bots and people get into a host. They have a small database of their own, since they change
//! while the host is the only writer of the run's.

use std::{fs::OpenOptions, os::unix::fs::OpenOptionsExt, path::Path};

use anyhow::{Context, bail};
use axum::http::{HeaderMap, header};
use felt_arena_store::{make_private, now_as_text};
use felt_arena_text::{InputError, did_you_mean, grouped, printable_path, quoted};
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Row, params};
use sha2::{Digest, Sha256};

use crate::limits;

const FILE: &str = "tokens.sqlite";
const CREATE_TABLE: &str = "CREATE TABLE IF NOT EXISTS tokens (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    owner TEXT NOT NULL,
    host INTEGER NOT NULL,
    hash TEXT NOT NULL UNIQUE,    -- SHA-256: a token is 256 random bits, so nothing slower is needed
    added TEXT NOT NULL
) STRICT";
const COLUMNS: &str = "name, owner, host, hash, added";

/// A `TokenHolder` is the bot or the person to whom a token was given.
#[derive(Clone, Debug)]
pub struct TokenHolder {
    pub name: String,
    pub owner: String,
    /// Whether the token is the organiser's, which sees everything and seats no bot.
    pub is_host: bool,
    /// The hash of the token, in hex.
    pub hash: String,
    /// The time at which the token was made.
    pub added: String,
}

impl TokenHolder {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        row.try_into().map(|(name, owner, is_host, hash, added)| Self { name, owner, is_host, hash, added })
    }
}

/// `Tokens` is the database of a host's tokens, which keeps only their hashes.
pub struct Tokens(Mutex<Connection>);

fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token.trim()))
}

impl Tokens {
    /// Opens the tokens in a host's folder. The folder and the database are made if they are not there.
    pub fn open(dir: &Path) -> anyhow::Result<Self> {
        let path = dir.join(FILE);
        let open = || {
            make_private(dir)?;
            // A database that is there may be in a read-only folder.
            if !path.is_file() {
                OpenOptions::new().append(true).create(true).mode(0o600).open(&path)?;
            }
            let db = Connection::open(&path)?;
            db.execute(CREATE_TABLE, [])?;
            anyhow::Ok(Self(Mutex::new(db)))
        };
        open().with_context(|| format!("cannot open {}", printable_path(&path)))
    }

    pub fn exist_in(dir: &Path) -> bool {
        dir.join(FILE).is_file()
    }

    /// Makes a token for a name, and returns it. It cannot be had again.
    pub fn add(&self, name: &str, owner: &str, is_host: bool) -> anyhow::Result<String> {
        if self.list()?.len() >= limits::TOKENS {
            let most = grouped(limits::TOKENS as u64);
            bail!(InputError(format!("a host has at most {most} tokens; revoke some")));
        }
        let token = format!("felt_{}", hex::encode(rand::random::<[u8; 32]>()));
        let row = params![name, owner, is_host, hash(&token), now_as_text()];
        if self.0.lock().execute("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?, ?)", row)? == 0 {
            bail!(InputError(format!(
                "{} has a token already; to replace it, revoke it first",
                quoted(name)
            )));
        }
        Ok(token)
    }

    pub fn revoke(&self, name: &str) -> anyhow::Result<()> {
        if self.0.lock().execute("DELETE FROM tokens WHERE name = ?", [name])? > 0 {
            return Ok(());
        }
        let remedy = match &self.list()?[..] {
            [] => "there are none".to_owned(),
            holders => did_you_mean(name, holders.iter().map(|holder| &*holder.name)),
        };
        // The name is not quoted, since the user may have given the token itself.
        bail!(InputError(format!("no token has that name; {remedy}")))
    }

    /// Returns all the holders, in the order of their names.
    pub fn list(&self) -> anyhow::Result<Vec<TokenHolder>> {
        let sql = format!("SELECT {COLUMNS} FROM tokens ORDER BY name");
        Ok(self.0.lock().prepare(&sql)?.query_map([], TokenHolder::from_row)?.collect::<Result<_, _>>()?)
    }

    /// Returns the holder of a token, or `None` if the token is unknown or revoked.
    pub fn holder(&self, token: &str) -> anyhow::Result<Option<TokenHolder>> {
        let sql = format!("SELECT {COLUMNS} FROM tokens WHERE hash = ?");
        Ok(self.0.lock().prepare_cached(&sql)?.query_row([hash(token)], TokenHolder::from_row).optional()?)
    }

    /// Returns a number that changes whenever another process has changed the tokens.
    pub fn revision(&self) -> anyhow::Result<i64> {
        Ok(self.0.lock().pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// Copies the database into the folder `to`.
    pub fn back_up(&self, to: &Path) -> anyhow::Result<()> {
        Ok(self.0.lock().execute("VACUUM INTO ?", [to.join(FILE).to_string_lossy()]).map(drop)?)
    }
}

/// Returns the token in the header `authorization: Bearer TOKEN`.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}
