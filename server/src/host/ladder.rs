//! The host's ladder, whose matches are opened, played and closed here.

use std::{collections::HashSet, sync::Arc};

use felt_arena_referee::{
    plan::{MatchKey, MatchPlan, Plan},
    record::HandSource,
};
use felt_arena_runner::scheduler::{HostedPlay, RunStorage};
use felt_arena_scoring::served_result_json;
use itertools::Itertools;

use super::{
    Host,
    lineups::{Candidate, LineupRules, choose_lineups},
    play::InPlay,
};

impl Host {
    /// Resumes the matches that were open when the host stopped. One with a remote bot is closed as it stands: the
    /// hands that were in play are void, and its seed deals no more.
    pub(super) async fn resume_matches(&mut self) -> anyhow::Result<()> {
        for match_plan in self.run.matches.iter().filter(|stored| !stored.is_closed).cloned().collect_vec() {
            let is_ready = |&bot: &usize| {
                let entrant = self.roster.entrants.get(&self.roster.settings.bots[bot].name);
                entrant
                    .is_some_and(|found| found.bot == bot && found.is_launched && found.idle_time().is_some())
            };
            if match_plan.bots.iter().all(is_ready) {
                self.start_match(match_plan);
            } else {
                self.close_match(match_plan).await?;
            }
        }
        self.served.catch_up(&self.run)
    }

    /// Starts the most useful matches among the free bots, but for those that are `registered` for an event.
    pub(super) async fn start_matches(&mut self, registered: &HashSet<String>) -> anyhow::Result<()> {
        let settings = Arc::clone(&self.roster.settings);
        for bots in self.next_lineups(registered) {
            let remembers = bots.iter().any(|&bot| settings.bots[bot].remembers());
            let is_duplicate = settings.duplicate != Some(false) && !remembers;
            self.last_match_number += 1;
            let mut match_plan = MatchPlan::new(self.last_match_number, bots, settings.hands, is_duplicate);
            match_plan.seed = Some(hex::encode(rand::random::<[u8; 32]>()));
            let seed_hash = match_plan.seed_hash(&settings);
            let opened = match_plan.clone();
            self.store.write(move |writer| writer.open_match(&opened, &seed_hash)).await?;
            self.start_match(match_plan);
        }
        Ok(())
    }

    fn next_lineups(&self, registered: &HashSet<String>) -> Vec<Vec<usize>> {
        let settings = &self.roster.settings;
        let unregistered = self.roster.entrants.iter().filter(|(name, _)| !registered.contains(*name));
        let available = unregistered.filter(|(_, entrant)| entrant.is_available_for(&settings.game));
        let candidates = available.map(|(_, entrant)| Candidate {
            bot: entrant.bot,
            owner: settings.bots[entrant.bot].owner(),
            is_launched: entrant.is_launched,
            idle_time: entrant.idle_time(),
            hands: self.served.career(entrant.bot).hands,
        });
        let matches = || self.in_play.values().filter(|play| play.event.is_none());
        let has_launched_bot =
            |play: &&InPlay| play.bots.iter().any(|&bot| !play.settings.bots[bot].is_remote());
        let rules = LineupRules {
            seats: settings.game.seats,
            keeps_owners_apart: self.roster.keeps_owners_apart(&settings.game),
            launches_left: self.parallel_jobs.saturating_sub(matches().filter(has_launched_bot).count()),
        };
        let pairs_in_play: HashSet<[usize; 2]> =
            matches().flat_map(|play| play.bots.iter().copied().array_combinations()).collect();
        let enough_hands = settings.hands * u64::from(settings.repetitions);
        choose_lineups(&candidates.collect_vec(), rules, |one, other| {
            let hands = self.served.shared_hands(one, other);
            if hands >= enough_hands || pairs_in_play.contains(&[one.min(other), one.max(other)]) {
                return None;
            }
            // A match is worth what it would take off the variance of the pairing's mean result.
            let variance =
                if settings.game.seats == 2 { self.served.variance(one, other) } else { 1.0 / hands as f64 };
            Some(variance * (settings.hands as f64 / (hands + settings.hands) as f64))
        })
    }

    fn start_match(&mut self, match_plan: MatchPlan) {
        let settings = Arc::clone(&self.roster.settings);
        let number = match_plan.number;
        let bots = match_plan.bots.iter().map(|&bot| &settings.bots[bot].name).join(", ");
        tracing::info!(number, bots, seed_hash = match_plan.seed_hash(&settings), "a match begins");
        let plan =
            Plan { matches: vec![match_plan.clone()], keys: vec![MatchKey::default()], ..Plan::default() };
        let reader = self.referees_reader.clone();
        let storage = RunStorage { store: self.store.clone(), reader, logs: self.folder.logs(1) };
        let launch = Arc::clone(&self.launch);
        let play = HostedPlay { settings, launch, plan, storage, stop_dealing: Default::default() };
        let metrics = self.metrics.clone();
        let closing = self.close_match(match_plan.clone());
        self.start_play(play, match_plan.bots, None, move |result| async move {
            let forfeited = closing.await?;
            metrics.matches.inc();
            metrics.forfeits.inc_by(forfeited.len() as u64);
            if let Err(error) = result {
                tracing::warn!(number, "a match was cut short: {error:#}");
            }
            Ok(forfeited)
        });
    }

    /// Returns a future that scores what is by then stored of a match, which makes its seed public. The future gives
    /// the bots that forfeited. Matches are scored one at a time.
    fn close_match(&self, match_plan: MatchPlan) -> impl Future<Output = anyhow::Result<Vec<usize>>> + use<> {
        let store = self.store.clone();
        let reader = Arc::clone(&self.scoring_reader);
        async move {
            store.flush().await?;
            let mut run = reader.lock_owned().await;
            let scored = match_plan.clone();
            let scoring = tokio::task::spawn_blocking(move || {
                // The reader must know the bots that have entered since it was opened.
                run.catch_up()?;
                anyhow::Ok((
                    served_result_json(&*run, &scored)?,
                    run.forfeits(&scored)?,
                    run.hands_stored(&scored)?,
                ))
            });
            let (result, forfeits, hands) = scoring.await??;
            let number = match_plan.number;
            store.write(move |writer| writer.close_match(number, &result)).await?;
            store.flush().await?;
            for forfeit in &forfeits {
                let detail = &forfeit.detail;
                tracing::warn!(
                    number,
                    player = forfeit.player,
                    code = forfeit.code,
                    "a bot has forfeited: {detail}"
                );
            }
            tracing::info!(number, hands, seed = match_plan.seed, "a match is closed");
            Ok(forfeits.iter().map(|forfeit| match_plan.bots[forfeit.player]).collect())
        }
    }
}
