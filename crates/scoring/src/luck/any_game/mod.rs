//! The cards of any game, valued by dealing out the rest of the hand as the game's description says.

mod completion;
mod outlook;
mod ranker;

use std::sync::Arc;

use completion::Completion;
use felt_arena_engine::{Game, Seat, SeatSet, Strength};
use outlook::{MOST_SEATS_PAIRED, Outlook};
pub use ranker::PercentileCache;
use ranker::add_shares;

use super::{
    card_model::{CardModel, Change},
    features::Features,
    known_cards::{KnownCards, NewCards},
    sampling::{each_run, split_mix},
};

/// The number of ways that are sampled for an all-in pot, which keeps a five-hundredth of its variance.
const ALL_IN_SAMPLES: usize = 512;
/// The most outlooks that are kept for one deal, which all the matches of a ladder may share.
const MOST_KEPT: usize = 32;

/// `Outlooks` are a cache for one deal. What they return never depends on what was asked before.
#[derive(Default)]
pub struct Outlooks(Vec<(KnownCards, Arc<Outlook>)>);

/// `AnyGameCards` are the [`CardModel`] of one deal in any game but hold'em.
pub struct AnyGameCards<'a> {
    pub game: &'a Game,
    pub percentiles: &'a PercentileCache,
    pub outlooks: &'a mut Outlooks,
    /// The key seeds the samples, and must be independent of the cards.
    pub key: u64,
}

impl AnyGameCards<'_> {
    /// Each point of a hand gets other samples, so that their errors do not add up.
    fn key_at(&self, known: &KnownCards) -> u64 {
        split_mix(&mut (self.key ^ (known.stub.len() as u64) << 56))
    }

    fn outlook(&mut self, known: &KnownCards) -> Arc<Outlook> {
        if let Some((_, outlook)) = self.outlooks.0.iter().find(|(other, _)| other == known) {
            return Arc::clone(outlook);
        }
        let outlook = Arc::new(Outlook::new(self.game, self.percentiles, known, self.key_at(known)));
        if self.outlooks.0.len() < MOST_KEPT {
            self.outlooks.0.push((known.clone(), Arc::clone(&outlook)));
        }
        outlook
    }
}

impl CardModel for AnyGameCards<'_> {
    fn has_few_pairs(&self, known: &KnownCards) -> bool {
        known.seats_in.len() <= MOST_SEATS_PAIRED
    }

    fn change(
        &mut self,
        before: &KnownCards,
        new_cards: &[NewCards],
        pairs: &[[Seat; 2]],
        change: &mut Change,
    ) {
        let mut after = before.clone();
        after.reveal(new_cards);
        let [old, new] = [self.outlook(before), self.outlook(&after)];
        change
            .features
            .extend(pairs.iter().map(|&seats| new.features(seats).plus(&old.features(seats), -1.0)));
        let gains = new.shares.iter().zip(&old.shares).map(|(new, old)| new - old);
        change.shares.extend(before.seats_in.iter().zip(gains));
    }

    fn features(&mut self, known: &KnownCards, seats: [Seat; 2]) -> Features {
        self.outlook(known).features(seats)
    }

    fn all_in_gains(
        &mut self,
        before: &KnownCards,
        last: &KnownCards,
        claimants: SeatSet,
    ) -> Vec<(Seat, f64)> {
        let [expected, won] = [before, last].map(|known| {
            let of_claimants = KnownCards { seats_in: claimants, ..known.clone() };
            expected_shares(self.game, &of_claimants, ALL_IN_SAMPLES, self.key_at(before))
        });
        claimants.iter().zip(won.iter().zip(expected).map(|(won, expected)| won - expected)).collect()
    }
}

/// Returns the mean share of the pot of each seat that is in. The stub must have the cards that are missing.
pub fn expected_shares(game: &Game, known: &KnownCards, samples: usize, key: u64) -> Vec<f64> {
    let mut completion = Completion::new(game, known);
    let mut shares = vec![0.0; completion.seats.len()];
    let mut strengths = vec![[Strength::NONE; 2]; shares.len()];
    let runs = each_run(known.stub, completion.length(), samples, key, |run| {
        completion.fill(run);
        for (strengths, hole) in strengths.iter_mut().zip(&completion.holes) {
            *strengths = completion.ranker.strengths(hole.all(), completion.board.all());
        }
        add_shares(&strengths, &mut shares);
    });
    shares.iter().map(|sum| sum / runs as f64).collect()
}
