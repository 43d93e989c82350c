//! Decides which bots play in an event, and why the others do not.

use std::collections::HashSet;

use felt_arena_referee::settings::{BotCommand, BotSettings, GameSettings};

use super::{
    Host,
    entrants::{Entrant, is_same_version},
    event_schedule::{EventSource, UpcomingEvent},
};
use crate::settings_file::ScheduledEvent;

/// `EventEntrants` are the bots that may play in an event, and the names of those that are left out, each with why.
#[derive(Default)]
pub(super) struct EventEntrants {
    pub eligible: Vec<BotSettings>,
    pub left_out: Vec<(String, &'static str)>,
}

impl Host {
    /// A bot that is resting after a forfeit on the ladder plays in events all the same.
    pub(super) fn entrants_of(&self, event: &UpcomingEvent) -> EventEntrants {
        match &event.source {
            EventSource::Scheduled(scheduled) => self.entrants_of_new(scheduled),
            EventSource::Interrupted(stored) => {
                let is_back = |player: &BotSettings| {
                    let (entrant, bot) = self.entrants.available(&player.name, &stored.game)?;
                    let is_fit = why_left_out(entrant, bot, &stored.game, event.is_ladder()).is_none();
                    (is_fit && is_same_version(player, bot)).then(|| bot.clone())
                };
                EventEntrants {
                    eligible: stored.bots.iter().filter_map(is_back).collect(),
                    left_out: Vec::new(),
                }
            }
        }
    }

    /// Where owners are kept apart, each has only its first bot by name.
    fn entrants_of_new(&self, event: &ScheduledEvent) -> EventEntrants {
        let mut entrants = EventEntrants::default();
        let mut owners = HashSet::new();
        let mut unknown: Vec<&String> = event.bots.iter().flatten().collect();
        for entrant in self.entrants.by_name.values() {
            let bot = &self.entrants.settings.bots[entrant.bot];
            let is_its_name = |name: &String| bot.name == *name || bot.copy_of.as_ref() == Some(name);
            unknown.retain(|name| !is_its_name(name));
            let is_expected =
                event.bots.as_ref().map_or(entrant.is_entered, |names| names.iter().any(is_its_name));
            if !is_expected {
                continue;
            }
            let mut has_other_entry = || self.entrants.keeps_owners_apart() && !owners.insert(bot.owner());
            let reason = why_left_out(entrant, bot, &event.game, event.is_ladder());
            match reason.or_else(|| has_other_entry().then_some("its owner has another entry")) {
                Some(reason) => entrants.left_out.push((bot.name.clone(), reason)),
                None => entrants.eligible.push(bot.clone()),
            }
        }
        entrants
            .left_out
            .extend(unknown.into_iter().map(|name| (name.clone(), "no bot of that name has been entered")));
        entrants
    }
}

fn why_left_out(
    entrant: &Entrant,
    bot: &BotSettings,
    game: &GameSettings,
    is_ladder: bool,
) -> Option<&'static str> {
    if !entrant.is_available_for(game) {
        Some("it is not there, or does not play the game")
    } else if is_ladder {
        bot.remembers().then_some("it is remote or persistent, and so cannot play in duplicate")
    } else if matches!(bot.run, BotCommand::Adapted(_)) {
        Some("its protocol cannot express stacks that carry over")
    } else {
        entrant.start_failure.as_ref().map(|_| "it does not start, which would stop all the others")
    }
}
