//! The matches of a ladder, and the deals that each one plays.

mod leg;
mod lineups;

pub use leg::Leg;

use self::lineups::lineups;
use super::Match;
use crate::config::Settings;

/// Launched bots meet the same deals in every match, so that their results compare. A match with a bot that
/// remembers gets deals that nobody has seen.
pub(super) fn plan(settings: &Settings) -> Vec<Match> {
    let remembers = |bots: &[usize]| bots.iter().any(|&bot| settings.bots[bot].remembers());
    let mut matches: Vec<Match> = (1..)
        .zip(lineups(settings.bots.len(), settings.game.seats, settings.max_matches))
        .map(|(number, bots)| {
            let duplicate = settings.duplicate.unwrap_or(!remembers(&bots));
            Match::new(number, bots, settings.hands, duplicate)
        })
        .collect();
    let mut used = matches.iter().find(|shared| !remembers(&shared.bots)).map_or(0, |shared| shared.deals);
    for apart in matches.iter_mut().filter(|apart| remembers(&apart.bots)) {
        apart.first_deal = used + 1;
        used += apart.deals;
    }
    matches
}
