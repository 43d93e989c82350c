//! What is needed to build and start bots, and is never stored.

use std::{
    collections::{BTreeMap, HashMap},
    ffi::OsString,
    fmt,
    sync::{Arc, LazyLock},
};

use felt_arena_referee::settings::BotSettings;
use parking_lot::Mutex;

use crate::sources::{Snapshot, VersionSource};

/// A `LaunchSetup` holds the [`BotLaunch`] of each bot, by the bot's name. A bot that is not listed has no variables
/// and no version files.
#[derive(Clone, Debug, Default)]
pub struct LaunchSetup(pub HashMap<String, BotLaunch>);

/// A `BotLaunch` is the part of a bot's entry that its [`BotSettings`] leave out.
#[derive(Clone, Debug, Default)]
pub struct BotLaunch {
    pub env: Env,
    pub version_source: VersionSource,
    /// The bot's files when its fingerprint was taken. Every clone of the setup checks against the same ones.
    pub(crate) snapshot: Arc<Mutex<Option<Snapshot>>>,
}

impl BotLaunch {
    pub fn new(env: Env, version_source: VersionSource) -> Self {
        Self { env, version_source, snapshot: Arc::default() }
    }
}

static UNLISTED: LazyLock<BotLaunch> = LazyLock::new(BotLaunch::default);

impl LaunchSetup {
    /// Returns the variables of the bot's entry, which its build gets too.
    pub fn env(&self, bot: &BotSettings) -> &Env {
        &self.of(bot).env
    }

    pub(crate) fn of(&self, bot: &BotSettings) -> &BotLaunch {
        self.0.get(&bot.name).unwrap_or(&UNLISTED)
    }
}

/// An `Env` holds a bot's environment variables. A value of `None` is passed on from this process. The values may be
/// secrets, so they are never stored or printed.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Env(pub BTreeMap<String, Option<String>>);

impl Env {
    /// Returns these variables with the bot's `params` and its most tables. Its build does not get those, since a sweep
    /// shares one build.
    pub(super) fn for_play(&self, bot: &BotSettings, most_tables: u32) -> Self {
        let mut env = self.clone();
        env.0.extend(bot.params.iter().map(|(name, value)| (name.clone(), Some(value.clone()))));
        env.0.insert("ARENA_MAX_TABLES".to_owned(), Some(most_tables.to_string()));
        env
    }

    /// Returns the name and the value of each variable that has a value.
    pub(crate) fn variables(&self) -> impl Iterator<Item = (OsString, OsString)> {
        self.0.iter().filter_map(|(name, value)| {
            Some((name.into(), value.as_ref().map(OsString::from).or_else(|| std::env::var_os(name))?))
        })
    }
}

impl fmt::Debug for Env {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.0.keys()).finish()
    }
}
