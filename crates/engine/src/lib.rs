//! The rules of poker, with no I/O, no async and no clock.
//!
//! A [`Game`] is data: steps, a betting structure and a showdown rule. One machine, [`Hand`], runs them all.
//! It is handed its cards, either by a [`Dealer`] with a seeded [`Deck`] or by a hand history.
//!
//! ```
//! use felt_arena_engine::{Action, Dealer, Preset, Seed, Setup};
//!
//! let holdem = Preset::named("holdem").unwrap();
//! let setup = Setup::new(&holdem.stakes, [10_000, 10_000]);
//! let mut dealer = Dealer::new(holdem.game(), setup, Seed::new("42").deck(1))?;
//! dealer.act(1, Action::RaiseTo(300))?; // Heads-up the button, the last seat, acts first.
//! dealer.act(0, Action::Fold)?;
//! assert_eq!(dealer.hand().payoffs().collect::<Vec<_>>(), [-100, 100]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cards;
mod dealing;
mod equity;
mod game;
mod hand;
mod pot;
mod ranking;
mod replay;
mod seats;

pub use cards::{Card, CardSet, Cards, ParseCardsError, Rank, Suit};
pub use dealing::{Dealer, Deck, Seed};
pub use equity::{Equities, EquityError, Matchup, Range, RangeError};
pub use game::{
    Betting, Family, Game, GameError, MAX_CHIPS, Preset, Scoop, SeatSetup, Setup, SetupError, Showdown,
    Stakes, Step, position_name,
};
pub use hand::{
    Action, Declaration, Event, Hand, IllegalAction, IllegalCards, Legal, Next, NoRaise, Player, RaiseRange,
    Share,
};
pub use pot::Pot;
pub use ranking::{Category, HighHand, Ranking, Strength};
pub use replay::{Replay, ReplaySeat};
pub use seats::{MAX_SEATS, SeatSet};

/// Whole chips. Signed, because a payoff is a difference.
pub type Chips = i64;

/// A place in one hand: 0 is left of the button, and the last seat has the button.
pub type Seat = usize;
