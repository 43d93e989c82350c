//! Restarts the bots that have crashed in a step.

use std::{collections::HashMap, time::Instant};

use anyhow::ensure;
use felt_arena_referee::{
    formats::Job,
    play::DueRestart,
    record::{ProcessExit, Recorder},
};
use felt_arena_text::counted;

use super::{Scheduler, bot_pool::BotDidNotStart, driver::Driver};
use crate::grpc::Link;

/// A `Restarter` carries out the restarts of one job.
pub(super) struct Restarter<'a> {
    scheduler: &'a Scheduler,
    job: &'a Job<'a>,
    /// This counts the new processes of each player, so that each gets a log of its own.
    launches: HashMap<u32, u32>,
}

/// A bot's new process, which is ready to take the old one's seat.
struct Replacement {
    player: u32,
    link: Link,
    old_exit: Option<ProcessExit>,
}

impl<'a> Restarter<'a> {
    pub fn new(scheduler: &'a Scheduler, job: &'a Job<'a>) -> Self {
        Self { scheduler, job, launches: HashMap::new() }
    }

    /// Restarts the bots that the referee's last step has made due. One that does not come back forfeits.
    pub async fn restart_due(
        &mut self,
        driver: &mut Driver<'_>,
        recorder: &mut Recorder,
    ) -> anyhow::Result<()> {
        let due = driver.referee.take_due_restarts();
        if due.is_empty() {
            return Ok(());
        }
        let began = Instant::now();
        let mut replacements = Vec::new();
        for DueRestart { player, has_crashed } in due {
            let old_exit = driver.shut_down(player).await;
            match self.launch(player, driver.referee.tables()).await {
                Ok(link) => replacements.push(Replacement { player, link, old_exit }),
                Err(error) if has_crashed && self.is_a_forfeit(&error) => {
                    let message = format!("{error:#}");
                    tracing::warn!("a restart has failed, so the bot forfeits: {message}");
                    driver.referee.fail_restart(player, message.lines().next().unwrap_or_default());
                }
                Err(error) => return Err(error),
            }
        }
        // Nothing is awaited from here to the next step, so a run that is stopped has all of this step or none of it.
        for Replacement { player, link, old_exit } in replacements {
            driver.restart(player, link, old_exit, recorder);
        }
        // A crash must not run down a tournament's level.
        driver.leave_out(began.elapsed());
        Ok(())
    }

    /// Returns whether a restart that fails in this way makes its bot forfeit. Any other failure stops the run, which
    /// can go on later. A host would close the match as it stands, and so void the hands in play.
    fn is_a_forfeit(&self, error: &anyhow::Error) -> bool {
        error.is::<BotDidNotStart>() || error.is::<TooFewTables>() || self.scheduler.bots.is_hosted()
    }

    async fn launch(&mut self, player: u32, tables: u32) -> anyhow::Result<Link> {
        let launches = self.launches.entry(player).or_default();
        *launches += 1;
        let bot = self.job.match_plan.bots[player as usize];
        let link = self.scheduler.bots.restart(bot, self.job.first_leg, *launches).await?;
        ensure!(link.hello().max_tables.max(1) >= tables, TooFewTables(tables));
        Ok(link)
    }
}

/// A new process cannot play as many tables as its job has.
#[derive(Debug, thiserror::Error)]
#[error("its new process cannot play the {} of the match", counted(u64::from(*.0), "table"))]
struct TooFewTables(u32);
