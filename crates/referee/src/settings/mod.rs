//! The settings in force for a run, with every default filled in.
//!
//! The store keeps them as JSON, so the names and the order of their fields are part of its format.

mod bot;
mod format;
mod game;
pub mod game_name;
mod run_kind;
mod sources;

use std::time::Duration;

pub use bot::{
    AdaptedBot, BotCommand, BotOrigin, BotSettings, Build, Network, Protocol, SandboxSettings, entry_hash_in,
};
use felt_arena_engine::Seed;
use felt_arena_engine::{Chips, Stakes};
use felt_arena_text::{InputError, did_you_mean, quoted};
pub use format::FormatSettings;
pub use game::{GameSettings, Games, StoredRules};
pub use run_kind::{HostSettings, RunKind};
use serde::{Deserialize, Serialize};
pub use sources::{FileHashes, Sources};

pub use crate::formats::{
    ring::RingSettings,
    tournament::{EventSettings, Level, LevelLength, Levels, Prizes, Start, TournamentSettings},
};

/// All that decides what a run plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub format: FormatSettings,
    pub game: GameSettings,
    /// The number of hands in each match, over all its legs. A test takes it as its limit, and a tournament ignores it.
    pub hands: u64,
    /// The text that fixes the cards.
    pub seed: String,
    /// The most hands that are in play at once.
    pub tables: u32,
    /// Whether each deal is played in every seat rotation. With `None` it is, unless a bot cannot forget cards.
    pub duplicate: Option<bool>,
    /// Whether scoring takes out the luck of the cards. A store without this field is scored without.
    #[serde(default)]
    pub luck_correction: bool,
    /// The version of the luck correction, which a run always keeps, so that its scores never change.
    #[serde(default = "first_luck_version")]
    pub luck_version: u32,
    pub clock: ClockSettings,
    /// Whether the first fault stops the run.
    pub strict: bool,
    #[serde(default)]
    pub on_crash: OnCrash,
    /// The most times that one bot is started again in one job, where crashes lead to restarts.
    #[serde(default = "default_max_restarts")]
    pub max_restarts: u32,
    /// The most bytes of a note that are kept.
    #[serde(default = "default_max_note_bytes")]
    pub max_note_bytes: u32,
    /// Whether a bot that remembers is given an id for each opponent, which stays the same from match to match.
    #[serde(default)]
    pub opponent_ids: bool,
    /// The most lineups that a ladder plays, where a table has three or more seats.
    pub max_matches: usize,
    /// How often a ladder plays each lineup, on fresh deals each time.
    #[serde(rename = "rounds")]
    pub repetitions: u32,
    pub ranking: LadderRanking,
    #[serde(flatten)]
    pub kind: RunKind,
    pub bots: Vec<BotSettings>,
}

fn first_luck_version() -> u32 {
    1
}

fn default_max_restarts() -> u32 {
    Settings::DEFAULT_MAX_RESTARTS
}

fn default_max_note_bytes() -> u32 {
    Settings::DEFAULT_MAX_NOTE_BYTES
}

/// What happens to a launched bot that crashes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OnCrash {
    /// The bot forfeits the rest of what it was playing.
    #[default]
    Forfeit,
    /// The bot gives up the hands that are in play, and is started again.
    Restart,
}

/// How a ladder's bots are put in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LadderRanking {
    /// The bots rank by their winnings against all others.
    #[default]
    Total,
    /// The bot that has won least drops out, and its matches with it, until one is left.
    RunOff,
}

/// The time that bots get to think.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockSettings {
    /// The time for each decision. `None` turns the clock off.
    #[serde(with = "humantime_serde")]
    pub decision_time: Option<Duration>,
    /// Each bot's reserve for a leg.
    #[serde(with = "humantime_serde")]
    pub time_bank: Duration,
    /// The most turns that a bot gets time to think about together.
    pub max_batch: u32,
    /// All the time that a bot may think in one match, which its legs share equally. `None` is no limit.
    #[serde(default, with = "humantime_serde", skip_serializing_if = "Option::is_none")]
    pub time_budget: Option<Duration>,
}

