use serde::{Deserialize, Serialize};

use crate::plan::LegId;

/// Something from outside the hands that a format had to heed. With these and the hands, play can be gone through again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    /// A bot connected to a live tournament.
    Arrived { player: u32 },
    /// `request` is an encoded `Request`.
    Asked { player: u32, request: Vec<u8> },
    /// `code` is a `FaultCode`, and `hand` the first that the bot left unanswered.
    Forfeited { player: u32, code: i32, detail: String, hand: Option<(LegId, u64)> },
    /// A live tournament's clock was read.
    Time { milliseconds: u64 },
}

impl Cue {
    pub(super) fn player(&self) -> Option<u32> {
        match *self {
            Self::Arrived { player } | Self::Asked { player, .. } | Self::Forfeited { player, .. } => {
                Some(player)
            }
            Self::Time { .. } => None,
        }
    }
}
