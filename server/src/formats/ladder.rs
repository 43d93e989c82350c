//! The matches of a ladder, and the deals that each one plays.

use super::lineups::lineups;
use crate::config::Settings;

/// Some bots at one table, over a range of deals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    /// From 1.
    pub number: u32,
    /// Each player's place in the settings' list of bots.
    pub bots: Vec<usize>,
    pub first_deal: u64,
    pub deals: u64,
    /// How often each deal is played: once, or in duplicate once for each seat.
    pub legs: u32,
}

impl Match {
    /// `hands` is rounded up to whole deals.
    pub fn new(number: u32, bots: Vec<usize>, hands: u64, duplicate: bool) -> Self {
        let legs = if duplicate { bots.len() as u32 } else { 1 };
        Self { number, bots, first_deal: 1, deals: hands.div_ceil(legs.into()), legs }
    }

    pub fn hands(&self) -> u64 {
        self.deals * u64::from(self.legs)
    }

    /// The number of a leg's hand. Legs count from 1, and a leg's hands from 0.
    pub fn hand_number(&self, leg: u32, index: u64) -> u64 {
        index * u64::from(self.legs) + u64::from(leg)
    }

    /// The leg and the index in it of a hand, which counts from 1.
    pub fn locate(&self, hand: u64) -> (u32, u64) {
        (((hand - 1) % u64::from(self.legs)) as u32 + 1, (hand - 1) / u64::from(self.legs))
    }
}

/// Launched bots meet the same deals in every match, so that their results compare. A match with a bot that
/// remembers gets deals that nobody has seen.
pub fn plan(settings: &Settings) -> Vec<Match> {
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
