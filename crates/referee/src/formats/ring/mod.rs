//! The ring game. All its tables play one hand each, and between such rounds of hands players come, go and buy chips.

mod game;
mod requests;
mod seating;
#[cfg(test)]
mod tests;

use felt_arena_engine::{Chips, MAX_CHIPS};
use felt_arena_proto::v1 as proto;
use felt_arena_text::counted;
use serde::{Deserialize, Serialize};

use self::game::Ring;
use super::{FormatRules, Job};
use crate::{
    plan::{Plan, StoredMatch},
    play::Format,
    settings::{GameSettings, Settings},
};

/// The settings that only a ring game has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RingSettings {
    /// The least and the most chips that a player may buy.
    pub buy_in: [Chips; 2],
}

impl RingSettings {
    /// Returns a range of 40 to 200 big blinds, widened to hold the game's stack.
    pub fn new(game: &GameSettings) -> Self {
        let unit = game.stakes().unit();
        Self { buy_in: [game.stack.min(40 * unit), game.stack.max(200 * unit)] }
    }
}

impl FormatRules for RingSettings {
    fn name(&self) -> &'static str {
        "ring"
    }

    fn most_tables(&self, _: &Settings) -> u32 {
        1
    }

    fn plan(&self, settings: &Settings, stored: &[StoredMatch]) -> Plan {
        Plan::for_all_bots(settings, 1, settings.hands, stored)
    }

    fn describe_plan(&self, plan: &Plan) -> String {
        format!("a ring game of {}", counted(plan.hands(), "hand"))
    }

    fn describe_to_bots(&self, start: &mut proto::MatchStart) {
        let [min, max] = self.buy_in;
        start.set_format(proto::Format::Ring);
        start.buy_in = Some(proto::BuyIn { min, max });
    }

    fn start<'a>(&'a self, job: &Job<'a>, _: u32, _: u64) -> Box<dyn Format + 'a> {
        Box::new(Ring::new(job.settings, self.buy_in))
    }

    fn is_valid(&self, settings: &Settings) -> bool {
        let own_buy_ins = settings.bots.iter().filter_map(|bot| bot.buy_in);
        own_buy_ins.chain(self.buy_in).all(|chips| (1..=MAX_CHIPS).contains(&chips))
    }
}
