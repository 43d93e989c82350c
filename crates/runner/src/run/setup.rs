//! The settings of a run, with all that belongs to this invocation alone.

use std::{fs, path::Path};

use felt_arena_referee::settings::{BotCommand, Settings};
use felt_arena_store::{RunReader, StoreClosed, StoreHandle};

use crate::{
    launcher::{self, FailedBuilds, LaunchSetup},
    sandbox::real_path,
    sources::{self, VersionChange},
};

/// A run that is about to be played. Only its `settings` are stored.
#[derive(Clone, Debug)]
pub struct RunSetup {
    pub settings: Settings,
    pub launch: LaunchSetup,
    /// Whether the user gave no seed, so that the one in the settings is random.
    pub seed_is_drawn: bool,
    /// Where the user listed the bots, for a refusal that depends on the machine.
    pub bots_location: String,
    /// What the user should know about settings that are harmless but have no effect.
    pub warnings: Vec<String>,
}

impl RunSetup {
    /// Returns the setup for settings that were made in code.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            launch: LaunchSetup::default(),
            seed_is_drawn: false,
            bots_location: "bots".to_owned(),
            warnings: Vec::new(),
        }
    }

    pub fn log_warnings(&self) {
        for warning in &self.warnings {
            tracing::warn!("{warning}");
        }
    }

    /// Keeps a file or folder, which need not exist yet, from every sandboxed bot.
    pub fn hide(&mut self, path: &Path) {
        let path = real_path(path);
        for sandbox in self.settings.bots.iter_mut().filter_map(|bot| bot.sandbox.as_mut()) {
            sandbox.hidden.push(path.clone());
        }
    }

    /// Builds every bot that has a `build`.
    pub fn build(&mut self) -> Result<(), FailedBuilds> {
        launcher::build(&mut self.settings.bots, &self.launch)
    }

    /// Gives each built bot that has played in a stored run its fingerprint there, and returns how the others differ.
    pub fn recognise_versions(&mut self, run: &RunReader) -> anyhow::Result<Vec<VersionChange>> {
        Ok(sources::recognise_versions(&mut self.settings.bots, &self.launch, &run.stored_versions()?))
    }

    /// Records the files of each bot, as they are known by now.
    pub async fn store_sources(&self, store: &StoreHandle) -> Result<(), StoreClosed> {
        let bots = self.settings.bots.iter();
        let records: Vec<_> = bots.filter_map(|bot| Some((bot.clone(), self.launch.sources(bot)?))).collect();
        store
            .write(move |writer| {
                records.iter().try_for_each(|(bot, sources)| writer.set_sources(bot, sources))
            })
            .await
    }

    /// Keeps a copy of each solver's strategy file. One that cannot be read is left out, and its bot will say why.
    pub async fn store_strategies(&self, store: &StoreHandle) -> Result<(), StoreClosed> {
        for bot in self.settings.bots.iter().cloned() {
            if let BotCommand::Solver(file) = &bot.run
                && let Ok(bytes) = fs::read(bot.dir.join(file))
            {
                store.write(move |writer| writer.keep_strategy(&bot, &bytes)).await?;
            }
        }
        Ok(())
    }

    /// Makes this go on with a stored run, whose seed it takes if the user gave none, or returns why it cannot.
    pub fn continue_run(&mut self, stored: &Settings) -> Result<(), String> {
        if self.seed_is_drawn {
            self.settings.seed.clone_from(&stored.seed);
        }
        self.settings.luck_version = stored.luck_version;
        self.settings.check_continues(stored)
    }
}
