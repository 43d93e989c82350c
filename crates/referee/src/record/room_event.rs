//! What happens between hands.

use felt_arena_engine::Chips;
use serde::{Deserialize, Serialize};

/// Something that happened between the hands of a ring game or a tournament. Tables count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoomEvent {
    Seated {
        player: u32,
        table: u32,
    },
    Waiting {
        player: u32,
    },
    BoughtIn {
        player: u32,
        chips: Chips,
    },
    SatOut {
        player: u32,
    },
    CameBack {
        player: u32,
    },
    CashedOut {
        player: u32,
        chips: Chips,
    },
    /// A player still had these chips when a ring game closed.
    OnTable {
        player: u32,
        chips: Chips,
    },
    /// A player entered a tournament. `ticket` says that a ticket paid the buy-in.
    Entered {
        player: u32,
        ticket: bool,
    },
    RegistrationClosed {
        pool: Chips,
    },
    /// A level began. The settings have its stakes.
    Level {
        level: u32,
        #[serde(rename = "round")]
        round_of_hands: u64,
    },
    Bye {
        player: u32,
    },
    Finished {
        player: u32,
        place: u32,
        prize: Chips,
        ticket: bool,
    },
}

impl RoomEvent {
    /// Returns the player whom the event is about.
    pub fn player(self) -> Option<u32> {
        match self {
            Self::RegistrationClosed { .. } | Self::Level { .. } => None,
            Self::Seated { player, .. }
            | Self::Waiting { player }
            | Self::BoughtIn { player, .. }
            | Self::SatOut { player }
            | Self::CameBack { player }
            | Self::CashedOut { player, .. }
            | Self::OnTable { player, .. }
            | Self::Entered { player, .. }
            | Self::Bye { player }
            | Self::Finished { player, .. } => Some(player),
        }
    }
}
