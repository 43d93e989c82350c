//! The host's ladder: opens matches, has them played, and closes them.

use std::{collections::HashSet, sync::Arc};

use itertools::Itertools;
use tokio_util::sync::CancellationToken;

use super::{
    Host, Place, Returned,
    schedule::{self, Candidate, Table},
};
use crate::{
    config::Command,
    director::{Booking, NoShow},
    plan::{Match, Plan, Purpose},
    scoring::result_of,
    store::{Run, Store},
};

impl Host {
    /// Goes on with the matches that were open when the host stopped. One with a remote bot is closed as it stands: the
    /// hands that were in play are void, and its seed deals no more.
    pub(super) async fn reopen(&mut self) -> anyhow::Result<()> {
        for of in self.run.matches.iter().filter(|of| !of.is_closed).cloned().collect::<Vec<_>>() {
            let is_ready = |&bot: &usize| {
                let entrant = self.field.entrants.get(&self.field.settings.bots[bot].name);
                entrant.is_some_and(|entrant| {
                    entrant.bot == bot && entrant.is_launched() && entrant.idle().is_some()
                })
            };
            if of.bots.iter().all(is_ready) {
                self.start_match(of);
            } else {
                close(&self.store, &self.scorer, of).await?;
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
        let (seats, enough) = (settings.game.seats, settings.hands * u64::from(settings.rounds));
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
            let of = Match { seed, ..Match::new(self.matches, bots, settings.hands, is_duplicate) };
            self.store.open_match(of.clone(), of.seed_hash(&settings)).await?;
            self.start_match(of);
        }
        Ok(())
    }

    fn start_match(&mut self, of: Match) {
        let settings = Arc::clone(&self.field.settings);
        let names: Vec<&str> = of.bots.iter().map(|&bot| &*settings.bots[bot].name).collect();
        tracing::info!(
            number = of.number,
            bots = names.join(", "),
            seed_hash = of.seed_hash(&settings),
            "a match begins"
        );
        let cut = CancellationToken::new();
        let links = of
            .bots
            .iter()
            .filter_map(|&bot| Some((bot, self.field.send_off(&settings.bots[bot].name, Some(&cut))?)))
            .collect();
        let pairs: Vec<[usize; 2]> = of.bots.iter().copied().array_combinations().collect();
        self.meeting.extend(&pairs);
        let is_launched = of.bots.iter().any(|&bot| settings.bots[bot].run != Command::Remote);
        self.launched += usize::from(is_launched);

        let plan = Plan { matches: vec![of.clone()], purposes: vec![Purpose::default()], ..Plan::default() };
        let (store, scorer, launcher) = (self.store.clone(), self.scorer.clone(), Arc::clone(&self.launcher));
        let (shelf, logs) = (self.shelf.clone(), self.folder.logs(1));
        let booking =
            Booking { settings: Arc::clone(&settings), plan, store: store.clone(), shelf, logs, cut };
        let metrics = self.metrics.clone();
        self.tables.spawn(async move {
            // No card is dealt from a seed that a crash could lose.
            store.committed().await?;
            let (outcome, links) = booking.play(&launcher, links).await;
            let forfeited = close(&store, &scorer, of.clone()).await?;
            metrics.matches.inc();
            metrics.forfeits.inc_by(forfeited.len() as u64);
            let no_show = outcome.err().and_then(|error| {
                tracing::warn!(number = of.number, "a match was cut short: {error:#}");
                error.downcast_ref().map(|no_show: &NoShow| no_show.bot)
            });
            Ok(Returned {
                settings,
                bots: of.bots,
                links,
                forfeited,
                no_show,
                place: Place::Ladder { pairs, is_launched },
            })
        });
    }
}

/// Scores what is stored of a match, and so makes its seed public. Returns the bots that forfeited it.
async fn close(store: &Store, scorer: &Scorer, of: Match) -> anyhow::Result<Vec<usize>> {
    store.committed().await?;
    let (number, run) = (of.number, Arc::clone(&scorer.0).lock_owned().await);
    let scored = tokio::task::spawn_blocking(move || {
        anyhow::Ok((result_of(&run, &of)?, run.forfeits(&of)?, run.hands_stored(&of)?, of))
    });
    let (result, forfeits, hands, of) = scored.await??;
    store.close_match(number, result).await?;
    store.committed().await?;
    for forfeit in &forfeits {
        tracing::warn!(
            number,
            player = forfeit.player,
            code = forfeit.code,
            "a bot has forfeited: {}",
            forfeit.detail
        );
    }
    tracing::info!(number, hands, seed = of.seed, "a match is closed");
    Ok(forfeits.iter().map(|forfeit| of.bots[forfeit.player]).collect())
}

/// Matches are scored one at a time, on a connection of their own.
#[derive(Clone)]
pub(super) struct Scorer(pub Arc<tokio::sync::Mutex<Run>>);
