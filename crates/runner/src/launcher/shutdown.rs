//! How long a bot may take to exit once its stream has ended.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use felt_arena_referee::settings::BotSettings;
use felt_arena_text::quoted;

/// A bot that has forfeited, or was refused, has this long to print its traceback. Its shutdown time may be far longer,
/// and a bot that hangs would use all of it.
const TRACEBACK_TIME: Duration = Duration::from_secs(2);

/// A `Shutdown` is the time that one bot has to save its state and exit. All its processes have a clone.
#[derive(Clone)]
pub(super) struct Shutdown {
    bot_name: String,
    pub time: Duration,
    /// Whether the bot gets its time even if play is stopped early, since it would lose all that it has learned.
    pub is_granted_at_a_stop: bool,
    has_warned: Arc<AtomicBool>,
}

impl Shutdown {
    /// `has_warned` is shared by all the bot's processes, so that a long ladder warns of it only once.
    pub fn new(bot: &BotSettings, has_warned: Arc<AtomicBool>) -> Self {
        Self {
            bot_name: bot.name.clone(),
            time: bot.shutdown_time,
            is_granted_at_a_stop: bot.persistent,
            has_warned,
        }
    }

    /// Warns that a process has been killed because this time ran out.
    pub fn warn_of_kill(&self) {
        if !self.has_warned.swap(true, Relaxed) {
            tracing::warn!(
                "bot {} was killed, since it had not exited {} after its last match; if it needs longer to save, \
                 raise its `shutdown_time`, or pass --shutdown-time",
                quoted(&self.bot_name),
                humantime::format_duration(self.time)
            );
        }
    }
}

/// A `DelayedKill` says why a process is given time to exit by itself.
pub(super) enum DelayedKill {
    AfterFault,
    AfterLastMatch(Shutdown),
}

impl DelayedKill {
    pub fn delay(&self) -> Duration {
        match self {
            Self::AfterFault => TRACEBACK_TIME,
            Self::AfterLastMatch(shutdown) => shutdown.time,
        }
    }
}
