//! The matches of a ladder, and the deals that each one plays.

use std::collections::HashMap;

use itertools::Itertools;

use super::{MatchKey, MatchPlan, Plan, StoredMatch, lineups};
use crate::settings::Settings;

impl Plan {
    /// Plans a ladder. Launched bots meet the same deals in every match of a repetition, so that their results
    /// compare. A match with a bot that remembers gets deals that nobody has seen.
    pub(crate) fn for_ladder(settings: &Settings, stored: &[StoredMatch]) -> Self {
        let lineups = lineups::of_ladder(settings);
        // Of two stored matches with one key, a whole one is inserted last, and so is kept.
        let by_key: HashMap<(&str, u32), &StoredMatch> = stored
            .iter()
            .sorted_by_key(|stored| stored.is_whole)
            .map(|stored| ((&*stored.lineup, stored.repetition), stored))
            .collect();

        let mut plan = Self::default();
        for (repetition, bots) in (1..=settings.repetitions).cartesian_product(&lineups) {
            let players = || bots.iter().map(|&bot| &settings.bots[bot]);
            let is_shared = !players().any(|bot| bot.remembers());
            let lineup = players().flat_map(|bot| [&*bot.name, &*bot.fingerprint]);
            let lineup = serde_json::Value::from_iter(lineup).to_string();
            let kept = by_key.get(&(&*lineup, repetition)).filter(|stored| stored.is_shared == is_shared);

            let number = plan.matches.len() as u32 + 1;
            let duplicate = settings.duplicate.unwrap_or(is_shared);
            plan.matches.push(MatchPlan {
                first_deal: kept.map_or(0, |stored| stored.first_deal),
                seed: kept.and_then(|stored| stored.seed.clone()),
                ..MatchPlan::new(number, bots.clone(), settings.hands, duplicate)
            });
            plan.keys.push(MatchKey {
                repetition,
                is_shared,
                is_whole: kept.is_some_and(|stored| stored.is_whole),
                stored_as: kept.map(|stored| stored.id),
                lineup,
            });
        }
        plan.assign_deals(stored);
        plan
    }

    /// Gives each new match the deals of its repetition if it shares them, or else deals that no match has.
    fn assign_deals(&mut self, stored: &[StoredMatch]) {
        let stored = || stored.iter().filter(|stored| stored.seed.is_none());
        let mut next_unused = stored().map(|stored| stored.first_deal + stored.deals).max().unwrap_or(1);
        let shared = stored().filter(|stored| stored.is_shared);
        let mut shared: HashMap<u32, u64> =
            shared.map(|stored| (stored.repetition, stored.first_deal)).collect();

        let new = self.matches.iter_mut().zip(&self.keys).filter(|(_, key)| key.stored_as.is_none());
        for (match_plan, key) in new.sorted_by_key(|(_, key)| !key.is_shared) {
            let mut unused = || {
                next_unused += match_plan.deals;
                next_unused - match_plan.deals
            };
            match_plan.first_deal =
                if key.is_shared { *shared.entry(key.repetition).or_insert_with(unused) } else { unused() };
        }
    }
}