impl ClockSettings {
    pub const DEFAULT: Self = Self {
        decision_time: Some(Duration::from_secs(2)),
        time_bank: Duration::from_secs(10),
        max_batch: 64,
        time_budget: None,
    };
}

impl Settings {
    /// The version of the luck correction that a new run gets.
    pub const LUCK_VERSION: u32 = 2;
    pub const DEFAULT_HANDS: u64 = 10_000;
    pub const DEFAULT_MAX_MATCHES: usize = 100;
    pub const DEFAULT_MAX_RESTARTS: u32 = 3;
    pub const MOST_RESTARTS: u32 = 1000;
    pub const DEFAULT_MAX_NOTE_BYTES: u32 = 200;
    /// The default does not depend on the machine, since a bot that learns plays differently at another number.
    pub const DEFAULT_TABLES: u32 = 512;
    pub const MAX_TABLES: u32 = 4096;

    /// Returns the settings of a run that is played once, with the defaults of `arena.yaml` for all else.
    pub fn new(format: FormatSettings, game: GameSettings, bots: Vec<BotSettings>, seed: &str) -> Self {
        Self {
            tables: format.rules().default_tables(),
            format,
            game,
            hands: Self::DEFAULT_HANDS,
            seed: seed.to_owned(),
            duplicate: None,
            luck_correction: true,
            luck_version: Self::LUCK_VERSION,
            clock: ClockSettings::DEFAULT,
            strict: false,
            on_crash: OnCrash::default(),
            max_restarts: Self::DEFAULT_MAX_RESTARTS,
            max_note_bytes: Self::DEFAULT_MAX_NOTE_BYTES,
            opponent_ids: false,
            max_matches: Self::DEFAULT_MAX_MATCHES,
            repetitions: 1,
            ranking: LadderRanking::default(),
            kind: RunKind::Single,
            bots,
        }
    }

    /// Returns the index of the bot with this name, in whatever letter case. `flag` is where the user named it.
    pub fn find_bot(&self, flag: &str, name: &str) -> Result<usize, InputError> {
        let names = || self.bots.iter().map(|bot| bot.name.as_str());
        let exact = names().position(|known| known == name);
        exact.or_else(|| names().position(|known| known.to_lowercase() == name.to_lowercase())).ok_or_else(
            || {
                InputError(format!(
                    "{flag}: the run has no bot {}; {}",
                    quoted(name),
                    did_you_mean(name, names())
                ))
            },
        )
    }

    /// Returns the table's forced bets and the stack at which a match begins.
    pub(crate) fn opening_stakes(&self, match_number: u32) -> (Stakes, Chips) {
        match self.format.rules().tournament(match_number).map(|tournament| tournament.event) {
            Some(event) => (event.levels.nth(1).0, event.stack),
            None => (self.game.stakes(), self.game.stack),
        }
    }

    /// Returns the game with the stakes and the stack at which a match begins.
    pub fn opening_game(&self, match_number: u32) -> GameSettings {
        let (stakes, stack) = self.opening_stakes(match_number);
        GameSettings { stack, ..self.game.at_stakes(&stakes) }
    }

    /// Returns whether the settings can be played. Those in a store may come from anywhere.
    pub fn is_valid(&self) -> bool {
        self.game.is_valid()
            && self.format.rules().is_valid(self)
            && (1..=Self::LUCK_VERSION).contains(&self.luck_version)
            && self.clock.max_batch > 0
            && self.max_restarts <= Self::MOST_RESTARTS
            && (1..=Self::MAX_TABLES).contains(&self.tables)
    }

    /// Returns how often a launched bot may be started again in one job.
    pub fn restart_limit(&self) -> u32 {
        match self.on_crash {
            OnCrash::Forfeit => 0,
            OnCrash::Restart => self.max_restarts,
        }
    }

    /// Returns the most hands that a bot has in play at once, in any match and whatever it allows.
    pub fn most_tables(&self) -> u32 {
        self.format.rules().most_tables(self).min(self.tables).max(1)
    }

    pub fn seed(&self) -> Seed {
        Seed::new(&self.seed)
    }

    /// Returns the commitment to the seed, in hex.
    pub fn seed_hash(&self) -> String {
        hex::encode(self.seed().hash())
    }
}
