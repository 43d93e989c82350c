//! Finds a connected bot for each job: a fresh process, or one that may be used again.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Arc,
};

use felt_arena_referee::{plan::LegId, settings::Settings};
use felt_arena_store::{log_path, restart_log_path};
use futures_util::future::join_all;
use parking_lot::Mutex;

use super::ledger::Ledger;
use crate::{
    grpc::Link,
    launcher::{LaunchSetup, Launcher, start_all},
};

/// At most this many processes are kept waiting just to save their start-up. Each holds memory.
pub(super) const MAX_IDLE: usize = 32;

/// `BotDidNotStart` is the error for a bot that did not connect, or was refused.
#[derive(Debug, thiserror::Error)]
#[error("{cause:#}")]
pub(super) struct BotDidNotStart {
    cause: anyhow::Error,
}

/// A `BotPool` holds the links of a plan's bots while they are between jobs. A bot goes by its index in the settings.
pub(super) struct BotPool {
    pub launcher: Arc<Launcher>,
    settings: Arc<Settings>,
    launch: Arc<LaunchSetup>,
    logs: PathBuf,
    pub ledger: Ledger,
    /// At a host, these are the only remote bots that will come.
    connected: Option<Vec<usize>>,
    /// These links are in no job. The one that has waited longest is first.
    idle: Mutex<VecDeque<(usize, Link)>>,
}

