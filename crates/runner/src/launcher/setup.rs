//! What is needed to build and start bots, and is never stored.

use std::{
    collections::{BTreeMap, HashMap},
    ffi::OsString,
    fmt,
};

use felt_arena_referee::settings::BotSettings;

use super::VersionSource;

/// A `LaunchSetup` holds the [`BotLaunch`] of each bot, by the bot's name. A bot that is not listed has no variables
/// and no version files.
#[derive(Clone, Debug, Default)]
pub struct LaunchSetup(pub HashMap<String, BotLaunch>);

/// A `BotLaunch` is the part of a bot's entry that its [`BotSettings`] leave out.
#[derive(Clone, Debug, Default)]
pub struct BotLaunch {
    pub env: Env,
    pub version_source: VersionSource,
}

static UNLISTED: BotLaunch = BotLaunch {
    env: Env(BTreeMap::new()),
    version_source: VersionSource { version: None, files: Vec::new() },
};

impl LaunchSetup {
    /// Returns the bot's environment variables.
    pub fn env(&self, bot: &BotSettings) -> &Env {
        &self.0.get(&bot.name).unwrap_or(&UNLISTED).env
    }

    pub(super) fn version_source(&self, bot: &BotSettings) -> &VersionSource {
        &self.0.get(&bot.name).unwrap_or(&UNLISTED).version_source
    }
}

/// An `Env` holds a bot's environment variables. A value of `None` is passed on from this process. The values may be
/// secrets, so they are never stored or printed.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Env(pub BTreeMap<String, Option<String>>);

impl Env {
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
