//! The matches of a ladder, and the deals that each one plays.

use std::collections::HashMap;

use super::{Earlier, Match, Plan, Purpose, lineups::lineups};
use crate::config::Settings;

/// Launched bots meet the same deals in every match of a round, so that their results compare. A match with a
/// bot that remembers gets deals that nobody has seen. What the `earlier` matches hold is not played again.
pub(super) fn plan(settings: &Settings, earlier: &[Earlier]) -> Plan {
    let lineups = lineups(settings.bots.len(), settings.game.seats, settings.max_matches);
    let (whole, begun): (Vec<&Earlier>, Vec<&Earlier>) = earlier.iter().partition(|stored| stored.is_whole);
    let stored: HashMap<(&str, u32), &Earlier> =
        begun.into_iter().chain(whole).map(|stored| ((&*stored.lineup, stored.round), stored)).collect();
    let mut plan = Plan::default();
    for round in 1..=settings.rounds {
        for bots in &lineups {
            let is_shared = !bots.iter().any(|&bot| settings.bots[bot].remembers());
            let number = plan.matches.len() as u32 + 1;
            let mut of =
                Match::new(number, bots.clone(), settings.hands, settings.duplicate.unwrap_or(is_shared));
            let entrants =
                bots.iter().map(|&bot| &settings.bots[bot]).map(|bot| [&bot.name, &bot.fingerprint]);
            let lineup = serde_json::Value::from_iter(entrants.flatten().cloned()).to_string();
            let kept = stored.get(&(&*lineup, round)).filter(|stored| stored.is_shared == is_shared);
            of.first_deal = kept.map_or(0, |stored| stored.first_deal);
            let is_whole = kept.is_some_and(|stored| stored.is_whole);
            plan.purposes.push(Purpose {
                round,
                is_shared,
                is_whole,
                kept: kept.map(|stored| stored.id),
                lineup,
            });
            plan.matches.push(of);
        }
    }

    let mut used = earlier.iter().map(|stored| stored.first_deal + stored.deals - 1).max().unwrap_or(0);
    let mut rounds: HashMap<u32, u64> = earlier
        .iter()
        .filter(|stored| stored.is_shared)
        .map(|stored| (stored.round, stored.first_deal))
        .collect();
    for shared_first in [true, false] {
        let new = plan.matches.iter_mut().zip(&plan.purposes).filter(|(_, purpose)| purpose.kept.is_none());
        for (of, purpose) in new.filter(|(_, purpose)| purpose.is_shared == shared_first) {
            let mut fresh = || {
                used += of.deals;
                used - of.deals + 1
            };
            of.first_deal =
                if purpose.is_shared { *rounds.entry(purpose.round).or_insert_with(fresh) } else { fresh() };
        }
    }
    plan
}
