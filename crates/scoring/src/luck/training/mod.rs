//! Trains the weights of the luck correction on hands that the caller plays. The example `train_weights` does so.

mod fit;

use std::sync::Arc;

use felt_arena_engine::{Game, Replay, Seat};
use felt_arena_referee::{record::HandRecord, settings::Settings};
use itertools::Itertools;

pub use self::fit::train;
pub use super::weights::TrainedWeights;
use super::{
    Luck,
    aivat::Solver,
    any_game::expected_shares,
    known_cards::KnownCards,
    learner::Learner,
    term_maker::{DealCards, GameLuck, TermMaker, Versioned},
    terms::HandTerms,
};

/// A `TrainingMatch` has the terms of the deals between some bots.
pub struct TrainingMatch {
    players: usize,
    deals: Vec<Vec<HandTerms>>,
}

impl TrainingMatch {
    /// `deals` have a hand for each leg. With `has_solver`, player 0 must play the built-in solver's strategy.
    pub fn new(game: Game, deals: impl Iterator<Item = Vec<HandRecord>>, has_solver: bool, key: u64) -> Self {
        let luck = Luck { version: Settings::LUCK_VERSION, games: Arc::new([GameLuck::new(game)]) };
        let maker = TermMaker { luck, key, solver: has_solver.then(|| Solver::built_in(0)) };
        let terms = (0..).zip(deals).map(|(deal, hands)| {
            match maker.terms(deal, &hands, &mut DealCards::default()) {
                Some(super::LuckTerms(Versioned::Second(terms))) => terms,
                _ => panic!("the solver did not play its strategy in deal {deal}"),
            }
        });
        let deals = terms.collect_vec();
        Self { players: deals[0][0].seats.len(), deals }
    }

    /// Returns how many times fewer hands than plain chip counting the match needs in duplicate alone, and with these
    /// weights too.
    pub fn savings(&self, weights: &'static TrainedWeights) -> [f64; 2] {
        let mut learner = Learner::new(weights, self.players);
        let mut hands = vec![Vec::new(); self.players];
        let mut deals = [(); 2].map(|()| vec![vec![0.0; self.deals.len()]; self.players]);
        for (index, deal) in self.deals.iter().enumerate() {
            for (seat, winnings) in deal.iter().flat_map(|hand| &hand.seats).zip(learner.correct(deal)) {
                hands[seat.player].push(seat.chips as f64);
                deals[0][seat.player][index] += seat.chips as f64;
                deals[1][seat.player][index] += winnings.corrected;
            }
        }
        let variance_of_sums = |by_player: &[Vec<f64>]| -> f64 {
            by_player.iter().map(|samples| variance(samples) * samples.len() as f64).sum()
        };
        deals.map(|deals| variance_of_sums(&hands) / variance_of_sums(&deals))
    }
}

fn variance(samples: &[f64]) -> f64 {
    let mean = samples.iter().sum::<f64>() / samples.len() as f64;
    samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / samples.len() as f64
}

/// Returns a seat's share of the pot against random cards, for a bot to go by.
pub fn share_against_random(
    game: &Game,
    table: &Replay,
    seat: Seat,
    samples: usize,
    key: u64,
) -> Option<f64> {
    let known = KnownCards::seen_by(game, table, seat).filter(|known| known.missing() <= known.stub.len())?;
    let index = known.seats_in.iter().position(|other| other == seat)?;
    Some(expected_shares(game, &known, samples, key)[index])
}
