//! What is fixed for as long as one referee plays.

use felt_arena_engine::{Chips, Description, Game, Setup};
use felt_arena_proto::v1::{self as proto, Hello};

use super::{PlannedHand, clock::Clock, opponent_ids::OpponentIds};
use crate::{
    plan::MatchPlan,
    settings::{BotSettings, ClockSettings, Settings},
};

/// The part of the settings that a referee needs: the game, the clock, and what bots are told at the start.
pub struct JobConfig {
    description: Description,
    seats: usize,
    pub(super) clock: ClockSettings,
    /// Whether the first fault ends play.
    pub(super) is_strict: bool,
    /// What all players are told alike.
    start: proto::MatchStart,
    players: Vec<PlayerConfig>,
    opponent_ids: OpponentIds,
}

/// What differs from one player to another.
struct PlayerConfig {
    /// The player's own buy-in in a ring game, if it has one.
    buy_in: Option<Chips>,
    restart_limit: u32,
}

impl PlayerConfig {
    fn new(settings: &Settings, bot: &BotSettings) -> Self {
        // Strict play ends at a crash, as it does at any fault.
        let may_restart = !bot.is_remote() && !settings.strict;
        Self { buy_in: bot.buy_in, restart_limit: if may_restart { settings.restart_limit() } else { 0 } }
    }
}

impl JobConfig {
    /// Play is at as many tables as both `most_tables` and the settings allow.
    pub fn new(settings: &Settings, match_plan: &MatchPlan, most_tables: u32) -> Self {
        let description = settings.game.description();
        let (stakes, stack) = settings.opening_stakes(match_plan.number);
        let mut start = proto::MatchStart {
            rules: Some(proto::Rules::of_table(&description, &stakes, settings.game.seats, stack)),
            hands: match_plan.deals,
            tables: settings.tables.min(most_tables).max(1),
            seed_hash: match_plan.seed_hash(settings),
            max_note_bytes: settings.max_note_bytes,
            ..Default::default()
        };
        settings.format.rules().describe_to_bots(&mut start);
        Self {
            description,
            seats: settings.game.seats,
            clock: ClockSettings {
                time_budget: settings.clock.time_budget.map(|budget| budget / match_plan.legs),
                ..settings.clock
            },
            is_strict: settings.strict,
            start,
            players: match_plan
                .bots
                .iter()
                .map(|&bot| PlayerConfig::new(settings, &settings.bots[bot]))
                .collect(),
            opponent_ids: OpponentIds::new(settings, match_plan),
        }
    }

    /// Gives out the opponents' ids as a run with these settings did, whichever bots now stand in for its own.
    pub fn with_opponent_ids_of(self, settings: &Settings, match_plan: &MatchPlan) -> Self {
        Self { opponent_ids: OpponentIds::new(settings, match_plan), ..self }
    }

    /// Lowers the number of tables to what every bot with one of these hellos can play.
    pub fn for_bots<'a>(mut self, hellos: impl IntoIterator<Item = &'a Hello>) -> Self {
        self.start.tables =
            hellos.into_iter().map(|hello| hello.max_tables.max(1)).fold(self.tables(), u32::min);
        self
    }

    /// Returns the most hands that a bot has in play at once.
    pub fn tables(&self) -> u32 {
        self.start.tables
    }

    /// Returns the index of the game that a planned hand is. In duplicate, every leg of a deal has the same.
    pub(super) fn game_of(&self, planned: &PlannedHand) -> u8 {
        let number = match planned.location.round_of_hands {
            0 => planned.deal,
            round_of_hands => round_of_hands,
        };
        self.description.game_of_hand(number, self.seats) as u8
    }

    /// Returns a game, and the setup of its hand at a table with these stacks and forced bets.
    pub(super) fn deal(&self, game: u8, table: Setup) -> (Game, Setup) {
        self.description.deal(game.into(), table)
    }

    pub(super) fn players(&self) -> usize {
        self.players.len()
    }

    /// Returns how often a player may be started again.
    pub(super) fn restart_limit(&self, player: u32) -> u32 {
        self.players[player as usize].restart_limit
    }

    /// Returns the first message for a player, which has asked for batches of up to `max_batch` turns.
    pub fn match_start(&self, player: u32, max_batch: u32) -> proto::MatchStart {
        let clock = Clock::new(self.clock, max_batch).to_message();
        let opponent_ids = self.opponent_ids.for_player(player);
        let mut start = proto::MatchStart { player, clock: Some(clock), opponent_ids, ..self.start.clone() };
        if let Some((rules, buy_in)) = start.rules.as_mut().zip(self.players[player as usize].buy_in) {
            rules.stack = buy_in;
        }
        start
    }
}
