//! A crash after which the bot was started again.

use serde::{Deserialize, Serialize};

use super::ForfeitRecord;

/// A restart of a bot, with the hands that it gave up.
#[derive(Clone, Debug)]
pub struct RestartRecord {
    /// The forfeit that the crash would have been without the restart.
    pub crash: ForfeitRecord,
    /// The referee's step in which the bot crashed.
    pub step: u64,
    /// The hands in play in which the bot had a seat.
    pub given_up: Vec<GivenUpHand>,
}

/// A hand in which the referee played the default action for the rest of a restarted bot's turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GivenUpHand {
    #[serde(rename = "match")]
    pub match_number: u32,
    pub hand: u64,
    /// The bot is sent nothing of the hand once that has this many events.
    pub from_event: usize,
}
