//! The host's ladder: opens matches, has them played, and closes them.

use std::{collections::HashSet, sync::Arc};

use felt_arena_referee::{
    plan::{MatchKey, MatchPlan, Plan},
    record::HandSource,
    settings::BotCommand,
};
use felt_arena_runner::scheduler::{BotDidNotStart, HostedPlay, RunStorage};
use felt_arena_scoring::result_of;
use felt_arena_store::{RunReader, StoreHandle};
use itertools::Itertools;
use tokio_util::sync::CancellationToken;

use super::{
    Host, Place, Returned,
    schedule::{self, Candidate, Table},
};

impl Host {
    /// Goes on with the matches that were open when the host stopped. One with a remote bot is closed as it stands: the
    /// hands that were in play are void, and its seed deals no more.
    pub(super) async fn reopen(&mut self) -> anyhow::Result<()> {
        for match_plan in
            self.run.matches.iter().filter(|match_plan| !match_plan.is_closed).cloned().collect::<Vec<_>>()
        {
            let is_ready = |&bot: &usize| {
                let entrant = self.field.entrants.get(&self.field.settings.bots[bot].name);
                entrant.is_some_and(|entrant| {
                    entrant.bot == bot && entrant.is_launched() && entrant.idle().is_some()
                })
            };
            if match_plan.bots.iter().all(is_ready) {
                self.start_match(match_plan);
            } else {
                close(&self.store, &self.scorer, match_plan).await?;
            }
        }
        self.served.catch_up(&self.run)
    }

    /// `held_back` are the bots that wait for an event.
    pub(super) async fn fill_tables(&mut self, held_back: &HashSet<String>) -> anyhow::Result<()> {
        let (settings, served) = (Arc::clone(&self.field.settings), &self.served);
        let there = self
            .field
            .entrants
            .iter()
            .filter(|(name, entrant)| entrant.is_there_for(&settings.game) && !held_back.contains(*name));
        let candidates: Vec<Candidate> = there
            .map(|(_, entrant)| Candidate {
                bot: entrant.bot,
                owner: settings.bots[entrant.bot].owner(),
                is_launched: entrant.is_launched(),
                idle: entrant.idle(),
                hands: served.career(entrant.bot).hands,
            })
            .collect();
        let (seats, enough) = (settings.game.seats, settings.hands * u64::from(settings.repetitions));
        let need = |one: usize, other: usize| {
            let hands = served.shared_hands(one, other);
            if hands >= enough || self.meeting.contains(&[one.min(other), one.max(other)]) {
                return None;
            }
            // What one more match would take off the square of the pairing's margin.
            let share = settings.hands as f64 / (hands + settings.hands) as f64;
            let doubt = if seats == 2 { served.doubt(one, other) } else { 1.0 / hands as f64 };
            Some(doubt * share)
        };
        let table = Table {
            seats,
            keeps_owners_apart: self.keeps_owners_apart(seats),
            launches: self.jobs.saturating_sub(self.launched),
        };
        for bots in schedule::lineups(&candidates, table, need) {
            let is_duplicate =
                settings.duplicate != Some(false) && !bots.iter().any(|&bot| settings.bots[bot].remembers());
            self.matches += 1;
            let seed = Some(hex::encode(rand::random::<[u8; 32]>()));
            let match_plan =
                MatchPlan { seed, ..MatchPlan::new(self.matches, bots, settings.hands, is_duplicate) };
            let opened = match_plan.clone();
            let seed_hash = match_plan.seed_hash(&settings);
            self.store.write(move |writer| writer.open_match(&opened, &seed_hash)).await?;
            self.start_match(match_plan);
        }
        Ok(())
    }

    fn start_match(&mut self, match_plan: MatchPlan) {
        let settings = Arc::clone(&self.field.settings);
        let names: Vec<&str> = match_plan.bots.iter().map(|&bot| &*settings.bots[bot].name).collect();
        tracing::info!(
            number = match_plan.number,
            bots = names.join(", "),
            seed_hash = match_plan.seed_hash(&settings),
            "a match begins"
        );
        let cut = CancellationToken::new();
        let links = match_plan
            .bots
            .iter()
            .filter_map(|&bot| Some((bot, self.field.send_off(&settings.bots[bot].name, Some(&cut))?)))
            .collect();
        let pairs: Vec<[usize; 2]> = match_plan.bots.iter().copied().array_combinations().collect();
        self.meeting.extend(&pairs);
        let is_launched = match_plan.bots.iter().any(|&bot| settings.bots[bot].run != BotCommand::Remote);
        self.launched += usize::from(is_launched);

        let plan =
            Plan { matches: vec![match_plan.clone()], keys: vec![MatchKey::default()], ..Plan::default() };
        let (store, scorer, launcher) = (self.store.clone(), self.scorer.clone(), Arc::clone(&self.launcher));
        let storage =
            RunStorage { store: store.clone(), reader: self.shelf.clone(), logs: self.folder.logs(1) };
        let booking = HostedPlay {
            settings: Arc::clone(&settings),
            launch: Arc::clone(&self.launch),
            plan,
            storage,
            stop_dealing: cut,
        };
        let metrics = self.metrics.clone();
        self.tables.spawn(async move {
            // No card is dealt from a seed that a crash could lose.
            store.flush().await?;
            let (outcome, links) = booking.play(&launcher, links).await;
            let forfeited = close(&store, &scorer, match_plan.clone()).await?;
            metrics.matches.inc();
            metrics.forfeits.inc_by(forfeited.len() as u64);
            let no_show = outcome.err().and_then(|error| {
                tracing::warn!(number = match_plan.number, "a match was cut short: {error:#}");
                error.downcast_ref().map(|no_show: &BotDidNotStart| no_show.bot)
            });
            Ok(Returned {
                settings,
                bots: match_plan.bots,
                links,
                forfeited,
                no_show,
                place: Place::Ladder { pairs, is_launched },
            })
        });
    }
}

/// Scores what is stored of a match, and so makes its seed public. Returns the bots that forfeited it.
async fn close(store: &StoreHandle, scorer: &Scorer, match_plan: MatchPlan) -> anyhow::Result<Vec<usize>> {
    store.flush().await?;
    let (number, run) = (match_plan.number, Arc::clone(&scorer.0).lock_owned().await);
    let scored = tokio::task::spawn_blocking(move || {
        anyhow::Ok((
            result_of(&*run, &match_plan)?,
            run.forfeits(&match_plan)?,
            run.hands_stored(&match_plan)?,
            match_plan,
        ))
    });
    let (result, forfeits, hands, match_plan) = scored.await??;
    store.write(move |writer| writer.close_match(number, &result)).await?;
    store.flush().await?;
    for forfeit in &forfeits {
        tracing::warn!(
            number,
            player = forfeit.player,
            code = forfeit.code,
            "a bot has forfeited: {}",
            forfeit.detail
        );
    }
    tracing::info!(number, hands, seed = match_plan.seed, "a match is closed");
    Ok(forfeits.iter().map(|forfeit| match_plan.bots[forfeit.player]).collect())
}

/// Matches are scored one at a time, on a connection of their own.
#[derive(Clone)]
pub(super) struct Scorer(pub Arc<tokio::sync::Mutex<RunReader>>);
