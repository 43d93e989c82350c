//! What all the shards of a run must agree on.

use std::path::{Path, PathBuf};

use felt_arena_referee::settings::{BotSettings, Settings, entry_hash_in};
use felt_arena_store::layout::RUNS;
use felt_arena_text::{printable, quoted};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::MAX_SHARDS;

/// Every spec has these keys of the settings. It has any other only if that differs from its default, so that shards
/// which were played before the key existed still agree with the spec of their settings.
const FIRST_KEYS: [&str; 15] = [
    "format",
    "game",
    "hands",
    "seed",
    "tables",
    "duplicate",
    "luck_correction",
    "clock",
    "strict",
    "max_matches",
    "rounds",
    "ranking",
    "may_grow",
    "host",
    "bots",
];

/// A `ShardSpec` is all that decides what the shards of a run play. It has no paths, since those may differ from
/// machine to machine. Its JSON is stored and hashed, so the names and the order of its fields must not change.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShardSpec {
    pub shards: u32,
    arena_version: String,
    /// The settings, without the bots, and with the seed's hash in place of the seed. They are only compared, key by
    /// key, so those of any version of the program can be read.
    settings: Map<String, Value>,
    bots: Vec<BotSpec>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct BotSpec {
    name: String,
    fingerprint: String,
    /// The values of those keys of the bot's entry that change what is played.
    entry: Vec<Value>,
}

impl BotSpec {
    fn new(bot: &BotSettings) -> Self {
        let mut entry = [bot.stateless, bot.persistent, bot.sandbox.is_some()].map(Value::from).to_vec();
        entry.extend([bot.buy_in.into(), bot.late_entry.into()]);
        entry.extend(bot.is_opponent.then(|| "opponent".into()));
        Self { name: bot.name.clone(), fingerprint: bot.fingerprint.clone(), entry }
    }

    /// A shard of format 1 has only the hash of the bot's entry, and then only that is compared.
    fn has_version_of(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
            || self.fingerprint == entry_hash_in(&other.fingerprint)
            || other.fingerprint == entry_hash_in(&self.fingerprint)
    }
}

impl ShardSpec {
    pub fn new(settings: &Settings, shards: u32) -> Self {
        let bots = settings.bots.iter().map(BotSpec::new).collect();
        let shared = Settings { seed: settings.seed_hash(), bots: Vec::new(), ..settings.clone() };
        let mut settings = to_object(&shared);
        let defaults = with_later_keys_at_their_defaults(&settings);
        settings.retain(|key, value| FIRST_KEYS.contains(&key.as_str()) || defaults.get(key) != Some(value));
        settings.shift_remove("bots");
        // This key changes no hand, and shards that an earlier version of `arena` began have another value for it.
        settings.shift_remove("luck_version");
        Self { shards, arena_version: env!("CARGO_PKG_VERSION").to_owned(), settings, bots }
    }

    /// Returns a short hash of the spec, which is part of the names of default folders.
    pub fn id(&self) -> String {
        hex::encode(&Sha256::digest(serde_json::to_vec(self).expect("a spec is plain JSON"))[..5])
    }

    /// Returns the folder under `runs/` that is named after the spec, so that the same command comes to the same one. A
    /// folder of format 1 is named after the spec without the hashes of the bots' sources, and is used if it is there.
    pub fn default_folder(&self, prefix: &str) -> PathBuf {
        let folder_of = |spec: &Self| Path::new(RUNS).join(format!("{prefix}-{}", spec.id()));
        let mut of_format_1 = self.clone();
        for bot in &mut of_format_1.bots {
            bot.fingerprint = entry_hash_in(&bot.fingerprint).to_owned();
        }
        Some(folder_of(&of_format_1)).filter(|folder| folder.is_dir()).unwrap_or_else(|| folder_of(self))
    }

    /// Returns whether a spec that was read from a file can be used.
    pub fn is_valid(&self) -> bool {
        (1..=MAX_SHARDS).contains(&self.shards)
    }

    /// Returns the first way in which this spec differs from the other, in words such as "another `seed`".
    pub fn difference(&self, other: &Self) -> Option<String> {
        let mut keys = self.settings.keys().chain(other.settings.keys());
        let bots = || self.bots.iter().zip(&other.bots);
        if self.arena_version != other.arena_version {
            Some(format!("another version of arena, {}", printable(&self.arena_version)))
        } else if let Some(key) = keys.find(|&key| self.settings.get(key) != other.settings.get(key)) {
            Some(format!("another {}", quoted(key)))
        } else if self.bots.len() != other.bots.len() || bots().any(|(own, other)| own.name != other.name) {
            Some("another list of bots".to_owned())
        } else if let Some((own, _)) = bots().find(|(own, other)| !own.has_version_of(other)) {
            Some(format!("another version of the bot {}", quoted(&own.name)))
        } else if let Some((own, _)) = bots().find(|(own, other)| own.entry != other.entry) {
            Some(format!("another entry for the bot {}", quoted(&own.name)))
        } else {
            (self.shards != other.shards).then(|| format!("another number of shards, {}", self.shards))
        }
    }
}

fn to_object(settings: &Settings) -> Map<String, Value> {
    let Ok(Value::Object(object)) = serde_json::to_value(settings) else {
        unreachable!("settings with no paths can be written as a JSON object")
    };
    object
}

/// Returns the settings as they would be read from a store that has only the [`FIRST_KEYS`].
fn with_later_keys_at_their_defaults(settings: &Map<String, Value>) -> Map<String, Value> {
    let mut first = settings.clone();
    first.retain(|key, _| FIRST_KEYS.contains(&key.as_str()));
    to_object(&serde_json::from_value(first.into()).expect("every later key has a default"))
}
