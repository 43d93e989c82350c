//! The matches of `arena test`, which come in stages until the verdict is in.

use super::{MatchKey, MatchPlan, Plan, StoredMatch};

/// The store holds stages that differ from those of this test.
#[derive(Debug, thiserror::Error)]
#[error("it holds a test with another --margin, or another run, which is never overwritten")]
pub struct StageMismatch;

/// Returns who meets in each stage: bots 0 and 1 meet each other, or else each meets every other bot.
pub fn pairings(bots: usize) -> Vec<Vec<usize>> {
    match bots {
        2 => vec![vec![0, 1]],
        _ => (2..bots).flat_map(|opponent| [vec![0, opponent], vec![1, opponent]]).collect(),
    }
}

impl Plan {
    /// Takes all that is planned as played, and adds a duplicate match for each pairing, on the next `deals` deals.
    /// What the `stored` matches hold of the new stage is not played again.
    pub fn add_stage(
        &mut self,
        pairings: &[Vec<usize>],
        deals: u64,
        stored: &[StoredMatch],
    ) -> Result<(), StageMismatch> {
        self.mark_stages_played();
        let first_deal = self.matches.last().map_or(1, |last| last.first_deal + last.deals);
        let repetition = self.keys.last().map_or(1, |last| last.repetition + 1);
        for bots in pairings {
            let number = self.matches.len() as u32 + 1;
            let found = stored.iter().find(|found| found.id == i64::from(number));
            if found.is_some_and(|found| {
                found.first_deal != first_deal || found.deals != deals || !found.lineup.is_empty()
            }) {
                return Err(StageMismatch);
            }
            self.matches
                .push(MatchPlan { first_deal, ..MatchPlan::new(number, bots.clone(), 2 * deals, true) });
            self.keys.push(MatchKey {
                lineup: String::new(),
                repetition,
                is_shared: true,
                stored_as: found.map(|found| found.id),
                is_whole: found.is_some_and(|found| found.is_whole),
            });
        }
        Ok(())
    }

    /// Notes that every stage so far is in the store.
    pub fn mark_stages_played(&mut self) {
        for (match_plan, key) in self.matches.iter().zip(&mut self.keys) {
            key.stored_as = Some(match_plan.number.into());
            key.is_whole = true;
        }
    }
}
