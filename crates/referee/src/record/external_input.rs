//! What reaches a format from outside the hands.

use serde::{Deserialize, Serialize};

use crate::plan::LegId;

/// Something that changed the course of play and is in no hand. With these and the hands, a job can be replayed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExternalInput {
    /// A bot connected to a live tournament.
    Arrived { player: u32 },
    /// A bot made a request in a ring game. `request` is an encoded `Request`.
    Asked { player: u32, request: Vec<u8> },
    /// A bot forfeited. `code` is a `FaultCode`, and `hand` is the first that the bot left unanswered.
    Forfeited { player: u32, code: i32, detail: String, hand: Option<(LegId, u64)> },
    /// A live tournament had gone on for this long.
    Time { milliseconds: u64 },
}

impl ExternalInput {
    /// Returns the player whom the input is about.
    pub fn player(&self) -> Option<u32> {
        match *self {
            Self::Arrived { player } | Self::Asked { player, .. } | Self::Forfeited { player, .. } => {
                Some(player)
            }
            Self::Time { .. } => None,
        }
    }
}
