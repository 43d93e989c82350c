//! Runs the bots of other arenas, unchanged. `docs/bots/other-arenas.md` is the manual.
//!
//! An adapter is a second `arena` process. To the referee it is an ordinary gRPC bot, and to the *legacy bot* that it
//! starts it is that arena's dealer. Its standard error is the bot's log. The text of each protocol is in
//! `felt_arena_legacy`.

mod adapter;
mod legacy_bot;
mod probe;
mod skeleton_files;

use std::{
    ffi::OsString,
    io::{self, Write},
};

pub use adapter::run_adapter;
use felt_arena_legacy::{LegacyGame, mit::Twist};
use felt_arena_referee::settings::{BotSettings, Protocol};
pub use probe::run_probe;
pub(crate) use probe::{exit_code_of, longest_probe};
pub use skeleton_files::read_skeleton;

use crate::arena_program::arena_word;

/// This hidden command of `arena` runs an adapter.
pub const COMMAND: &str = "adapt";
/// A legacy bot plays one hand at a time. This many copies share the cost of a round trip to the referee.
const STATELESS_COPIES: usize = 16;

/// A `Task` is what an adapter is started for.
pub(crate) enum Task {
    /// It plays, with a bot that was written for this twist.
    Play(Option<Twist>),
    /// It finds out an MIT bot's twist, and exits.
    Probe,
}

/// Returns the words that start an adapter for this bot and game. The bot's own command must follow them.
pub(crate) fn command(
    bot: &BotSettings,
    protocol: Protocol,
    game: LegacyGame,
    task: Task,
) -> io::Result<Vec<OsString>> {
    let LegacyGame { variant, seats, small_blind, big_blind, ante, small_bet, big_bet, stack, cap } = game;
    let task = match task {
        Task::Play(None) => String::new(),
        Task::Play(Some(twist)) => format!("--year {}", twist.year()),
        Task::Probe => match bot.startup_time {
            Some(time) => format!("--probe --startup-ms {}", time.as_millis()),
            None => "--probe".to_owned(),
        },
    };
    // A bot with `max_instances` is too heavy to be copied.
    let copies = if bot.stateless && bot.max_instances.is_none() { STATELESS_COPIES } else { 1 };
    let protocol = protocol.name();
    let variant = variant.name();
    let arguments = format!(
        "{COMMAND} {protocol} --variant {variant} --seats {seats} --small-blind {small_blind} --big-blind {big_blind} \
         --ante {ante} --small-bet {small_bet} --big-bet {big_bet} --stack {stack} --cap {cap} \
         --copies {copies} {task} --"
    );
    Ok([arena_word()?.into()].into_iter().chain(arguments.split_whitespace().map(OsString::from)).collect())
}

/// Writes a line to the bot's log. Nobody may be reading that any more, which is no reason to stop.
fn write_to_log(message: &str) {
    let _ = io::stderr().write_all(format!("adapter: {message}\n").as_bytes());
}
