//! A tournament's blind levels.

use std::time::Duration;

use felt_arena_engine::{Chips, MAX_CHIPS, Stakes};
use serde::{Deserialize, Serialize};

use crate::settings::GameSettings;

/// The stakes of the standard levels, in tenths of the first.
const STANDARD_STEPS: [Chips; 15] = [10, 15, 20, 30, 40, 60, 80, 100, 150, 200, 300, 400, 600, 800, 1000];
const MAX_BET: Chips = MAX_CHIPS / 4;

/// How long a level lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LevelLength {
    /// The level lasts for this many hands at each table.
    Hands(u64),
    Time(#[serde(with = "humantime_serde")] Duration),
}

/// One level of a tournament's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Level {
    pub blinds: [Chips; 2],
    pub ante: Chips,
    pub length: LevelLength,
}

/// The levels of a tournament: a list, and how the stakes rise past its end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Levels {
    /// The first levels, of which there must be at least one.
    pub listed: Vec<Level>,
    /// Whether the big blind pays one ante for the table.
    pub big_blind_ante: bool,
    /// The level from which the ante follows the big blind. With `None` the list gives the antes.
    pub antes_from_level: Option<u32>,
}

impl Levels {
    pub const DEFAULT_LENGTH: LevelLength = LevelLength::Hands(20);
    pub const DEFAULT_ANTES_FROM_LEVEL: u32 = 5;

    /// Returns the standard levels, which rise from the game's own stakes.
    pub fn standard(game: &GameSettings, length: LevelLength) -> Self {
        let first = game.stakes().unit();
        let mut unit = 0;
        let level = |step: Chips| {
            unit = (first * step / 10).max(unit + 1);
            let scaled = |bet: Chips| (i128::from(bet) * i128::from(unit) / i128::from(first)) as Chips;
            Level { blinds: game.blinds.map(scaled), ante: scaled(game.ante), length }
        };
        Self {
            listed: STANDARD_STEPS.map(level).into(),
            big_blind_ante: false,
            antes_from_level: (game.ante == 0).then_some(Self::DEFAULT_ANTES_FROM_LEVEL),
        }
    }

    /// Returns a level, counted from 1. Past the list each is half as high again, so that every tournament ends.
    pub fn nth(&self, number: u32) -> (Stakes, LevelLength) {
        let listed = self.listed.len().min(number as usize);
        let Level { blinds: [mut small_blind, mut big_blind], mut ante, length } = self.listed[listed - 1];
        let raised = |bet: Chips| (bet + (bet + 1) / 2).min(MAX_BET);
        // After some ninety rises every bet has reached the maximum.
        for _ in (listed..number as usize).take(100) {
            big_blind = raised(big_blind);
            small_blind = raised(small_blind).clamp(big_blind / 2, big_blind);
            ante = raised(ante);
        }
        if self.antes_from_level.is_some_and(|first| number >= first) {
            ante = if self.big_blind_ante { big_blind } else { (big_blind / 4).max(1) };
        }
        let (ante, big_blind_ante) = if self.big_blind_ante { (0, ante) } else { (ante, 0) };
        (Stakes { small_blind, big_blind, straddle: 0, ante, big_blind_ante }, length)
    }

    pub(super) fn any_timed(&self) -> bool {
        self.listed.iter().any(|level| matches!(level.length, LevelLength::Time(_)))
    }

    pub(super) fn is_valid(&self) -> bool {
        let is_valid = |level: &Level| {
            level.blinds.iter().chain([&level.ante]).all(|bet| (0..=MAX_BET).contains(bet))
                && !matches!(level.length, LevelLength::Hands(0) | LevelLength::Time(Duration::ZERO))
        };
        !self.listed.is_empty() && self.listed.iter().all(is_valid)
    }
}
