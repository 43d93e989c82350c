//! Shuffles and deals cards from a seed. The manual's page on seeds lets anyone recompute them. A seed must deal
//! the same cards in every version, which `tests/engine/seeds.rs` checks.

mod dealer;
mod deck;
mod seed;
mod shuffle;

pub use dealer::Dealer;
pub use deck::Deck;
pub use seed::Seed;
pub(crate) use shuffle::below;
