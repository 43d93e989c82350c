//! Finds the bots whose adapters changed most of their answers.

use std::collections::BTreeMap;

use felt_arena_referee::record::HandSource;
use felt_arena_store::RunReader;

use super::WarningKind;

/// Returns each bot that was repaired on more than half of its turns, by its index.
///
/// The turns are counted in the hands. Only the matches of a bot that has any repair are read for that.
pub(super) fn mostly_repaired(run: &RunReader) -> anyhow::Result<Vec<(usize, WarningKind)>> {
    let mut suspects = run.repairs_by_bot()?;
    // The decisions that were timed are never more than the turns, and cost far less to count.
    let timed = if suspects.is_empty() { BTreeMap::new() } else { run.timed_decisions_by_bot()? };
    suspects.retain(|bot, repairs| is_most(*repairs, timed.get(bot).copied().unwrap_or(0)));

    let mut turns: BTreeMap<usize, u64> = suspects.keys().map(|&bot| (bot, 0)).collect();
    for match_plan in run.matches.iter().filter(|plan| plan.bots.iter().any(|bot| suspects.contains_key(bot)))
    {
        run.for_each_hand(match_plan, &mut |_, _, hand| {
            let hand = hand.read(match_plan.bots.len())?;
            // The turns that the referee played after a forfeit were not the bot's.
            for decision in hand.decisions().filter(|decision| !hand.has_forfeited(decision.seat)) {
                let bot = match_plan.bots[hand.players[decision.seat] as usize];
                turns.entry(bot).and_modify(|turns| *turns += 1);
            }
            Ok(())
        })?;
    }
    let counted = suspects.into_iter().map(|(bot, repairs)| (bot, repairs, turns[&bot].max(repairs)));
    let repaired = counted.filter(|&(_, repairs, turns)| is_most(repairs, turns));
    Ok(repaired.map(|(bot, repairs, turns)| (bot, WarningKind::MostlyRepaired { repairs, turns })).collect())
}

fn is_most(repairs: u64, turns: u64) -> bool {
    repairs > turns / 2
}
