use felt_arena_engine::{Betting, Game, Seed};
use felt_arena_proto::v1 as proto;

use crate::{
    config::{ClockSettings, Settings},
    transport::Link,
};

/// What is fixed for one leg.
pub struct Terms {
    pub(super) game: Game,
    pub(super) seed: Seed,
    pub(super) clock: ClockSettings,
    pub tables: u32,
    hands: u64,
    rules: proto::Rules,
}

impl Terms {
    /// Play is at as many tables as the settings and every one of these bots allow.
    pub fn new<'a>(settings: &Settings, hands: u64, links: impl Iterator<Item = &'a Link>) -> Self {
        let (game, stakes) = (settings.game.game(), settings.game.stakes());
        let betting = match game.betting() {
            Betting::NoLimit => proto::Betting::NoLimit,
            Betting::PotLimit => proto::Betting::PotLimit,
            Betting::HalfPot => proto::Betting::HalfPot,
            Betting::FixedLimit { .. } => proto::Betting::FixedLimit,
        };
        let rules = proto::Rules {
            game: settings.game.preset.clone(),
            family: game.family().name.to_owned(),
            betting: betting.into(),
            seats: settings.game.seats as u32,
            stack: settings.game.stack,
            small_blind: stakes.small_blind,
            big_blind: stakes.big_blind,
            straddle: stakes.straddle,
            ante: stakes.ante,
            big_blind_ante: stakes.big_blind_ante,
            min_bet: stakes.unit(),
            cap: settings.game.cap,
            draws: game.draws().map(u32::from).collect(),
            muck: game.muck(),
            quads_scoop: game.quads_scoop(),
        };
        let tables = links.map(|link| link.hello.max_tables.max(1)).fold(settings.tables, u32::min);
        Self { game, seed: settings.seed(), clock: settings.clock, tables, hands, rules }
    }

    pub(super) fn match_start(&self, player: u32, clock: proto::Clock) -> proto::MatchStart {
        proto::MatchStart {
            rules: Some(self.rules.clone()),
            hands: self.hands,
            tables: self.tables,
            player,
            clock: Some(clock),
            seed_hash: hex::encode(self.seed.hash()),
        }
    }
}
