//! The rules of poker as Felt Arena referees them. The crate has no I/O, no async code and no clock.
//!
//! - A [`Game`] has the deck, the steps, the betting structure and the showdown of one game, and a [`Setup`] holds the
//!   stacks and forced bets of one hand.
//! - A [`Description`] is what a game file says: a game or a mix, with its stakes. A [`Preset`] is one that has a name.
//! - A [`Hand`] plays one hand of any game. It says what is [`Legal`], refuses what is not, and records every
//!   [`Event`]. It has no deck, so its cards may come from a hand history.
//! - A [`Dealer`] gives a `Hand` its cards from a [`Deck`]. A [`Seed`] shuffles the same decks in every version.
//! - A [`Replay`] follows the events of a recorded hand, and gives the table after each of them.
//! - A [`Ranking`] compares cards at a showdown, and a [`Matchup`] calculates equities. A [`RangeMatchup`] does
//!   so for each hand of a range.
//!
//! This example plays a hand in which the button raises and the big blind folds:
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
mod description;
mod equity;
mod game;
mod hand;
mod pot;
mod ranking;
mod replay;
mod seats;

pub use cards::{Card, CardSet, Cards, ParseCardsError, Rank, Suit};
pub use dealing::{Dealer, Deck, Seed};
pub use description::{BetAmounts, Description, Preset, StakedGame};
pub use equity::{Equities, EquityError, Matchup, Range, RangeError, RangeMatchup};
pub use game::{
    BetRules, BetSize, Betting, DeckRule, Destination, Family, Game, GameError, MAX_CHIPS, Opener, Scoop,
    SeatSetup, Setup, SetupError, Showdown, Stakes, Step, position_name, seat_name,
};
pub use hand::{
    Action, Declaration, Event, Hand, IllegalAction, IllegalCards, Legal, Next, NoRaise, Player, RaiseRange,
    Share,
};
pub use pot::Pot;
pub use ranking::{Category, HighHand, Ranking, RankingRule, Strength};
pub use replay::{Replay, ReplaySeat};
pub use seats::{MAX_SEATS, SeatSet};

/// `Chips` is a whole number of chips. It is signed, because a payoff may be negative.
pub type Chips = i64;

/// A `Seat` is a place in one hand. Seat 0 is left of the button, and the last seat has the button.
pub type Seat = usize;
