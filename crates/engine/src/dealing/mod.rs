//! From a seed to the cards on the table. `docs/seeds.md` lets anyone recompute all of it, and a seed must
//! deal the same cards in every version: `tests/engine/seeds.rs` pins them.

mod dealer;
mod deck;
mod seed;
mod shuffle;

pub use dealer::Dealer;
pub use deck::Deck;
pub use seed::Seed;
pub(crate) use shuffle::below;
