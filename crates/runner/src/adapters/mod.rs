//! Runs the bots of other arenas, unchanged. `docs/bots/other-arenas.md` is the manual.
//!
//! An adapter is a second `arena` process. To the referee it is an ordinary gRPC bot, and to the *legacy bot* that it
//! starts it is that arena's dealer. Its standard error is the bot's log. The text of each protocol is in
//! `felt_arena_legacy`.

mod adapter;
mod legacy_bot;

use std::ffi::OsString;

pub use adapter::run_adapter;
use felt_arena_legacy::{Holdem, game_for_protocol};
use felt_arena_referee::settings::{BotSettings, FormatSettings, GameSettings, Protocol};
use felt_arena_text::{InputError, quoted};

use crate::arena_program::arena_program;

/// This hidden command of `arena` runs an adapter.
pub const COMMAND: &str = "adapt";
/// A legacy bot plays one hand at a time. This many copies share the cost of a round trip to the referee.
const STATELESS_COPIES: usize = 16;

/// Returns the words that start an adapter for this bot and game. The bot's own command must follow them.
pub(crate) fn command(
    bot: &BotSettings,
    protocol: Protocol,
    game: &GameSettings,
) -> anyhow::Result<Vec<OsString>> {
    let Holdem { seats, small_blind, big_blind, stack, cap } =
        game_for_protocol(protocol, game, &FormatSettings::Ladder)
            .map_err(|(cause, remedy)| InputError(format!("bot {}: {cause}; {remedy}", quoted(&bot.name))))?;
    // A bot with `max_instances` is too heavy to be copied.
    let copies = if bot.stateless && bot.max_instances.is_none() { STATELESS_COPIES } else { 1 };
    let protocol = protocol.name();
    let arguments = format!(
        "{COMMAND} {protocol} --seats {seats} --small-blind {small_blind} --big-blind {big_blind} --stack {stack} \
         --cap {cap} --copies {copies} --"
    );
    Ok([arena_program()?.into()].into_iter().chain(arguments.split(' ').map(OsString::from)).collect())
}
