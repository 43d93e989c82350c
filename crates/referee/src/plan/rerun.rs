//! The plan that plays the matches of another run again, on the deals that they had there.

use super::{MatchKey, MatchPlan, Plan, StoredMatch, pairings};
use crate::settings::Settings;

impl Plan {
    /// Plans the `originals`, which were played under these settings. It returns `None` if the new run has `stored`
    /// matches that are not those.
    pub fn for_rerun(settings: &Settings, originals: &[MatchPlan], stored: &[StoredMatch]) -> Option<Self> {
        let mut plan = Self::new(settings, stored);
        if !settings.format.rules().has_independent_hands() {
            return Some(plan);
        }
        let is_stored = |(stored, original): (&StoredMatch, &MatchPlan)| {
            stored.first_deal == original.first_deal
                && stored.deals == original.deals
                && stored.seed == original.seed
        };
        if !stored.is_empty()
            && (stored.len() != originals.len() || !stored.iter().zip(originals).all(is_stored))
        {
            return None;
        }
        let is_alike = |(planned, original): (&MatchPlan, &MatchPlan)| {
            planned.bots == original.bots && planned.deals == original.deals && planned.legs == original.legs
        };
        if plan.matches.len() != originals.len() || !plan.matches.iter().zip(originals).all(is_alike) {
            // Matches that the settings do not plan are the stages of a test.
            let stage_length = pairings(settings.bots.len()).len();
            let key = |index: usize| MatchKey {
                lineup: String::new(),
                repetition: (index / stage_length) as u32 + 1,
                is_shared: true,
                stored_as: stored.get(index).map(|stored| stored.id),
                is_whole: stored.get(index).is_some_and(|stored| stored.is_whole),
            };
            plan.keys = (0..originals.len()).map(key).collect();
        }
        plan.matches = originals.to_vec();
        Some(plan)
    }
}
