//! Takes the luck of the cards out of results, with no bias. `docs/experiments/scoring.md` has the method.
//!
//! | step | module |
//! |---|---|
//! | a hand becomes `terms`, each with a mean of zero | `walk`, or `aivat` against a solver |
//! | the terms' `features` come from the cards | `holdem` or `any_game`, each a `card_model` |
//! | the trained `weights` value them, and adapt to the match | `learner` |
//!
//! A deal's winnings depend on no later deal, and its correction has a mean of zero given all earlier ones,
//! which is what a sequential test needs.

mod aivat;
mod any_game;
mod card_model;
mod corrector;
mod features;
mod holdem;
mod known_cards;
mod learner;
mod sampling;
mod table;
mod term_maker;
mod terms;
#[cfg(test)]
mod tests;
#[cfg(feature = "training")]
pub mod training;
mod version_1;
mod walk;
mod weights;

use std::sync::Arc;

pub(crate) use aivat::{solver_in, version_of};
pub(crate) use any_game::expected_shares;
pub(crate) use corrector::Corrector;
use felt_arena_referee::{plan::MatchPlan, record::HandSource, settings::Settings};
pub(crate) use known_cards::KnownCards;
pub(crate) use sampling::draw_card;
use sha2::{Digest, Sha256};
pub(crate) use term_maker::{DealCards, LuckTerms, TermMaker};

use self::{aivat::Solver, term_maker::GameLuck, weights::is_holdem};

/// A `Luck` is the luck correction of one run.
#[derive(Clone)]
pub(crate) struct Luck {
    pub version: u32,
    /// The run's game, or each game of its mix.
    games: Arc<[GameLuck]>,
}

impl Luck {
    /// Returns `None` if the run's version of the correction does not know its game.
    pub fn new(settings: &Settings) -> Option<Self> {
        let version = settings.luck_version;
        let knows_game = version > 1 || settings.game.only_game().is_some_and(|game| is_holdem(&game));
        knows_game.then(|| Self {
            version,
            games: settings.game.games().iter().copied().map(GameLuck::new).collect(),
        })
    }

    pub fn corrector(&self, run: &dyn HandSource, match_plan: &MatchPlan) -> Corrector {
        // Matches with a seed of their own all begin at deal 1, and must not all get the same samples.
        let own_seed = match_plan.seed.as_ref().filter(|_| self.version > 1);
        let seed = own_seed.unwrap_or(&run.settings().seed);
        // The key is derived apart from the decks' key, so it says nothing about the cards.
        let digest = Sha256::digest(format!("felt-arena/v1/luck/{seed}"));
        let key = u64::from_le_bytes(*digest.first_chunk().expect("a digest has 32 bytes"));
        let solver = (self.version > 1).then(|| Solver::of(run, match_plan)).flatten();
        let bots = &run.settings().bots;
        // A solver that plays itself scores exactly 0 in duplicate, which no correction could better.
        let is_self_play = match_plan.bots.iter().all(|&bot| bots[bot].run == bots[match_plan.bots[0]].run);
        let waits_for_variance = solver.is_none() || is_self_play;
        Corrector::new(
            TermMaker { luck: self.clone(), key, solver },
            match_plan.bots.len(),
            waits_for_variance,
        )
    }
}
