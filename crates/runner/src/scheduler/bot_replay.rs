//! Sends a run's stored hands to bots as they are now, for `arena replay --bot`.

use std::collections::BTreeMap;

use felt_arena_referee::{
    formats::{AfterReplay, Job, PlannedHands, ReplayingFormat, Resent, ScriptHook, deal_again},
    plan::{LegId, MatchPlan},
    play::{DueRestart, Format, JobConfig, PlayerOutcome, Referee, ReplayDiff, Script, StandInOutcome},
    record::{HandRecord, Recorder},
    settings::{BotSettings, OnCrash, Settings},
};
use felt_arena_store::{RunReader, SharedReader};
use futures_util::future::BoxFuture;

use super::driver::Driver;
use crate::{
    grpc::Link,
    launcher::{Env, Launcher},
};

/// A `StandIn` is a bot that takes the place of one that played.
pub struct StandIn {
    pub settings: BotSettings,
    pub env: Env,
}

/// A `FocusedHand` is the one hand that is of interest. Nothing after it is sent.
pub struct FocusedHand<'a> {
    pub match_plan: &'a MatchPlan,
    /// This is the hand's number in its match.
    pub hand: u64,
    pub record: &'a HandRecord,
    /// This is passed on as [`Script::plays_on`].
    pub plays_on: Option<usize>,
    pub breakpoint: Option<Breakpoint>,
}

/// A `Breakpoint` is a decision that is sent alone, once a person is ready for it.
pub struct Breakpoint {
    /// This is the index of the decision among the hand's events.
    pub event: usize,
    /// The decision is sent once this has resolved.
    pub until_ready: BoxFuture<'static, ()>,
}

/// A `BotReplay` replays stored hands with stand-ins, and holds what came of it. A bot goes by its index in the run's
/// settings.
pub struct BotReplay<'a> {
    run: &'a RunReader,
    /// These are the run's settings, with the stand-ins in place of the bots that played.
    settings: Settings,
    /// These are the variables of each stand-in.
    stand_in_envs: BTreeMap<usize, Env>,
    /// These are the links of the stand-ins whose processes last from one job to the next.
    idle: BTreeMap<usize, Link>,
    until_ready: Option<BoxFuture<'static, ()>>,
    pub diff: ReplayDiff,
    pub exits: BTreeMap<usize, StandInOutcome>,
}

impl<'a> BotReplay<'a> {
    /// Prepares a replay in which each of the `stand_ins` takes the place of the bot with that index.
    pub fn new(run: &'a RunReader, stand_ins: BTreeMap<usize, StandIn>, diff: ReplayDiff) -> Self {
        // A stand-in's own crash is what its author wants to hear of, so it ends the replay.
        let mut settings = Settings { strict: false, on_crash: OnCrash::Forfeit, ..run.settings.clone() };
        let mut envs = BTreeMap::new();
        for (bot, stand_in) in stand_ins {
            let BotSettings { buy_in, late_entry, .. } = settings.bots[bot];
            settings.bots[bot] = BotSettings { buy_in, late_entry, ..stand_in.settings };
            envs.insert(bot, stand_in.env);
        }
        Self {
            run,
            settings,
            stand_in_envs: envs,
            idle: BTreeMap::new(),
            until_ready: None,
            diff,
            exits: BTreeMap::new(),
        }
    }

    /// Gives the stand-ins all the time that they want, as one in a debugger needs.
    pub fn turn_the_clock_off(&mut self) {
        self.settings.clock.decision_time = None;
    }

    /// Replays these matches, or up to the focused hand, unless `stop` comes first. No process is left after it.
    pub async fn play(
        &mut self,
        matches: &[&MatchPlan],
        focus: Option<FocusedHand<'_>>,
        stop: impl Future<Output = anyhow::Error>,
    ) -> anyhow::Result<()> {
        let launcher = Launcher::open(1).await?;
        let outcome = tokio::select! {
            outcome = self.replay(&launcher, matches, focus) => outcome,
            reason = stop => Err(reason),
        };
        for (bot, link) in std::mem::take(&mut self.idle) {
            self.exits.entry(bot).or_default().exit = link.close().await;
        }
        launcher.close().await;
        outcome
    }

    async fn replay(
        &mut self,
        launcher: &Launcher,
        matches: &[&MatchPlan],
        focus: Option<FocusedHand<'_>>,
    ) -> anyhow::Result<()> {
        let Some(FocusedHand { match_plan, hand, record, plays_on, breakpoint }) = focus else {
            return self.replay_jobs(launcher, matches, None, None).await;
        };
        let stop_at = breakpoint.as_ref().map(|breakpoint| breakpoint.event);
        self.until_ready = breakpoint.map(|breakpoint| breakpoint.until_ready);
        let watch = move |script: &mut Script| {
            script.is_watched = true;
            script.plays_on = plays_on;
            script.stop_at = stop_at;
        };
        if !self.stand_in_envs.keys().all(|&bot| self.settings.bots[bot].stateless) {
            let last_hand = (match_plan.leg(match_plan.locate(hand).0), hand);
            return self.replay_jobs(launcher, matches, Some(last_hand), Some(Box::new(watch))).await;
        }

        // Bots that remember nothing need none of the earlier hands.
        let mut planned = deal_again(self.run, match_plan, hand, record)?;
        watch(planned.script.insert(Script::new(record.clone(), 0)));
        let links = self.fetch(launcher, (0..).zip(match_plan.bots.iter().copied())).await?;
        let config = JobConfig::new(&self.settings, match_plan, 1);
        self.drive(launcher, config, Box::new(PlannedHands::new([planned], 1)), match_plan, links).await
    }

