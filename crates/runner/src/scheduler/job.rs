//! Plays one job from where the store has it, and releases its bots.

use std::time::Duration;

use felt_arena_referee::{
    formats::{AfterReplay, Job, ReplayingFormat},
    plan::LegId,
    play::{JobOutcome, PlayerOutcome, Referee, ReplayDiff, StrictFault},
    record::{StoredPlay, fault_name},
    settings::BotSettings,
};
use felt_arena_store::{BlockSaver, StoreClosed};
use felt_arena_text::{grouped, printable, quoted};
use futures_util::{
    FutureExt, StreamExt,
    future::{BoxFuture, try_join_all},
    stream::BoxStream,
};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::{Scheduler, driver::Driver, resending::resent_to, restarts::Restarter};
use crate::grpc::Link;

/// A batch system ends a shard by signalling all its processes, in any order. A bot that dies of that has not
/// forfeited, so a shard waits this long for its own signal before it records a forfeit.
const FORFEIT_DELAY: Duration = Duration::from_secs(2);

/// A `StrictPlayError` is the error with which strict play stops at a fault.
#[derive(Debug, thiserror::Error)]
#[error("{text}")]
pub struct StrictPlayError {
    text: String,
    /// This is the leg and the number of the hand with the fault, if it was in one.
    pub hand: Option<(LegId, u64)>,
}

/// A job in play. However play ends, and even if its task is cancelled, the answers so far are saved.
struct JobInPlay<'a, 'job> {
    driver: &'a mut Driver<'job>,
    saver: &'a mut BlockSaver,
}

impl JobInPlay<'_, '_> {
    /// Gets the open turns answered, and saves the answers from time to time while a slow bot gives them.
    async fn exchange(&mut self) -> Result<(), StoreClosed> {
        while timeout(BlockSaver::SAVE_EVERY, self.driver.exchange()).await.is_err() {
            self.saver.save_while_waiting(&self.driver.referee)?;
        }
        Ok(())
    }
}

impl Drop for JobInPlay<'_, '_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.saver.save_at_stop(&self.driver.referee);
        }
    }
}

impl Scheduler {
    /// Returns the players who must be there, each with its bot. A job that is over is only sent again to persistent
    /// bots, which learned from it.
    pub(super) fn needed_players(&self, job: &Job, stored: &StoredPlay) -> Vec<(u32, usize)> {
        let is_needed = |&(_, bot): &(u32, usize)| {
            self.bots.can_fetch(bot) && (!stored.is_whole || self.must_relearn(&self.settings.bots[bot]))
        };
        job.field().into_iter().filter(is_needed).collect()
    }

    /// Returns whether the bot lost what it had learned when the run was stopped.
    pub(super) fn must_relearn(&self, bot: &BotSettings) -> bool {
        self.plan.is_resumed && bot.persistent && !bot.is_remote()
    }

