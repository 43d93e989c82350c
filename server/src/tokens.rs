//! The tokens with which bots and people get into a host. They have a small database of their own, since they change
//! while the host is the only writer of the run's.

use std::{fs::OpenOptions, os::unix::fs::OpenOptionsExt, path::Path};

use anyhow::{Context, bail, ensure};
use axum::http::{HeaderMap, header};
use felt_arena_store::{make_private, now_as_text};
use felt_arena_text::{InputError, did_you_mean, grouped, printable, printable_path, quoted};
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
/// A database of format 1 lacks this column, and may be in a read-only folder. It is added with the first new token.
const ADD_SEAT_COLUMN: &str = "ALTER TABLE tokens ADD COLUMN has_seat INTEGER NOT NULL DEFAULT 1";

/// A `Role` says what a token is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The token seats a bot, and does all that a team's does.
    Bot,
    /// The token reads its owner's cards and logs, and hands in, but seats no bot.
    Team,
    /// The organiser's token sees everything, and seats no bot.
    Host,
}

/// A `TokenHolder` is the bot or the person to whom a token was given.
#[derive(Clone, Debug)]
pub struct TokenHolder {
    pub name: String,
    pub owner: String,
    /// Whether the token is the organiser's, which sees everything and seats no bot.
    pub is_host: bool,
    /// Whether a bot may connect with the token.
    pub has_seat: bool,
    /// The hash of the token, in hex.
    pub hash: String,
    /// The time at which the token was made.
    pub added: String,
}

impl TokenHolder {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let (name, owner, is_host, hash, added): (_, _, bool, _, _) = row.try_into()?;
        let has_seat = !is_host && row.get("has_seat").unwrap_or(true);
        Ok(Self { name, owner, is_host, has_seat, hash, added })
    }
}

/// `Tokens` is the database of a host's tokens, which keeps only their hashes.
pub struct Tokens(Mutex<Connection>);

fn hash(token: &str) -> String {
    hex::encode(Sha256::digest(token.trim()))
}

fn new_token() -> String {
    format!("felt_{}", hex::encode(rand::random::<[u8; 32]>()))
}

/// Returns a text as the name of a token or of an owner, or else the remedy.
pub fn read_name(text: &str) -> Result<String, &'static str> {
    let is_name =
        (1..=64).contains(&text.trim().chars().count()) && printable(text) == text && !text.contains('@');
    is_name
        .then(|| text.trim().to_owned())
        .ok_or("give 1 to 64 characters, with no `@` and no control characters")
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

    /// Fails if this many more tokens would pass the host's limit.
    pub fn check_room_for(&self, count: usize) -> anyhow::Result<()> {
        if self.list()?.len() + count > limits::TOKENS {
            let most = grouped(limits::TOKENS as u64);
            bail!(InputError(format!("a host has at most {most} tokens; revoke some")));
        }
        Ok(())
    }

    /// Makes a token for a name, and returns it. It cannot be had again.
    pub fn add(&self, name: &str, owner: &str, role: Role) -> anyhow::Result<String> {
        self.check_room_for(1)?;
        let db = self.0.lock();
        if !db.column_exists(None, "tokens", "has_seat")? {
            db.execute(ADD_SEAT_COLUMN, [])?;
        }
        let token = new_token();
        let row = params![name, owner, role == Role::Host, hash(&token), now_as_text(), role == Role::Bot];
        if db.execute("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, ?, ?, ?)", row)? == 0 {
            bail!(InputError(format!(
                "{} has a token already; to replace it, revoke it first",
                quoted(name)
            )));
        }
        Ok(token)
    }

    /// Gives a holder a new token in place of the one that it has, and returns that.
    pub fn replace(&self, holder: &TokenHolder) -> anyhow::Result<String> {
        let token = new_token();
        let row = params![hash(&token), now_as_text(), holder.hash];
        let replaced = self.0.lock().execute("UPDATE tokens SET hash = ?, added = ? WHERE hash = ?", row)?;
        ensure!(replaced == 1, InputError("this token has just been replaced or revoked".to_owned()));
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
        let sql = "SELECT * FROM tokens ORDER BY name";
        Ok(self.0.lock().prepare(sql)?.query_map([], TokenHolder::from_row)?.collect::<Result<_, _>>()?)
    }

    /// Returns the holder of a token, or `None` if the token is unknown or revoked.
    pub fn holder(&self, token: &str) -> anyhow::Result<Option<TokenHolder>> {
        let sql = "SELECT * FROM tokens WHERE hash = ?";
        Ok(self.0.lock().prepare_cached(sql)?.query_row([hash(token)], TokenHolder::from_row).optional()?)
    }

    /// Returns a number that changes whenever the tokens have.
    pub fn revision(&self) -> anyhow::Result<i64> {
        let db = self.0.lock();
        let by_other_processes: i64 = db.pragma_query_value(None, "data_version", |row| row.get(0))?;
        Ok(by_other_processes + db.total_changes() as i64)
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