    /// Replays the jobs that hold the `matches`, and the earlier ones that the stand-ins would have learned from.
    async fn replay_jobs(
        &mut self,
        launcher: &Launcher,
        matches: &[&MatchPlan],
        last_hand: Option<(LegId, u64)>,
        mut hook: Option<ScriptHook>,
    ) -> anyhow::Result<()> {
        let run = self.run;
        let reader = SharedReader::new(RunReader::open(&run.dir)?);
        let last_match = matches.last().map_or(0, |match_plan| match_plan.number);
        for (match_plan, leg) in
            Job::starts_in(&run.settings, &run.matches).take_while(|(first, _)| first.number <= last_match)
        {
            let job = Job::new(&run.settings, match_plan, leg, run)?;
            let is_wanted = job.holds_any(matches) && last_hand.is_none_or(|(last, _)| last.leg == leg);
            let mut field = job.field();
            field.retain(|&(_, bot)| is_wanted || self.keeps_its_memory(bot, match_plan));
            let links = self.fetch(launcher, field).await?;
            if links.is_empty() {
                continue;
            }

            let stored = reader.stored_play(&job)?;
            let config = JobConfig::new(&self.settings, match_plan, stored.tables.unwrap_or(1))
                .for_bots(links.iter().map(|(_, link)| link.hello()));
            let after_replay = match last_hand.filter(|_| is_wanted) {
                Some((leg, hand)) => AfterReplay::StopAtHand(leg, hand, hook.take()),
                None => AfterReplay::Stop,
            };
            let format = ReplayingFormat::new(&job, &config, stored, |_| Resent::Everything, after_replay);
            // What a bot is sent only for its memory's sake is not compared.
            let set_aside = (!is_wanted).then(|| std::mem::take(&mut self.diff));
            self.drive(launcher, config, Box::new(format), match_plan, links).await?;
            if let Some(diff) = set_aside {
                self.diff = diff;
            }
            if self.exits.values().any(|outcome| outcome.forfeit.is_some()) {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether the bot that played went on to its next match with what it had learned in this one.
    fn keeps_its_memory(&self, bot: usize, match_plan: &MatchPlan) -> bool {
        self.run.settings.bots[bot].remembers() && match_plan.legs == 1 && !self.settings.bots[bot].stateless
    }

    /// Returns a link for each player of the `field` that has a stand-in.
    async fn fetch(
        &mut self,
        launcher: &Launcher,
        field: impl IntoIterator<Item = (u32, usize)>,
    ) -> anyhow::Result<Vec<(u32, Link)>> {
        let mut links = Vec::new();
        for (player, bot) in field {
            let Some(env) = self.stand_in_envs.get(&bot) else { continue };
            let link = match self.idle.remove(&bot) {
                Some(link) => link,
                None => {
                    let tables = self.settings.most_tables();
                    launcher.connect(&self.settings.bots[bot], env, &self.settings.game, tables, None).await?
                }
            };
            links.push((player, link));
        }
        Ok(links)
    }

    /// Restarts stand-ins at the steps at which the bots that played were restarted, so that they remember no more than
    /// those did. One that a person has started stays as it is.
    async fn replay_restarts(
        &mut self,
        launcher: &Launcher,
        driver: &mut Driver<'_>,
        match_plan: &MatchPlan,
    ) -> anyhow::Result<()> {
        for DueRestart { player, .. } in driver.referee.take_due_restarts() {
            let bot = match_plan.bots[player as usize];
            if self.settings.bots[bot].is_remote() {
                continue;
            }
            driver.shut_down(player).await;
            for (player, link) in self.fetch(launcher, [(player, bot)]).await? {
                driver.restart(player, link, None, &mut Recorder::new(match_plan.leg(1)));
            }
        }
        Ok(())
    }

    /// Plays one job with these links, and keeps those that the next job can use.
    async fn drive(
        &mut self,
        launcher: &Launcher,
        config: JobConfig,
        format: Box<dyn Format + '_>,
        match_plan: &MatchPlan,
        links: Vec<(u32, Link)>,
    ) -> anyhow::Result<()> {
        let config = config.with_opponent_ids_of(&self.run.settings, match_plan);
        let referee = Referee::new(config, format).with_replay_diff(std::mem::take(&mut self.diff));
        let mut driver = Driver::new(referee, links);
        // A replay stores nothing, so each step gets a new recorder.
        while driver.advance(&mut Recorder::new(match_plan.leg(1)))? {
            driver.exchange().await;
            self.replay_restarts(launcher, &mut driver, match_plan).await?;
            if let Some(until_ready) = self.until_ready.take_if(|_| driver.referee.is_at_breakpoint()) {
                until_ready.await;
            }
        }
        let (outcome, links) = driver.finish().await;
        self.diff = outcome.replay_diff;
        for (PlayerOutcome { player, forfeit, .. }, link) in outcome.players.into_iter().zip(links) {
            let bot = match_plan.bots[player as usize];
            if forfeit.is_none()
                && (self.settings.bots[bot].stateless || self.keeps_its_memory(bot, match_plan))
            {
                self.idle.insert(bot, link);
            } else {
                self.exits.insert(bot, StandInOutcome { forfeit, exit: link.close().await });
            }
        }
        Ok(())
    }
}
