//! Makes the terms of a match's deals, by the method that the match has.

use felt_arena_engine::Game;
use felt_arena_referee::record::HandRecord;
use felt_arena_solver::HoleBuckets;

use super::{
    Luck,
    aivat::Solver,
    any_game::{AnyGameCards, Outlooks, PercentileCache},
    holdem::HoldemCards,
    terms::HandTerms,
    version_1,
    walk::{GameSteps, Wanted, walk},
    weights::{Model, is_holdem},
};

/// A `GameLuck` has what all the hands of one game share.
pub(super) struct GameLuck {
    pub steps: GameSteps,
    percentiles: PercentileCache,
}

impl GameLuck {
    pub fn new(game: Game) -> Self {
        Self { steps: GameSteps::new(game), percentiles: PercentileCache::new(&game) }
    }
}

/// `DealCards` are a cache of what has been worked out from one deal's cards. Every leg and every match on the deal may
/// share it, and no result depends on whether they do.
#[derive(Default)]
pub struct DealCards {
    /// The key of the samples in the cache, and the index of their game.
    owner: Option<(u64, u8)>,
    holdem: HoldemCards,
    outlooks: Outlooks,
    buckets: Option<Box<HoleBuckets>>,
}

/// `LuckTerms` are a deal made ready for a [`Corrector`](super::Corrector).
pub struct LuckTerms(pub(super) Versioned);

/// A `Versioned` holds a deal's terms in the form that one version of the correction needs.
pub(super) enum Versioned {
    First(version_1::LuckTerms),
    Second(Vec<HandTerms>),
}

/// A `TermMaker` needs no other deal than the one that it is given, so it can work on many at once.
#[derive(Clone)]
pub struct TermMaker {
    pub(super) luck: Luck,
    /// The key that seeds the samples.
    pub(super) key: u64,
    pub(super) solver: Option<Solver>,
}

impl TermMaker {
    /// Returns the terms of `hands`, which are the legs of the deal with this number. It returns `None` if the match's
    /// solver did not play them as its strategy says.
    pub fn terms(&self, deal: u64, hands: &[HandRecord], cards: &mut DealCards) -> Option<LuckTerms> {
        let key = self.key ^ deal;
        let owner = Some((key, hands[0].game));
        if cards.owner != owner {
            *cards = DealCards { owner, holdem: HoldemCards::new(key), ..DealCards::default() };
        }
        Some(LuckTerms(match self.luck.version {
            1 => Versioned::First(version_1::LuckTerms::of(hands, &mut cards.holdem.streets)),
            _ => Versioned::Second(
                hands.iter().map(|hand| self.of_hand(hand, key, cards)).collect::<Option<_>>()?,
            ),
        }))
    }

    fn of_hand(&self, hand: &HandRecord, key: u64, cards: &mut DealCards) -> Option<HandTerms> {
        let games = &self.luck.games;
        let GameLuck { steps, percentiles } = &games[usize::from(hand.game).min(games.len() - 1)];
        let game = &steps.game;
        let mut terms = HandTerms::new(hand, Model::of(game, hand.players.len(), self.solver.is_some()));
        let wanted = if self.solver.is_some() { Wanted::AllInPots } else { Wanted::Everything };
        if is_holdem(game) {
            walk(steps, hand, wanted, &mut cards.holdem, &mut terms);
        } else {
            let mut model = AnyGameCards { game, percentiles, outlooks: &mut cards.outlooks, key };
            walk(steps, hand, wanted, &mut model, &mut terms);
        }
        if let Some(solver) = &self.solver {
            solver.add_terms(game, hand, cards.buckets.get_or_insert_default(), key, &mut terms)?;
        }
        Some(terms)
    }
}
