//! Where a run's figures come from: the program, the files of each bot, and the matches that were played earlier.

use felt_arena_referee::settings::BotSettings;
use felt_arena_store::RunReader;
use itertools::Itertools;
use serde::Serialize;

use crate::rerun::what_a_rerun_lacks;

/// `Provenance` says what was played with what. It may name files and folders, so it is not for a host's viewers.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Provenance {
    /// The version of `arena` that last played into the run.
    pub arena_version: String,
    /// The numbers of the matches that this command found whole in the store, and did not play.
    pub kept_matches: Vec<u32>,
    pub watched: Vec<WatchedBot>,
    /// What the run's command needs beyond the bots' files, if it is to give the same digest.
    pub command_lacks: Vec<String>,
}

/// A `WatchedBot` says what tells the versions of one launched bot apart.
#[derive(Clone, Debug, Serialize)]
pub struct WatchedBot {
    pub name: String,
    /// The version that the bot's entry gives, or else the start of its fingerprint.
    pub version: String,
    /// The files whose changes make a new version, from the bot's folder.
    pub files: Vec<String>,
    /// The files that changed during play. They are taken to be the bot's output, and are not watched.
    pub written: Vec<String>,
    /// The name of the entry, which a sweep's bots and copies share.
    #[serde(skip)]
    pub(crate) entry: String,
    #[serde(skip)]
    pub(crate) has_named_version: bool,
}

impl Provenance {
    pub fn read(run: &RunReader, kept_matches: Vec<u32>) -> anyhow::Result<Self> {
        let launched = run.settings.bots.iter().filter(|bot| !bot.run.words().is_empty() && !bot.is_person());
        Ok(Self {
            arena_version: run.arena_version()?,
            kept_matches,
            watched: launched.map(|bot| WatchedBot::read(run, bot)).try_collect()?,
            command_lacks: what_a_rerun_lacks(run, &run.matches)?,
        })
    }
}

impl WatchedBot {
    fn read(run: &RunReader, bot: &BotSettings) -> anyhow::Result<Self> {
        let sources = run.sources(bot)?.unwrap_or_default();
        Ok(Self {
            name: bot.name.clone(),
            version: bot.version().to_owned(),
            files: sources.watched().into_iter().cloned().collect(),
            written: sources.written.into_iter().collect(),
            entry: bot.variant_of.as_deref().unwrap_or(bot.original_name()).to_owned(),
            has_named_version: bot.named_version().is_some(),
        })
    }
}
