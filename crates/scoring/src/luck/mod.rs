//! Takes the luck of the cards out of results, with no bias. `docs/scoring.md` has the method.
//!
//! ```text
//! let luck = Luck::new(game, seed)?;                        // once for a run
//! let mut corrector = luck.corrector(players);              // once for a match
//! for each deal, in order:
//!     let terms = Terms::of(&legs, &mut luck.cards(number));
//!     let outcomes = corrector.correct(&terms);             // by player; `last_hands` has them by hand
//! ```
//!
//! A deal's outcome depends on no later deal, and its correction has a mean of zero given all earlier ones,
//! which is what a sequential test needs.
//!
//! Another kind of chance event is one more family: raise `terms::FAMILIES`, give it a `prior`, and push a
//! `Term` for each event, with its features less their mean as the `change`.

mod cards;
mod corrector;
mod duel;
mod features;
mod fit;
mod mixes;
mod prior;
mod strength;
mod stub;
mod table;
mod terms;
#[cfg(test)]
mod tests;

pub use cards::DealCards;
pub use corrector::{Corrector, Outcome};
use felt_arena_engine::{Betting, Game, Ranking, Showdown};
use sha2::{Digest, Sha256};
pub use terms::Terms;

#[derive(Clone, Copy)]
pub struct Luck {
    /// Seeds the sampled means. It is derived apart from the decks' key, so it says nothing about the cards.
    key: u64,
    fixed_limit: bool,
}

impl Luck {
    /// `None` for a game that has no correction: any but hold'em.
    pub fn new(game: &Game, seed: &str) -> Option<Self> {
        let (family, key) = (game.family(), Sha256::digest(format!("felt-arena/v1/luck/{seed}")));
        let is_holdem = (family.hole_cards, family.board, family.showdown)
            == (2, &[3, 1, 1], Showdown::Best(Ranking::High));
        is_holdem.then(|| Self {
            key: u64::from_le_bytes(*key.first_chunk().expect("a digest has 32 bytes")),
            fixed_limit: matches!(game.betting(), Betting::FixedLimit { .. }),
        })
    }

    /// For the deal with this number.
    pub fn cards(&self, deal: u64) -> DealCards {
        DealCards::new(self.key ^ deal)
    }

    /// For a match whose hands name players from 0 up to `players`. Not all need be in every hand.
    pub fn corrector(&self, players: usize) -> Corrector {
        Corrector::new(players, self.fixed_limit)
    }
}
