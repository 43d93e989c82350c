//! Corrects one match, a deal at a time and in order.

use felt_arena_engine::Betting;

use super::{
    learner::Learner,
    term_maker::{LuckTerms, TermMaker, Versioned},
    version_1,
    weights::Model,
};
use crate::Winnings;

/// A `Corrector` takes the luck out of one match, by the version of the correction that its run has.
pub struct Corrector {
    pub maker: TermMaker,
    players: usize,
    /// Whether all deals so far have had the same result. A correction could then only add noise.
    is_steady: bool,
    /// Each player's winnings on the first deal.
    first_deal: Option<Vec<Winnings>>,
    /// There is a learner for each model. A mix of games, or a table whose seats come and go, has several models.
    learners: Vec<(Model, Learner)>,
    of_version_1: Option<version_1::Corrector>,
}

impl Corrector {
    /// Begins a match whose hands name players from 0 up to `players`. Not all need be in every hand.
    pub(super) fn new(maker: TermMaker, players: usize, waits_for_variance: bool) -> Self {
        Self {
            maker,
            players,
            is_steady: waits_for_variance,
            first_deal: None,
            learners: Vec::new(),
            of_version_1: None,
        }
    }

    pub fn has_solver(&self) -> bool {
        self.maker.solver.is_some()
    }

    /// Treats the match's solver as any other bot from now on.
    pub fn forget_solver(&mut self) {
        self.maker.solver = None;
    }

    /// Returns whether the next deal stands as it is, and is not to be given to [`correct`](Self::correct). That holds
    /// up to and including the first deal whose winnings, by player, are unlike those before it.
    pub fn leaves_alone(&mut self, winnings: impl FnOnce() -> Vec<Winnings>) -> bool {
        let was_steady = self.is_steady;
        if was_steady {
            let winnings = winnings();
            self.is_steady = *self.first_deal.get_or_insert_with(|| winnings.clone()) == winnings;
        }
        was_steady
    }

    /// Returns the winnings of each seat of each hand of the next deal.
    pub fn correct(&mut self, LuckTerms(terms): &LuckTerms) -> Vec<Winnings> {
        match terms {
            Versioned::First(terms) => {
                let is_fixed_limit =
                    matches!(self.maker.luck.games[0].steps.game.betting(), Betting::FixedLimit { .. });
                let corrector = || version_1::Corrector::new(is_fixed_limit, self.players);
                self.of_version_1.get_or_insert_with(corrector).correct(terms)
            }
            Versioned::Second(hands) => {
                let model = hands[0].model;
                let index =
                    self.learners.iter().position(|(known, _)| *known == model).unwrap_or_else(|| {
                        self.learners.push((model, Learner::new(model.weights(), self.players)));
                        self.learners.len() - 1
                    });
                self.learners[index].1.correct(hands)
            }
        }
    }
}
