//! What the bots of a run that is resumed are sent of its stored hands.

use felt_arena_referee::{formats::Resent, settings::BotSettings};
use felt_arena_text::quoted;
use itertools::Itertools;

use super::Scheduler;

/// Returns what a bot must be sent to know again what it knew when the run was stopped.
pub(super) fn resent_to(bot: &BotSettings) -> Resent {
    if bot.stateless || bot.is_remote() {
        Resent::Nothing
    } else if bot.ask_again {
        Resent::Everything
    } else {
        Resent::Results
    }
}

impl Scheduler {
    /// Says which bots answer their stored turns again, since each answer may cost their owner something.
    pub(super) fn announce_resending(&self) {
        let asked = self.settings.bots.iter().filter(|bot| resent_to(bot) == Resent::Everything);
        let names = asked.map(BotSettings::original_name).unique().map(quoted).join(", ");
        if self.plan.is_resumed && !names.is_empty() {
            tracing::info!(
                "To bring back their memory, the stored turns of unfinished legs are sent again to {names}. A bot \
                 with `stateless: true` or `ask_again: false` is spared that."
            );
        }
    }
}
