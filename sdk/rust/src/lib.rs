//! Write a poker bot for Felt Arena.
//!
//! A bot implements [`Bot`], which answers each [`Turn`] with an [`Action`], and its `main` hands it to [`run`]. The
//! referee starts the program and tells it where to connect, as in `arena match ./my-bot builtin:call`.
//!
//! - [`Settings`] say which games the bot plays, and whether it takes results or many turns at once.
//! - [`AsyncBot`] and [`run_async`] are for a bot that waits on a service, such as a language model.
//! - [`engine`] ranks cards, calculates equities and judges hands, with no network.
//! - [`load_spot`] reads a recorded turn from a file, for a unit test.
//!
//! This example defines a bot, and asks it for one decision without a referee:
//!
//! ```
//! use felt_arena_sdk::{Action, Bot, Turn, engine};
//!
//! struct RaisesPairs;
//!
//! impl Bot for RaisesPairs {
//!     fn act(&mut self, turn: &mut Turn) -> Action {
//!         let has_pair = turn.hole()[0].rank() == turn.hole()[1].rank();
//!         if has_pair { turn.raise_clamped(3 * turn.big_blind()) } else { turn.check_or_call() }
//!     }
//! }
//!
//! // Heads-up the button, which is the last seat, acts first.
//! let cards = vec!["7c2d".to_owned(), "AsAd".to_owned()];
//! let ruling = engine::judge(&engine::Situation { cards, ..Default::default() })?;
//! let mut turn = engine::turn_of(&ruling).unwrap();
//! assert_eq!(RaisesPairs.act(&mut turn).amount(), 300);
//! # Ok::<(), engine::Error>(())
//! ```
#![warn(missing_docs)]

mod action;
mod bot;
mod connection;
mod crash;
mod dialer;
pub mod engine;
mod environment;
mod error;
#[cfg(unix)]
mod local_socket;
mod reconnect;
mod rng;
mod session;
mod settings;
mod spot;
mod view;
mod wire;

pub use action::{Action, ActionKind};
pub use bot::{AsyncBot, Bot, run, run_async};
pub use felt_arena_engine::{
    BetRules, BetSize, Card, CardSet, Cards, Category, Chips, Declaration, Destination, Game, HighHand,
    Opener, ParseCardsError, Rank, Ranking, RankingRule, Scoop, Showdown, Step, Strength, Suit,
};
pub use rng::Rng;
pub use settings::Settings;
pub use spot::{SpotError, load_spot};
pub use view::{
    Betting, BuyIn, Event, EventKind, Fault, Finish, Format, HandResult, MatchEnd, MatchStart, RingSeat,
    RingState, Rules, Seat, SeatResult, SeatState, Stakes, TableMove, Tournament, Turn,
};

/// What the arena's other crates share with this one. It is no part of the promised interface.
#[doc(hidden)]
pub mod internal {
    #[cfg(unix)]
    pub use crate::local_socket::LocalSocket;
    pub use crate::{
        connection::Connection,
        engine::{
            from_turn::{hand_at, hand_of},
            judge::choices_in,
            local_bot::{LocalBot, TurnContext},
            ruling::turn_at,
        },
        error::RunError,
        wire::split_batch,
    };
}

/// The README's examples are compiled as doctests of this type.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
