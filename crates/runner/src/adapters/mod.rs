//! Bots of other arenas, unchanged. `docs/other-arenas.md` is the manual.
//!
//! An adapter is a second `arena` process: to the referee an ordinary gRPC bot, and to the old bot its old
//! dealer. A [`Dialect`] has the words of one protocol and no I/O; `guest` has the old bot's process and socket,
//! and `relay` the stream to the referee.

mod guest;
mod relay;

use std::{borrow::Cow, ffi::OsString};

use felt_arena_legacy::{Holdem, acpc, dialect::Dialect, express, mit};
use felt_arena_referee::settings::{BotCommand, BotSettings, FormatSettings, GameSettings, Protocol};
use felt_arena_text::{InputError, quoted};

pub use relay::relay;

/// The hidden command that runs [`relay`].
pub const COMMAND: &str = "adapt";
/// An old bot plays one hand at a time. This many copies share out the cost of a round trip to the referee.
const STATELESS_COPIES: usize = 16;

fn dialect(protocol: Protocol, game: Holdem) -> Box<dyn Dialect> {
    match protocol {
        Protocol::Acpc => Box::new(acpc::Acpc::new(game)),
        Protocol::Mit => Box::<mit::Mit>::default(),
    }
}

/// The bot as it is started: one of another arena gets the command of its adapter.
pub fn as_launched<'a>(
    bot: &'a BotSettings,
    game: &GameSettings,
) -> anyhow::Result<(Cow<'a, BotSettings>, Vec<OsString>)> {
    let BotCommand::Adapted(adapted) = &bot.run else { return Ok((Cow::Borrowed(bot), Vec::new())) };
    let Holdem { seats, small_blind, big_blind, stack, cap } =
        express(adapted.protocol, game, &FormatSettings::Ladder)
            .map_err(|(cause, remedy)| InputError(format!("bot {}: {cause}; {remedy}", quoted(&bot.name))))?;
    // `max_instances` marks a heavy bot.
    let copies = if bot.stateless && bot.max_instances.is_none() { STATELESS_COPIES } else { 1 };
    let terms = format!(
        "{COMMAND} {} --seats {seats} --small-blind {small_blind} --big-blind {big_blind} --stack {stack} \
         --cap {cap} --copies {copies} --",
        adapted.protocol.name()
    );
    let mut adapter = vec![std::env::current_exe()?.into_os_string()];
    adapter.extend(terms.split(' ').map(Into::into));
    let dir = adapted.folder.as_ref().map_or_else(|| bot.dir.clone(), |folder| bot.dir.join(folder));
    Ok((Cow::Owned(BotSettings { dir, ..bot.clone() }), adapter))
}
