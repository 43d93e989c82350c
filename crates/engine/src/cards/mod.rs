//! One card, a few cards in order, and a set of cards.

mod card;
mod list;
mod set;

pub use card::{Card, ParseCardsError, Rank, Suit};
pub use list::Cards;
pub use set::CardSet;