    /// Plays a job. `links` are there from the start, and `late_links` may come.
    /// Once `stop_dealing` is cancelled, a ladder's leg ends with the hands on its tables.
    ///
    /// The future is boxed so that it is compiled with this crate, which is optimised more than the `arena` program.
    pub(super) fn play_job<'a>(
        &'a self,
        job: &'a Job<'_>,
        stored: StoredPlay,
        links: Vec<(u32, Link)>,
        late_links: BoxStream<'a, (u32, Link)>,
        stop_dealing: Option<&'a CancellationToken>,
    ) -> BoxFuture<'a, anyhow::Result<()>> {
        self.play_to_the_end(job, stored, links, late_links, stop_dealing).boxed()
    }

    async fn play_to_the_end(
        &self,
        job: &Job<'_>,
        stored: StoredPlay,
        links: Vec<(u32, Link)>,
        late_links: BoxStream<'_, (u32, Link)>,
        stop_dealing: Option<&CancellationToken>,
    ) -> anyhow::Result<()> {
        let was_whole = stored.is_whole;
        let (mut driver, mut saver) = self.set_up(job, stored, links);
        let mut late_links = late_links.fuse();
        let mut restarter = Restarter::new(self, job);
        let mut play = JobInPlay { driver: &mut driver, saver: &mut saver };
        loop {
            while let Some((player, link)) = late_links.next().now_or_never().flatten() {
                play.driver.seat(player, link);
            }
            if stop_dealing.is_some_and(CancellationToken::is_cancelled) {
                play.driver.referee.stop_dealing();
            }
            if !play.driver.advance(&mut play.saver.recorder)? {
                break;
            }
            play.saver.save_due(&mut play.driver.referee).await?;
            play.exchange().await?;
            if self.plan.shard.is_some() && play.driver.referee.has_new_forfeit() {
                tokio::time::sleep(FORFEIT_DELAY).await;
            }
            restarter.restart_due(play.driver, &mut play.saver.recorder).await?;
        }
        play.saver.save_all(&mut play.driver.referee).await?;
        drop(play);

        let (JobOutcome { players, strict_fault, replay_diff }, links) = driver.finish().await;
        self.warn_of_differences(job, replay_diff);
        let players = players.into_iter().zip(links).collect();
        match strict_fault {
            Some(fault) => Err(self.strict_stop(job, fault, players).await.into()),
            None => self.end_job(job, players, was_whole).await,
        }
    }

    /// Returns a driver whose referee first replays what is stored of the job, and the saver for the new hands.
    fn set_up<'a>(
        &self,
        job: &Job<'a>,
        stored: StoredPlay,
        links: Vec<(u32, Link)>,
    ) -> (Driver<'a>, BlockSaver) {
        let config = job.config(&stored).for_bots(links.iter().map(|(_, link)| link.hello()));
        let mut saver =
            BlockSaver::new(Some(&self.storage.store).filter(|_| !stored.is_whole), job, config.tables());
        saver.saves_unfinished_hands = !self.is_redealt_after_a_stop(job);
        saver.recorder.start_at(job.first_leg, job.range.start);
        for (leg, hands) in stored.hands() {
            saver.recorder.start_at(leg, job.range.start + hands);
        }

        let after_replay = if stored.is_whole {
            AfterReplay::Stop
        } else {
            AfterReplay::Play { redealt: self.redealing_invocation(job) }
        };
        let resent = |bot: usize| resent_to(&self.settings.bots[bot]);
        let mut format = ReplayingFormat::new(job, &config, stored, resent, after_replay);
        for player in 0..job.match_plan.bots.len() as u32 {
            if links.iter().all(|(present, _)| *present != player) {
                format.mark_absent(player);
            }
        }

        let has_processes = links.iter().any(|(_, link)| link.process.is_some());
        let referee = Referee::new(config, Box::new(format)).with_replay_diff(ReplayDiff::keeping(1));
        let mut driver = Driver::new(referee, links);
        driver.cores = has_processes.then(|| self.bots.launcher.cores.clone());
        (driver, saver)
    }

    /// Returns whether a stop makes the job go on with other decks. Nobody knows which of the coming deals a remote bot
    /// saw before it.
    fn is_redealt_after_a_stop(&self, job: &Job) -> bool {
        job.match_plan.legs == 1 && job.match_plan.bots.iter().any(|&bot| self.settings.bots[bot].is_remote())
    }

    /// Returns the invocation whose decks the job's new hands get, or 0 for the planned decks.
    fn redealing_invocation(&self, job: &Job) -> u32 {
        let may_have_seen =
            self.plan.key(job.match_plan).stored_as.is_some() && self.is_redealt_after_a_stop(job);
        if may_have_seen { self.storage.reader.lock().invocation } else { 0 }
    }

    fn quoted_name(&self, job: &Job, player: u32) -> String {
        quoted(&self.settings.bots[job.match_plan.bots[player as usize]].name)
    }

    /// Warns if a bot answered the replayed hands differently from how it had played them.
    fn warn_of_differences(&self, job: &Job, mut diff: ReplayDiff) {
        let counts = format!("{} of {}", grouped(diff.differing), grouped(diff.decisions));
        if let Some(first) = diff.differences().first() {
            tracing::warn!(
                "{counts} stored decisions were answered differently this time, first by {} in hand {} of match {}. \
                 The stored hands stand, but the run may differ from an unbroken one",
                self.quoted_name(job, first.player),
                first.location.hand,
                first.location.leg.match_number,
            );
        }
    }

    /// Returns the error for a fault in strict play. It has the last output of a bot that forfeited.
    async fn strict_stop(
        &self,
        job: &Job<'_>,
        strict_fault: StrictFault,
        players: Vec<(PlayerOutcome, Link)>,
    ) -> StrictPlayError {
        let StrictFault { player, fault, hand } = strict_fault;
        let mut text = format!(
            "strict play has stopped at a fault of {}: {}: {}",
            self.quoted_name(job, player),
            fault_name(fault.code),
            printable(&fault.detail)
        );
        let forfeited =
            players.into_iter().find(|(outcome, _)| outcome.player == player && outcome.forfeit.is_some());
        if let Some((_, link)) = forfeited
            && let Some(exit) = link.close().await
        {
            text += &format!("\n  Its process {}.\n{}", exit.exit, exit.last_lines());
        }
        StrictPlayError { text, hand }
    }

    /// Releases the bots. Unless the job `was_whole` already, this stores its forfeits, and that it is whole now.
    async fn end_job(
        &self,
        job: &Job<'_>,
        mut players: Vec<(PlayerOutcome, Link)>,
        was_whole: bool,
    ) -> anyhow::Result<()> {
        let first_leg = job.first_leg;
        let times: Vec<_> = players
            .iter_mut()
            .map(|(outcome, _)| (outcome.player, std::mem::take(&mut outcome.decision_times)))
            .collect();
        let released = players.into_iter().map(|(PlayerOutcome { player, forfeit, .. }, link)| async move {
            let Some(forfeit) = forfeit else {
                // A remote bot's only way to forget the cards is to connect again.
                let must_forget = job.match_plan.legs > 1;
                self.bots.give_back(job.match_plan.bots[player as usize], link, must_forget).await;
                return Ok(());
            };
            let record = forfeit.to_record(player, first_leg, link.close().await);
            if was_whole {
                return Ok(());
            }
            self.storage.store.write(move |writer| writer.add_forfeit(&record)).await
        });
        try_join_all(released).await?;
        self.bots.ledger.save(&self.plan, &self.storage.store).await?;
        if !was_whole {
            self.storage.store.write(move |writer| writer.end_job(first_leg, &times)).await?;
        }
        Ok(())
    }
}
