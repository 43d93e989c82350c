//! What all the shards of a run must agree on, and the file that fixes it before they start.

use std::{fs, path::Path};

use felt_arena_referee::settings::Settings;
use felt_arena_store::layout::PLAN;
use felt_arena_text::{InputError, printable, quoted};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::{MAX_SHARDS, replace, shown, wrong};

/// It has no paths, which may differ from machine to machine.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charter {
    pub shards: u32,
    arena_version: String,
    /// With the seed's hash for the seed.
    settings: Map<String, Value>,
    bots: Vec<Entrant>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Entrant {
    name: String,
    fingerprint: String,
    entry: Value,
}

impl Charter {
    pub fn new(settings: &Settings, shards: u32) -> Self {
        let mut keys = json!(settings).as_object().cloned().unwrap_or_default();
        keys.shift_remove("bots");
        keys.insert("seed".to_owned(), settings.seed_hash().into());
        let bots = settings.bots.iter().map(|bot| Entrant {
            name: bot.name.clone(),
            fingerprint: bot.fingerprint.clone(),
            entry: json!([bot.stateless, bot.persistent, bot.sandbox.is_some(), bot.buy_in, bot.late_entry]),
        });
        Self {
            shards,
            arena_version: env!("CARGO_PKG_VERSION").to_owned(),
            settings: keys,
            bots: bots.collect(),
        }
    }

    /// A short name for it.
    pub fn id(&self) -> String {
        hex::encode(&Sha256::digest(json!(self).to_string())[..5])
    }

    pub(super) fn is_sound(&self) -> bool {
        (1..=MAX_SHARDS).contains(&self.shards)
    }

    /// What this has that the other has not, as in "another `seed`".
    pub fn difference(&self, other: &Self) -> Option<String> {
        let bots = || self.bots.iter().zip(&other.bots);
        Some(if self == other {
            return None;
        } else if self.arena_version != other.arena_version {
            format!("another version of arena, {}", printable(&self.arena_version))
        } else if let Some(key) =
            self.settings.keys().find(|&key| self.settings.get(key) != other.settings.get(key))
        {
            format!("another {}", quoted(key))
        } else if self.bots.len() != other.bots.len() || bots().any(|(a, b)| a.name != b.name) {
            "another list of bots".to_owned()
        } else if let Some((a, b)) = bots().find(|(a, b)| a != b) {
            let what = if a.fingerprint == b.fingerprint { "entry for" } else { "version of" };
            format!("another {what} the bot {}", quoted(&a.name))
        } else if self.shards != other.shards {
            format!("another number of shards, {}", self.shards)
        } else {
            "other settings".to_owned()
        })
    }
}

/// A plan in its folder. Its bots are built.
#[derive(Serialize, Deserialize)]
pub struct Filed {
    pub seed: String,
    pub charter: Charter,
}

impl Filed {
    /// `None` if the folder has no plan.
    pub fn read(dir: &Path) -> Result<Option<Self>, InputError> {
        let path = dir.join(PLAN);
        if !path.is_file() {
            return Ok(None);
        }
        let text = fs::read(&path).map_err(|error| wrong(&path, format!("it cannot be read ({error})")))?;
        let filed = serde_json::from_slice(&text).ok().filter(|filed: &Self| filed.charter.is_sound());
        filed
            .map(Some)
            .ok_or_else(|| wrong(&path, "the plan is damaged; restore it, or plan again in a new folder"))
    }

    pub fn write(&self, dir: &Path) -> anyhow::Result<()> {
        fs::create_dir_all(dir).map_err(|error| anyhow::anyhow!("cannot make {} ({error})", shown(dir)))?;
        replace(&dir.join(PLAN), &format!("{:#}\n", json!(self)))
    }
}
