//! A bot's settings, and the hello that they become.

use felt_arena_proto::{EVERY_GAME, PROTOCOL_VERSION, v1};

use crate::{HandResult, RingSeat, environment::variable};

/// This many tables fill every batch that a referee sends.
const DEFAULT_MAX_TABLES: u32 = 1024;

/// `Settings` are what a bot of type `B`, with memory `M`, tells the referee about itself.
///
/// By default it plays every game, at up to 1,024 tables, takes its turns one by one and gets no results.
#[must_use = "settings take effect when `settings` returns them"]
pub struct Settings<B, M = ()> {
    games: Vec<String>,
    version: Option<String>,
    max_tables: Option<u32>,
    pub(crate) max_batch: u32,
    pub(crate) on_result: Option<fn(&mut B, &HandResult<M>)>,
    pub(crate) between_hands: Option<fn(&mut B, &mut RingSeat)>,
}

impl<B, M> Default for Settings<B, M> {
    fn default() -> Self {
        Self {
            games: vec!["*".to_owned()],
            version: None,
            max_tables: None,
            max_batch: 1,
            on_result: None,
            between_hands: None,
        }
    }
}

impl<B, M> Settings<B, M> {
    /// Sets the games that the bot plays. Each is a game (`"holdem-limit"`), a family (`"holdem"`) or `"*"`.
    pub fn games(self, games: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { games: games.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets the bot's version, in up to 40 characters. A host keeps a record for each. The default is the value of
    /// `ARENA_VERSION`.
    pub fn version(self, version: impl Into<String>) -> Self {
        Self { version: Some(version.into()), ..self }
    }

    /// Sets the most hands that the bot has in play at once.
    pub fn max_tables(self, tables: u32) -> Self {
        Self { max_tables: Some(tables), ..self }
    }

    /// Sets the most turns that [`Bot::act_batch`](crate::Bot::act_batch) takes together. The host may grant fewer.
    pub fn max_batch(self, turns: u32) -> Self {
        Self { max_batch: turns, ..self }
    }

    /// Sets the most turns that an [`AsyncBot`](crate::AsyncBot) works on at once. The host may grant fewer.
    pub fn max_in_flight(self, turns: u32) -> Self {
        self.max_batch(turns)
    }

    /// Calls `hook` with each of the bot's finished hands. Such a bot is learning, so it plays one table,
    /// and sees each result before its next hand, unless it sets [`max_tables`](Self::max_tables).
    ///
    /// The hook is given here, and is not a method of the trait, because the referee must be told before play
    /// whether to send results, and Rust cannot see whether a method was overridden.
    pub fn on_result(self, hook: fn(&mut B, &HandResult<M>)) -> Self {
        Self { on_result: Some(hook), ..self }
    }

    /// In a ring game, calls `hook` before the first hand and between hands. There the bot may add chips, sit
    /// out, come back or leave. A bot that asks for nothing buys in again whenever it is broke.
    ///
    /// It is given here for the same reason as [`on_result`](Self::on_result), but does not limit the bot to one table.
    pub fn between_hands(self, hook: fn(&mut B, &mut RingSeat)) -> Self {
        Self { between_hands: Some(hook), ..self }
    }

    pub(crate) fn hello(&self, token: String) -> v1::Hello {
        let learns = self.on_result.is_some();
        let plays_all = self.games.iter().any(|game| game == "*");
        v1::Hello {
            protocol_version: PROTOCOL_VERSION,
            token,
            games: self.games.iter().cloned().chain(plays_all.then(|| EVERY_GAME.to_owned())).collect(),
            max_tables: self.max_tables.unwrap_or(if learns { 1 } else { DEFAULT_MAX_TABLES }),
            max_batch: self.max_batch,
            // The referee consults a playing bot between hands only if it takes results.
            skip_results: !learns && self.between_hands.is_none(),
            version: self.version.clone().or_else(|| variable("ARENA_VERSION")).unwrap_or_default(),
        }
    }
}
