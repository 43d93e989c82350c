//! Compares the sums that a store keeps of a match with its hands.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use felt_arena_referee::{
    plan::MatchPlan,
    record::{Fault, FaultCount, HandSource, fault_code, fault_name},
};
use felt_arena_store::RunReader;
use felt_arena_text::quoted;
use itertools::{Itertools, chain};

use super::hands::HandCounts;

/// Checks a match's totals and its counts of faults.
pub(super) fn check(run: &RunReader, match_plan: &MatchPlan, counts: &HandCounts) -> anyhow::Result<()> {
    ensure!(run.hands_stored(match_plan)? == counts.hands, "its blocks do not hold the hands that they say");
    ensure!(run.totals(match_plan)? == counts.totals, "its totals are not those of its hands");

    let mut stored: BTreeMap<_, Vec<FaultCount>> = BTreeMap::new();
    for row in run.faults(match_plan)? {
        let code =
            fault_code(&row.code).with_context(|| format!("{} is no kind of fault", quoted(&row.code)))?;
        stored.entry((row.player, code)).or_default().push(row);
    }
    for kind @ &(player, code) in chain(stored.keys(), counts.faults.keys()).unique() {
        let rows = stored.get(kind).map_or(&[][..], Vec::as_slice);
        let in_hands = counts.faults.get(kind);
        let stored_count = rows.iter().fold(0, |sum: u64, row| sum.saturating_add(row.count));
        let count = in_hands.map_or(0, |faults| faults.count);
        // A fault that costs no turn may belong to no hand, and then only its count is kept.
        let fault = Fault::new(code, "");
        let is_always_in_a_hand = fault.costs_the_turn() || fault.is_repair();
        let has_its_count = stored_count == count || (stored_count > count && !is_always_in_a_hand);
        let stored_first = rows.first().and_then(|row| Some((row.hand?, &row.detail)));
        let has_its_first = stored_first == in_hands.map(|faults| (faults.first_hand, &faults.first_detail));
        ensure!(
            has_its_count && has_its_first && rows.iter().all(|row| row.count > 0),
            "the `{}` faults that are stored for {} are not those of its hands",
            fault_name(code),
            quoted(run.names(match_plan)[player])
        );
    }
    Ok(())
}

/// Checks that no player of a job's `matches` has more decision times than it had `decisions`.
pub(super) fn check_times(run: &RunReader, matches: &[MatchPlan], decisions: &[u64]) -> anyhow::Result<()> {
    let mut untimed = decisions.to_vec();
    for match_plan in matches {
        for (player, times) in run.decision_times(match_plan)? {
            let left = times.0.values().try_fold(untimed[player], |left, &timed| left.checked_sub(timed));
            untimed[player] = left.with_context(|| {
                format!("{} has more decision times than decisions", quoted(run.names(match_plan)[player]))
            })?;
        }
    }
    Ok(())
}
