//! Deals from a new seed, for the matches that a ladder adds once its own seed is no longer a secret.

use std::collections::HashMap;

use super::{Plan, StoredMatch};

/// These deals are numbered far above the others, whose numbers then stay those of a new run.
const FIRST_SECRET_DEAL: u64 = 1_000_000_000_001;

impl Plan {
    /// Deals from `seed` each new match in which a bot `may_know` the run's seed. Within a repetition those matches
    /// share their deals as the others do.
    pub fn deal_from_secret(&mut self, seed: &str, may_know: &[bool], stored: &[StoredMatch]) {
        let ends = stored.iter().map(|stored| stored.first_deal + stored.deals);
        let mut next_unused = ends.fold(FIRST_SECRET_DEAL, u64::max);
        let mut shared: HashMap<u32, u64> = HashMap::new();
        for (match_plan, key) in self.matches.iter_mut().zip(&self.keys) {
            if key.stored_as.is_some() || !match_plan.bots.iter().any(|&bot| may_know[bot]) {
                continue;
            }
            let mut unused = || {
                next_unused += match_plan.deals;
                next_unused - match_plan.deals
            };
            match_plan.first_deal =
                if key.is_shared { *shared.entry(key.repetition).or_insert_with(unused) } else { unused() };
            match_plan.seed = Some(seed.to_owned());
        }
    }
}
