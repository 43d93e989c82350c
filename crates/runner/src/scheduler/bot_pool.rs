//! Finds a connected bot for each job: a fresh process, or one that may be used again.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Arc,
};

use felt_arena_referee::{plan::LegId, settings::Settings};
use felt_arena_store::log_path;
use futures_util::{StreamExt, TryStreamExt, future::join_all, stream};
use parking_lot::Mutex;

use crate::{
    grpc::Link,
    launcher::{LaunchSetup, Launcher},
};

/// The most processes that are kept waiting just to save their start-up. Each holds memory.
pub(super) const MAX_IDLE: usize = 32;

/// A bot did not connect, or was refused.
#[derive(Debug, thiserror::Error)]
#[error("{cause:#}")]
pub struct BotDidNotStart {
    /// The bot's index in the settings.
    pub bot: usize,
    cause: anyhow::Error,
}

/// The links of a plan's bots while they are between jobs. A bot goes by its index in the settings.
pub(super) struct BotPool {
    pub launcher: Arc<Launcher>,
    settings: Arc<Settings>,
    launch: Arc<LaunchSetup>,
    logs: PathBuf,
    /// At a host, the only remote bots that will come.
    connected: Option<Vec<usize>>,
    /// The links that are in no job. The one that has waited longest is first.
    idle: Mutex<VecDeque<(usize, Link)>>,
}

impl BotPool {
    pub fn new(
        launcher: &Arc<Launcher>,
        settings: &Arc<Settings>,
        launch: Arc<LaunchSetup>,
        logs: PathBuf,
    ) -> Self {
        Self {
            launcher: Arc::clone(launcher),
            settings: Arc::clone(settings),
            launch,
            logs,
            connected: None,
            idle: Mutex::default(),
        }
    }

    /// Starts with these links, and waits for no other remote bot.
    pub fn with_connected(self, links: Vec<(usize, Link)>) -> Self {
        Self {
            connected: Some(links.iter().map(|&(bot, _)| bot).collect()),
            idle: Mutex::new(links.into()),
            ..self
        }
    }

    pub fn can_fetch(&self, bot: usize) -> bool {
        !self.settings.bots[bot].is_remote()
            || self.connected.as_ref().is_none_or(|connected| connected.contains(&bot))
    }

    pub fn take_those_that_remember(&self) -> Vec<(usize, Link)> {
        let mut idle = self.idle.lock();
        let (taken, others): (VecDeque<_>, _) =
            idle.drain(..).partition(|&(bot, _)| self.settings.bots[bot].remembers());
        *idle = others;
        taken.into()
    }

    /// Starts every bot once, so that a broken one stops the run before its first hand and not after an hour.
    pub async fn start_each_once(
        &self,
        first_legs: Vec<(usize, LegId)>,
        at_once: usize,
    ) -> anyhow::Result<()> {
        let start = async |(bot, leg)| {
            let link = self.fetch(bot, leg).await?;
            self.keep(bot, link).await;
            Ok(())
        };
        // Remote bots come last, all at once: nobody should attach a debugger to a run that cannot start.
        let (remote, launched): (Vec<_>, Vec<_>) =
            first_legs.into_iter().partition(|&(bot, _)| self.settings.bots[bot].is_remote());
        stream::iter(launched).map(Ok).try_for_each_concurrent(at_once, &start).await?;
        stream::iter(remote).map(Ok).try_for_each_concurrent(None, &start).await
    }

    /// Returns a link to the bot for this leg: an idle one, or else a new one.
    pub async fn fetch(&self, bot: usize, leg: LegId) -> anyhow::Result<Link> {
        let settings = &self.settings.bots[bot];
        let log = log_path(&self.logs, bot, &settings.name, leg);
        if let Some(link) = self.take_idle(bot, &log) {
            return Ok(link);
        }
        let connected =
            self.launcher.connect(settings, self.launch.env(settings), &self.settings.game, Some(log)).await;
        connected.map_err(|cause| BotDidNotStart { bot, cause }.into())
    }

    fn take_idle(&self, bot: usize, log: &Path) -> Option<Link> {
        let mut idle = self.idle.lock();
        loop {
            let index = idle.iter().position(|&(kept, _)| kept == bot)?;
            let (_, mut link) = idle.remove(index)?;
            if link.may_come_back() || link.is_open() {
                // It may have been started for another leg, whose own process will need that name for its log.
                if link.turn_ids.none_used() {
                    link.move_log(log.to_owned());
                }
                return Some(link);
            }
        }
    }

    /// Takes a bot back after a job. `must_forget` says that the job's deals are played again in another.
    pub async fn give_back(&self, bot: usize, link: Link, must_forget: bool) {
        let settings = &self.settings.bots[bot];
        if settings.stateless {
            link.wipe_scratch();
        }
        if settings.stateless || (settings.remembers() && !must_forget) {
            self.keep(bot, link).await;
        } else {
            link.close().await;
        }
    }

    async fn keep(&self, bot: usize, link: Link) {
        let surplus = {
            let mut idle = self.idle.lock();
            idle.push_back((bot, link));
            let is_replaceable = |(bot, _): &(usize, Link)| !self.settings.bots[*bot].remembers();
            let is_over_the_limit = idle.iter().filter(|kept| is_replaceable(kept)).count() > MAX_IDLE;
            idle.iter()
                .position(is_replaceable)
                .filter(|_| is_over_the_limit)
                .and_then(|oldest| idle.remove(oldest))
        };
        if let Some((_, link)) = surplus {
            link.close().await;
        }
    }

    /// Ends the idle bots' streams, and waits for their processes to exit.
    pub async fn close_idle(&self) {
        let idle = std::mem::take(&mut *self.idle.lock());
        join_all(idle.into_iter().map(|(_, link)| link.close())).await;
    }
}
