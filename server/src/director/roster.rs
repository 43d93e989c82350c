//! Finds a connected bot for each leg: a fresh process, or one that may be used again.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use futures_util::{StreamExt, TryStreamExt, future::join_all, stream};

use crate::{
    config::{Command, Settings},
    plan::LegId,
    store::log_path,
    transport::{Launcher, Link},
};

/// The most processes that are kept waiting just to save their start-up. Each holds memory.
pub(super) const MAX_IDLE: usize = 32;

/// A bot, by its place in the settings, that did not come to the table.
#[derive(Debug, thiserror::Error)]
#[error("{cause:#}")]
pub struct NoShow {
    pub bot: usize,
    cause: anyhow::Error,
}

pub(super) struct Roster {
    pub launcher: Arc<Launcher>,
    settings: Arc<Settings>,
    dir: PathBuf,
    /// At a host, the only remote bots that will come.
    visitors: Option<Vec<usize>>,
    /// Longest waiting first.
    idle: Mutex<VecDeque<(usize, Link)>>,
}

impl Roster {
    pub fn new(launcher: &Arc<Launcher>, settings: &Arc<Settings>, dir: &Path) -> Self {
        Self {
            launcher: Arc::clone(launcher),
            settings: Arc::clone(settings),
            dir: dir.to_owned(),
            visitors: None,
            idle: Mutex::default(),
        }
    }

    pub fn with_visitors(self, links: Vec<(usize, Link)>) -> Self {
        Self {
            visitors: Some(links.iter().map(|&(bot, _)| bot).collect()),
            idle: Mutex::new(links.into()),
            ..self
        }
    }

    pub fn can_fetch(&self, bot: usize) -> bool {
        self.settings.bots[bot].run != Command::Remote
            || self.visitors.as_ref().is_none_or(|visitors| visitors.contains(&bot))
    }

    /// The bots that remember.
    pub fn take_back(&self) -> Vec<(usize, Link)> {
        let mut idle = self.idle();
        let (kept, others): (VecDeque<_>, _) =
            std::mem::take(&mut *idle).into_iter().partition(|&(bot, _)| self.settings.bots[bot].remembers());
        *idle = others;
        kept.into()
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<(usize, Link)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts every bot once, so that a broken one stops the run before its first hand and not after an hour.
    pub async fn call_the_roll(
        &self,
        mut first_legs: Vec<(usize, LegId)>,
        at_once: usize,
    ) -> anyhow::Result<()> {
        let call = async |(bot, leg)| {
            let link = self.fetch(bot, leg).await?;
            self.keep(bot, link).await;
            Ok(())
        };
        // People come last, all at once: nobody should attach a debugger to a run that cannot start.
        let remote: Vec<_> =
            first_legs.extract_if(.., |(bot, _)| self.settings.bots[*bot].run == Command::Remote).collect();
        stream::iter(first_legs).map(Ok).try_for_each_concurrent(at_once, &call).await?;
        stream::iter(remote).map(Ok).try_for_each_concurrent(None, &call).await
    }

    pub async fn fetch(&self, bot: usize, leg: LegId) -> anyhow::Result<Link> {
        let log = log_path(&self.dir, bot, &self.settings.bots[bot].name, leg);
        match self.take_idle(bot, &log) {
            Some(link) => Ok(link),
            None => self
                .launcher
                .connect(&self.settings.bots[bot], &self.settings.game, Some(log))
                .await
                .map_err(|cause| NoShow { bot, cause }.into()),
        }
    }

    fn take_idle(&self, bot: usize, log: &Path) -> Option<Link> {
        let mut idle = self.idle();
        loop {
            let place = idle.iter().position(|&(kept, _)| kept == bot)?;
            let (_, mut link) = idle.remove(place)?;
            if link.may_come_back() || link.is_open() {
                // The roll call may have started it for another leg, whose own process will need that name.
                if link.turns == 0 {
                    link.move_log(log.to_owned());
                }
                return Some(link);
            }
        }
    }

    /// Takes a bot back after a leg. `must_forget` says that the leg's deals are played again in another.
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
            let mut idle = self.idle();
            idle.push_back((bot, link));
            let spare = |(bot, _): &(usize, Link)| !self.settings.bots[*bot].remembers();
            let oldest = idle
                .iter()
                .position(spare)
                .filter(|_| idle.iter().filter(|kept| spare(kept)).count() > MAX_IDLE);
            oldest.and_then(|place| idle.remove(place))
        };
        if let Some((_, link)) = surplus {
            link.close().await;
        }
    }

    /// Ends the waiting bots' streams, and lets them exit in their own time.
    pub async fn send_home(&self) {
        let idle = std::mem::take(&mut *self.idle());
        join_all(idle.into_iter().map(|(_, link)| link.close())).await;
    }
}