impl BotPool {
    pub fn new(
        launcher: Arc<Launcher>,
        settings: Arc<Settings>,
        launch: Arc<LaunchSetup>,
        logs: PathBuf,
    ) -> Self {
        Self {
            launcher,
            settings,
            launch,
            logs,
            ledger: Ledger::default(),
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

    /// Starts with the links that an earlier plan has left, and the ledger that their processes are charged to.
    pub fn with_idle(self, links: Vec<(usize, Link)>, ledger: Ledger) -> Self {
        Self { idle: Mutex::new(links.into()), ledger, ..self }
    }

    pub fn take_all_idle(&self) -> Vec<(usize, Link)> {
        self.idle.lock().drain(..).collect()
    }

    /// Returns false for a remote bot that will not come.
    pub fn can_fetch(&self, bot: usize) -> bool {
        !self.settings.bots[bot].is_remote()
            || self.connected.as_ref().is_none_or(|connected| connected.contains(&bot))
    }

    /// Removes and returns the idle links of the persistent and the remote bots.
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
        let start = async |bot, leg| {
            self.keep(bot, self.fetch(bot, leg).await?).await;
            Ok(())
        };
        self.start_launched_then_remote(first_legs, at_once, &start).await.map(drop)
    }

    /// Calls `start` for each of the bots, and fails with all that do not start. Remote bots come last, all at once:
    /// nobody should attach a debugger to a run that cannot start.
    async fn start_launched_then_remote<W, T, F: Future<Output = anyhow::Result<T>>>(
        &self,
        bots: Vec<(usize, W)>,
        at_once: usize,
        start: impl Fn(usize, W) -> F,
    ) -> anyhow::Result<Vec<T>> {
        let settings = &self.settings.bots;
        let (remote, launched): (Vec<_>, Vec<_>) =
            bots.into_iter().partition(|&(bot, _)| settings[bot].is_remote());
        let mut started = start_all(settings, launched, at_once, &start).await?;
        started.extend(start_all(settings, remote, usize::MAX, &start).await?);
        Ok(started)
    }

    /// Returns a link for each of the `players`, which come with their bots. At most `at_once` are launched at a time,
    /// so that a large field does not overrun its start-up time. Remote bots are waited for once the others have
    /// started.
    pub async fn fetch_all(
        &self,
        players: Vec<(u32, usize)>,
        leg: LegId,
        at_once: usize,
    ) -> anyhow::Result<Vec<(u32, Link)>> {
        let fetch = |bot, player| async move { anyhow::Ok((player, self.fetch(bot, leg).await?)) };
        let bots = players.into_iter().map(|(player, bot)| (bot, player)).collect();
        self.start_launched_then_remote(bots, at_once, fetch).await
    }

    /// Returns a link to the bot for this leg: an idle one, or else a new one.
    pub async fn fetch(&self, bot: usize, leg: LegId) -> anyhow::Result<Link> {
        let settings = &self.settings.bots[bot];
        let log = log_path(&self.logs, bot, &settings.name, leg);
        let link = match self.take_idle(bot, &log) {
            Some(link) => link,
            None => self.connect(bot, log).await?,
        };
        self.ledger.enter(&link, bot, leg);
        Ok(link)
    }

    /// Returns a link to a new process of a bot that has crashed in this leg. Each of a leg's restarts has a `number`,
    /// under which its output is logged.
    pub async fn restart(&self, bot: usize, leg: LegId, number: u32) -> anyhow::Result<Link> {
        let log = log_path(&self.logs, bot, &self.settings.bots[bot].name, leg);
        // An edit is no fault of the bot, so it stops play instead of costing a forfeit.
        self.launch.check_unchanged(&self.settings.bots[bot])?;
        let link = self.connect(bot, restart_log_path(&log, number)).await?;
        self.ledger.enter(&link, bot, leg);
        Ok(link)
    }

    /// Returns whether the bots play for a host.
    pub fn is_hosted(&self) -> bool {
        self.connected.is_some()
    }

    async fn connect(&self, bot: usize, log: PathBuf) -> anyhow::Result<Link> {
        let settings = &self.settings.bots[bot];
        let connected = async {
            self.launch.check_unchanged(settings)?;
            let env = self.launch.env(settings);
            let tables = self.settings.most_tables();
            let link = self.launcher.connect(settings, env, &self.settings.game, tables, Some(log)).await;
            // The process read its code at some time between the two checks.
            self.launch.check_unchanged(settings).and(link)
        };
        connected.await.map_err(|cause| BotDidNotStart { cause }.into())
    }

    /// Takes an idle link to the bot whose stream is still open. `log` is the file for its output in the next leg.
    fn take_idle(&self, bot: usize, log: &Path) -> Option<Link> {
        let mut idle = self.idle.lock();
        loop {
            let index = idle.iter().position(|&(kept, _)| kept == bot)?;
            let (_, mut link) = idle.remove(index)?;
            if link.may_reconnect() || link.is_open() {
                // It may have been started for another leg, whose own process will need that name for its log.
                if let Some(process) = link.process.as_ref().filter(|_| link.turn_ids.none_used()) {
                    process.log_path.move_to(log.to_owned());
                }
                return Some(link);
            }
        }
    }

    /// Takes a bot back after a job. `must_forget` says that the job's deals are played again in another.
    pub async fn give_back(&self, bot: usize, link: Link, must_forget: bool) {
        let settings = &self.settings.bots[bot];
        if let Some(process) = link.process.as_ref().filter(|_| settings.stateless) {
            process.empty_scratch();
        }
        if settings.stateless || (settings.remembers() && !must_forget) {
            if let Some(process) = &link.process {
                process.meter.charge_so_far();
            }
            self.keep(bot, link).await;
        } else {
            link.close().await;
        }
    }

    /// Makes a link idle. If too many are, it closes the one that has waited longest and can be started again.
    async fn keep(&self, bot: usize, link: Link) {
        let surplus = {
            let mut idle = self.idle.lock();
            idle.push_back((bot, link));
            let is_replaceable = |(bot, _): &(usize, Link)| !self.settings.bots[*bot].remembers();
            let is_over_the_limit = idle.iter().filter(|kept| is_replaceable(kept)).count() > MAX_IDLE;
            let oldest = idle.iter().position(is_replaceable);
            oldest.filter(|_| is_over_the_limit).and_then(|oldest| idle.remove(oldest))
        };
        if let Some((_, link)) = surplus {
            link.close().await;
        }
    }

    /// Ends the idle bots' streams, and waits for their processes to exit.
    pub async fn close_idle(&self) {
        join_all(self.take_all_idle().into_iter().map(|(_, link)| link.close())).await;
    }
}
