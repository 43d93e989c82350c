//! The stages of `arena test`, which plays until it is clear whether one bot is better than another.

use felt_arena_referee::plan::{Plan, StageMismatch, pairings};
use felt_arena_scoring::{SequentialTest, StageResult};
use felt_arena_store::RunReader;

use super::Invocation;
use crate::scheduler::AfterPlay;

/// No test between sensible bots can end much sooner than this.
const FIRST_STAGE_DEALS: u64 = 250;

/// Plays stages until the test has its verdict, or the settings' `hands` are played, and returns the run.
///
/// `play` plays a plan into the invocation's folder, and `report` is told the state of the test after each stage.
pub fn play_test(
    invocation: &Invocation,
    trial: &mut SequentialTest,
    mut play: impl FnMut(&Plan, AfterPlay) -> anyhow::Result<RunReader>,
    mut report: impl FnMut(&StageResult),
) -> anyhow::Result<RunReader> {
    let Invocation { setup, folder, stored, .. } = invocation;
    let refuse = |other: StageMismatch| folder.refuse(&other.to_string());
    let pairings = pairings(setup.settings.bots.len());
    let most_deals = (setup.settings.hands / (2 * pairings.len() as u64)).max(1);
    let mut plan = Plan::default();
    let mut dealt = 0;
    let mut wanted = FIRST_STAGE_DEALS.min(most_deals);
    loop {
        plan.add_stage(&pairings, wanted - dealt, stored).map_err(refuse)?;
        // A stage that later ones follow in the store is only judged again, and leads to the same next stage.
        let has_later_stages = stored.len() > plan.matches.len();
        let run =
            if has_later_stages { RunReader::open(&folder.dir)? } else { play(&plan, AfterPlay::KeepBots)? };
        report(&trial.judge(&run, &plan.matches[plan.matches.len() - pairings.len()..])?);
        match trial.next_growth().filter(|_| wanted < most_deals) {
            Some(growth) => {
                dealt = wanted;
                wanted = ((wanted as f64 * growth).ceil() as u64).min(most_deals);
            }
            None if has_later_stages => return Err(refuse(StageMismatch).into()),
            None => {
                // Nothing is left to play, but the bots' last CPU time and any kills belong in the store.
                plan.mark_stages_played();
                return play(&plan, AfterPlay::StopBots);
            }
        }
    }
}
