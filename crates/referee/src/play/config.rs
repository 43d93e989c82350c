//! What is fixed for as long as one referee plays.

use felt_arena_engine::{Chips, Game};
use felt_arena_proto::v1::{self as proto, Hello};

use super::clock::Clock;
use crate::{
    plan::MatchPlan,
    settings::{ClockSettings, Settings},
};

/// The part of the settings that a referee needs: the game, the clock, and what bots are told at the start.
pub struct JobConfig {
    pub(super) game: Game,
    pub(super) clock: ClockSettings,
    /// Whether the first fault ends play.
    pub(super) is_strict: bool,
    /// What all players are told alike.
    start: proto::MatchStart,
    /// For each player, its own buy-in in a ring game, if it has one.
    buy_ins: Vec<Option<Chips>>,
}

impl JobConfig {
    /// Play is at as many tables as both `most_tables` and the settings allow.
    pub fn new(settings: &Settings, match_plan: &MatchPlan, most_tables: u32) -> Self {
        let game = settings.game.game();
        let opening = settings.opening_game(match_plan.number);
        let mut start = proto::MatchStart {
            rules: Some(proto::Rules::of(
                &opening.preset,
                &game,
                &opening.stakes(),
                opening.seats,
                opening.stack,
            )),
            hands: match_plan.deals,
            tables: settings.tables.min(most_tables).max(1),
            seed_hash: match_plan.seed_hash(settings),
            ..Default::default()
        };
        settings.format.rules().describe_to_bots(&mut start);
        Self {
            game,
            clock: settings.clock,
            is_strict: settings.strict,
            start,
            buy_ins: match_plan.bots.iter().map(|&bot| settings.bots[bot].buy_in).collect(),
        }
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

    pub(super) fn players(&self) -> usize {
        self.buy_ins.len()
    }

    /// Returns the first message for a player, which has asked for batches of up to `max_batch` turns.
    pub fn match_start(&self, player: u32, max_batch: u32) -> proto::MatchStart {
        let clock = Clock::new(self.clock, max_batch).to_message();
        let mut start = proto::MatchStart { player, clock: Some(clock), ..self.start.clone() };
        if let Some((rules, buy_in)) = start.rules.as_mut().zip(self.buy_ins[player as usize]) {
            rules.stack = buy_in;
        }
        start
    }
}
