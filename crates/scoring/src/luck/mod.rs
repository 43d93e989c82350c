//! Takes the luck of the cards out of results, with no bias. `docs/experiments/scoring.md` has the method.
//!
//! ```text
//! let luck = Luck::new(game, seed)?;                        // once for a run
//! let mut corrector = Corrector::new(luck, players);        // once for a match
//! for each deal, in order:
//!     let terms = LuckTerms::of(&legs, &mut luck.cards(number));
//!     let winnings = corrector.correct(&terms);             // by player; `last_hand` has them by hand
//! ```
//!
//! A deal's winnings depend on no later deal, and its correction has a mean of zero given all earlier ones,
//! which is what a sequential test needs.
//!
//! Another kind of chance event is one more family: raise `terms::FAMILIES`, give it a `prior`, and push a
//! `Term` for each event, with its features less their mean as the `change`.

mod cards;
mod corrector;
mod features;
mod fit;
mod matchup;
mod mixes;
mod prior;
mod strength;
mod stub;
mod table;
mod terms;
#[cfg(test)]
mod tests;

pub use cards::DealCards;
pub use corrector::{Corrector, Winnings};
use felt_arena_engine::{Betting, Game};
use sha2::{Digest, Sha256};
pub use terms::LuckTerms;

/// The luck correction of one run.
#[derive(Clone, Copy, Default)]
pub struct Luck {
    /// The key that seeds the sampled means. It is derived apart from the decks' key, so it says nothing about
    /// the cards.
    key: u64,
    fixed_limit: bool,
}

impl Luck {
    /// Returns `None` for any game but hold'em, since only that has a correction.
    pub fn new(game: &Game, seed: &str) -> Option<Self> {
        let key = Sha256::digest(format!("felt-arena/v1/luck/{seed}"));
        // A game is of this family only with the full deck and every step of hold'em.
        let is_holdem = game.family().name == "holdem";
        is_holdem.then(|| Self {
            key: u64::from_le_bytes(*key.first_chunk().expect("a digest has 32 bytes")),
            fixed_limit: matches!(game.betting(), Betting::FixedLimit { .. }),
        })
    }

    /// Returns an empty cache for the cards of the deal with this number.
    pub fn cards(&self, deal: u64) -> DealCards {
        DealCards::new(self.key ^ deal)
    }
}
