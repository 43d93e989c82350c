use std::time::Duration;

use felt_arena_engine::{Betting, Chips, Game};
use felt_arena_proto::v1 as proto;

use super::clock::Clock;
use crate::{
    config::{ClockSettings, Format, Settings},
    plan::{Edition, Match},
    transport::{CoreShare, Link},
};

/// What is fixed for as long as one referee plays.
pub struct Terms {
    pub(super) game: Game,
    pub(super) clock: ClockSettings,
    pub(super) players: usize,
    /// Whether the first fault ends play.
    pub(super) strict: bool,
    /// The most hands that a bot has in play at once.
    pub tables: u32,
    /// How long play stands still before a forfeit is recorded.
    pub doubt: Option<Duration>,
    /// Bounds how many slow bots think at once.
    pub cores: Option<CoreShare>,
    /// What all players are told alike.
    start: proto::MatchStart,
    /// Each player's own usual buy-in, if it has one.
    buy_ins: Vec<Option<Chips>>,
}

impl Terms {
    /// Play is at as many tables as `most_tables`, the settings and every one of these bots allow.
    pub fn new<'a>(
        settings: &Settings,
        of: &Match,
        most_tables: u32,
        links: impl Iterator<Item = &'a Link>,
    ) -> Self {
        let (game, mut stakes, mut stack) =
            (settings.game.game(), settings.game.stakes(), settings.game.stack);
        if let Some(Edition { event, .. }) = Edition::of(settings, of.number) {
            (stakes, stack) = (event.levels.nth(1).0, event.stack);
        }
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
            stack,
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
        let (format, buy_in) = match settings.format {
            Format::Ladder => (proto::Format::Ladder, None),
            Format::Ring { buy_in: [min, max] } => (proto::Format::Ring, Some(proto::BuyIn { min, max })),
            Format::Tournament { .. } => (proto::Format::Tournament, None),
        };
        let tables =
            links.map(|link| link.hello().max_tables.max(1)).fold(settings.tables.min(most_tables), u32::min);
        let start = proto::MatchStart {
            rules: Some(rules),
            hands: of.deals,
            tables,
            seed_hash: of.seed_hash(settings),
            format: format.into(),
            buy_in,
            ..Default::default()
        };
        let buy_ins = of.bots.iter().map(|&bot| settings.bots[bot].buy_in).collect();
        Self {
            game,
            clock: settings.clock,
            players: of.bots.len(),
            strict: settings.strict,
            tables,
            doubt: None,
            cores: None,
            start,
            buy_ins,
        }
    }

    /// `max_batch` is what the bot asked for.
    pub fn match_start(&self, player: u32, max_batch: u32) -> proto::MatchStart {
        let clock = Clock::new(self.clock, max_batch).terms();
        let mut start = proto::MatchStart { player, clock: Some(clock), ..self.start.clone() };
        if let Some((rules, buy_in)) = start.rules.as_mut().zip(self.buy_ins[player as usize]) {
            rules.stack = buy_in;
        }
        start
    }
}
