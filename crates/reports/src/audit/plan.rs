//! Checks that a run's matches are those that its settings plan. A hand names its players only by number, so this is
//! what ties it to their bots.

use anyhow::ensure;
use felt_arena_referee::plan::{Plan, StoredMatch, pairings};
use felt_arena_store::RunReader;
use felt_arena_text::counted;

pub(super) fn check(run: &RunReader) -> anyhow::Result<()> {
    // A host plans as it goes. The bots of its matches are checked with their results.
    if run.settings.kind.is_served() {
        return Ok(());
    }
    let mut stored = run.stored_matches()?;
    stored.retain(|stored| stored.id > 0);
    let is_a_test = run.settings.format.rules().has_independent_hands()
        && stored.iter().all(|stored| stored.lineup.is_empty());
    let plan = if is_a_test { plan_test(run, &stored)? } else { plan_run(run, &stored)? };

    let planned = counted(plan.matches.len() as u64, "match");
    ensure!(
        plan.matches.len() == run.matches.len(),
        "its settings plan {planned}, and it has {}",
        run.matches.len()
    );
    for (found, planned) in run.matches.iter().zip(&plan.matches) {
        let number = found.number;
        let is_in_its_place = plan.key(planned).stored_as == Some(number.into());
        ensure!(
            is_in_its_place && found.bots == planned.bots,
            "match {number} does not have the bots that the settings plan for it"
        );
        ensure!(
            found.deals == planned.deals && found.legs == planned.legs,
            "match {number} does not have the deals and legs that the settings plan for it"
        );
    }
    Ok(())
}

fn plan_run(run: &RunReader, stored: &[StoredMatch]) -> anyhow::Result<Plan> {
    // Planning takes memory for each repetition.
    let repeats_matches = run.settings.format.rules().has_independent_hands();
    ensure!(
        !repeats_matches || run.settings.repetitions as usize <= run.matches.len(),
        "it has fewer matches than `rounds`"
    );
    Ok(Plan::new(&run.settings, stored))
}

/// Plans the stages of `arena test`, each as long as it was.
fn plan_test(run: &RunReader, stored: &[StoredMatch]) -> anyhow::Result<Plan> {
    let pairings = pairings(run.settings.bots.len());
    ensure!(!pairings.is_empty(), "it has too few bots");
    let mut plan = Plan::default();
    for stage in run.matches.chunks(pairings.len()) {
        let is_a_stage = plan.add_stage(&pairings, stage[0].deals, stored).is_ok();
        ensure!(is_a_stage, "the stage with match {} does not follow the one before it", stage[0].number);
    }
    Ok(plan)
}
