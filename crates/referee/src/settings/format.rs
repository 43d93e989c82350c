//! The one place in this crate that asks which format a run has.

use serde::{Deserialize, Serialize};

use super::{RingSettings, TournamentSettings};
use crate::formats::{FormatRules, ladder::Ladder};

/// A run's format, with the settings that only this format has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FormatSettings {
    #[default]
    Ladder,
    Ring(RingSettings),
    Tournament(TournamentSettings),
}

impl FormatSettings {
    /// Returns what answers every question about the format.
    pub fn rules(&self) -> &dyn FormatRules {
        match self {
            Self::Ladder => &Ladder,
            Self::Ring(ring) => ring,
            Self::Tournament(tournaments) => tournaments,
        }
    }
}
