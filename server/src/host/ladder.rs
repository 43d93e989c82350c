//! The host's ladder, whose matches are opened, played and closed here.

use std::{collections::HashSet, sync::Arc};

use felt_arena_referee::{
    plan::{MatchKey, MatchPlan, Plan},
    record::HandSource,
};
use felt_arena_runner::scheduler::{HostedExtent, HostedPlay, RunStorage};
use felt_arena_scoring::served_result_json;
use itertools::Itertools;

use super::{Host, matchmaking::Precedence, play::PlayKind};

impl Host {
    /// Resumes the matches that were open when the host stopped. One with a remote bot is closed as it stands: the
    /// hands that were in play are void, and its seed deals no more.
    pub(super) async fn resume_matches(&mut self) -> anyhow::Result<()> {
        for match_plan in self.run.matches.iter().filter(|stored| !stored.is_closed).cloned().collect_vec() {
            let is_ready = |&bot: &usize| {
                let entrant = self.entrants.by_name.get(&self.entrants.settings.bots[bot].name);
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
        let settings = Arc::clone(&self.entrants.settings);
        let bots = self
            .entrants
            .by_name
            .iter()
            .map(|(name, entrant)| (name.as_str(), settings.bots[entrant.bot].owner()));
        self.fair_share.update(&self.launcher, bots);
        for precedence in [Precedence::WithinShare, Precedence::Everyone] {
            self.open_matches(self.next_lineups(registered, precedence)).await?;
        }
        Ok(())
    }

    async fn open_matches(&mut self, lineups: Vec<Vec<usize>>) -> anyhow::Result<()> {
        let settings = Arc::clone(&self.entrants.settings);
        for bots in lineups {
            let remembers = bots.iter().any(|&bot| settings.bots[bot].remembers());
            let is_duplicate = settings.duplicate != Some(false) && !remembers;
            self.last_match_number += 1;
            let mut match_plan = MatchPlan::new(self.last_match_number, bots, settings.hands, is_duplicate);
            match_plan.seed = Some(hex::encode(rand::random::<[u8; 32]>()));
            let seed_hash = match_plan.seed_hash(&settings);
            let opened = match_plan.clone();
            self.store.write_synced(move |writer| writer.open_match(&opened, &seed_hash)).await?;
            self.start_match(match_plan);
        }
        Ok(())
    }

    fn start_match(&mut self, match_plan: MatchPlan) {
        let settings = Arc::clone(&self.entrants.settings);
        let number = match_plan.number;
        let bots = match_plan.bots.iter().map(|&bot| &settings.bots[bot].name).join(", ");
        tracing::info!(number, bots, seed_hash = match_plan.seed_hash(&settings), "a match begins");
        let plan =
            Plan { matches: vec![match_plan.clone()], keys: vec![MatchKey::default()], ..Plan::default() };
        let reader = self.referees_reader.clone();
        let storage = RunStorage { store: self.store.clone(), reader, logs: self.folder.logs(1) };
        let launch = Arc::clone(&self.launch);
        let play = HostedPlay {
            settings,
            launch,
            plan,
            storage,
            extent: HostedExtent::Match { stop_dealing: Default::default() },
        };
        let metrics = self.metrics.clone();
        let closing = self.close_match(match_plan.clone());
        self.start_play(play, match_plan.bots, PlayKind::Match, move |result| async move {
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
                run.catch_up_on_bots()?;
                anyhow::Ok((
                    served_result_json(&*run, &scored)?,
                    run.forfeits(&scored)?,
                    run.hands_stored(&scored)?,
                ))
            });
            let (result, forfeits, hands) = scoring.await??;
            let number = match_plan.number;
            store.write_synced(move |writer| writer.close_match(number, &result)).await?;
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
