#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod action;
mod bot;
mod comeback;
mod connection;
mod crash;
mod dial;
pub mod engine;
mod environment;
mod error;
mod rng;
mod session;
mod settings;
mod spot;
mod view;
mod wire;

pub use action::{Action, ActionKind};
pub use bot::{AsyncBot, Bot, run, run_async};
pub use felt_arena_engine::{
    Card, CardSet, Cards, Category, Chips, Declaration, HighHand, ParseCardsError, Rank, Ranking, Scoop,
    Showdown, Strength, Suit,
};
pub use rng::Rng;
pub use settings::Settings;
pub use spot::{SpotError, load_spot};
pub use view::{
    Betting, BuyIn, Event, EventKind, Fault, Finish, Format, HandResult, MatchEnd, MatchStart, RingSeat,
    RingState, Rules, Seat, SeatResult, SeatState, Stakes, TableMove, Tournament, Turn,
};
