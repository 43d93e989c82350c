//! One start of the program on a run.

use std::path::Path;

use felt_arena_referee::plan::{MatchPlan, Plan, StoredMatch};
use felt_arena_store::{RunFolder, RunReader, SharedReader, StoreHandle, WriterThread, remove_empty_run};
use felt_arena_text::InputError;

use itertools::Itertools;

use super::RunSetup;
use crate::{
    launcher,
    scheduler::{self, AfterPlay, RunStorage, RunningBots},
    sources::VersionChange,
};

/// A claimed folder, what it holds already, and the setup to play into it. Nothing in it is ever overwritten.
pub struct Invocation {
    pub setup: RunSetup,
    pub folder: RunFolder,
    /// How the bots differ from the versions that last played into the folder.
    pub changes: Vec<VersionChange>,
    /// The seed for new matches with a bot that may know the run's own.
    secret_seed: String,
    /// The invocation's number in its run, from 1.
    number: u32,
    pub(super) stored: Vec<StoredMatch>,
    /// Whether the last invocation was stopped before its end.
    was_stopped: bool,
}

/// Play stopped before the plan was played.
#[derive(Debug)]
pub struct PlayStopped {
    pub cause: anyhow::Error,
    /// Whether the run is still there. A new one with no hands is cleared away, so that it neither counts as the latest
    /// nor stands in the way of the next try.
    pub is_kept: bool,
}

impl Invocation {
    /// Builds the bots, and claims the folder `out`, or else a new one under `runs/`. A run that is there goes on.
    /// If a build fails, the error also names the other bots that do not start.
    pub fn begin(mut setup: RunSetup, out: Option<&Path>) -> anyhow::Result<Self> {
        if let Some(out) = out {
            setup.hide(out);
        }
        if let Err(failed_builds) = setup.build() {
            return Err(launcher::with_failed_starts(failed_builds, &setup.settings, &setup.launch)?.into());
        }
        let folder = RunFolder::claim(out)?;
        let earlier = (!folder.is_new).then(|| RunReader::open(&folder.dir)).transpose()?;
        let mut changes = Vec::new();
        if let Some(earlier) = &earlier {
            changes = setup.recognise_versions(earlier)?;
            setup.continue_run(&earlier.settings).map_err(|cause| match changes.first() {
                Some(change) => folder.refuse(&format!("{cause} ({change})")),
                None => folder.refuse(&cause),
            })?;
        } else {
            setup.settings.bots.iter().for_each(|bot| setup.launch.stamp_folder(bot));
        }
        Ok(Self { changes, ..Self::in_folder(setup, folder, earlier.as_ref())? })
    }

    /// Returns the invocation for bots that are built, and a folder whose `earlier` run they may go on with.
    pub fn in_folder(
        setup: RunSetup,
        folder: RunFolder,
        earlier: Option<&RunReader>,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            setup,
            folder,
            changes: Vec::new(),
            secret_seed: hex::encode(rand::random::<[u8; 32]>()),
            number: earlier.map_or(1, |run| run.invocation + 1),
            stored: earlier.map_or(Ok(Vec::new()), RunReader::stored_matches)?,
            was_stopped: earlier.is_some_and(|run| !run.finished),
        })
    }

    /// Returns the run's plan, in which the stored matches are marked.
    pub fn plan(&self) -> Plan {
        let RunSetup { settings, launch, .. } = &self.setup;
        let mut plan = Plan::new(settings, &self.stored);
        if !self.stored.is_empty() && plan.keys.iter().any(|key| key.stored_as.is_none()) {
            let may_know_seed = settings.bots.iter().map(|bot| launch.may_know_seed(bot)).collect_vec();
            plan.deal_from_secret(&self.secret_seed, &may_know_seed, &self.stored);
        }
        Plan { is_resumed: self.was_stopped, ..plan }
    }

    /// Returns the plan that plays these matches of another run again.
    pub fn plan_rerun(&self, originals: &[MatchPlan]) -> Result<Plan, InputError> {
        let plan = Plan::for_rerun(&self.setup.settings, originals, &self.stored)
            .ok_or_else(|| self.folder.refuse("it holds other matches, which are never overwritten"))?;
        Ok(Plan { is_resumed: self.was_stopped, ..plan })
    }

    /// Returns the numbers of the matches that the folder held whole.
    pub fn whole_matches(&self) -> Vec<u32> {
        self.stored
            .iter()
            .filter(|stored| stored.is_whole)
            .filter_map(|stored| stored.id.try_into().ok())
            .collect()
    }

    /// Plays what the store lacks of the plan, with those `bots` that are running already, and returns the finished
    /// run.
    ///
    /// `watch` runs beside play, and can follow its progress in the store. If it returns, play stops with its error.
    /// The outer error means that the store could not be opened, and the inner one that play stopped.
    pub async fn play(
        &self,
        plan: &Plan,
        bots: &mut RunningBots,
        after_play: AfterPlay,
        watch: impl AsyncFnOnce(&StoreHandle) -> anyhow::Error,
    ) -> anyhow::Result<Result<RunReader, PlayStopped>> {
        let dir = &self.folder.dir;
        let is_shard = plan.shard.is_some();
        let (writer, store) = WriterThread::start(dir, &self.setup.settings, plan)?;
        let played = async {
            self.setup.store_sources(&store).await?;
            self.setup.store_strategies(&store).await?;
            let reader = SharedReader::new(RunReader::open_as(dir, is_shard)?);
            let storage = RunStorage { store: store.clone(), reader, logs: self.folder.logs(self.number) };
            scheduler::play_plan(&self.setup, plan, storage, bots, after_play, watch(&store)).await
        };
        let played = played.await;
        // Copies share one record of their files.
        for bot in self.setup.settings.bots.iter().unique_by(|&bot| bot.original_name()) {
            self.setup.launch.settle(bot, played.is_ok());
        }
        let played = played.and(self.setup.store_sources(&store).await.map_err(anyhow::Error::from));
        let has_play = store.has_play();
        drop(store);

        // If the writer failed, that is why play stopped.
        let Err(cause) = writer.close().and(played) else {
            return Ok(Ok(RunReader::open_as(dir, is_shard)?));
        };
        let is_kept = has_play || !self.folder.is_new || plan.keys.iter().any(|key| key.stored_as.is_some());
        if !is_kept {
            remove_empty_run(dir);
        }
        Ok(Err(PlayStopped { cause, is_kept }))
    }
}
