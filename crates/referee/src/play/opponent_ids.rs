//! The ids by which a bot that remembers can tell its opponents from one match to the next.

use sha2::{Digest, Sha256};

use crate::{plan::MatchPlan, settings::Settings};

/// An id has this many bytes, so that two bots of one run practically never share one.
const ID_BYTES: usize = 8;

/// The ids of a match's players, and who is told them.
#[derive(Default)]
pub(super) struct OpponentIds {
    ids: Vec<String>,
    is_told: Vec<bool>,
}

impl OpponentIds {
    pub fn new(settings: &Settings, match_plan: &MatchPlan) -> Self {
        if !settings.opponent_ids {
            return Self::default();
        }
        let bots = || match_plan.bots.iter().map(|&bot| &settings.bots[bot]);
        Self {
            ids: bots().map(|bot| id_of(bot.entrant(), &settings.seed)).collect(),
            is_told: bots().map(|bot| bot.remembers()).collect(),
        }
    }

    /// Returns the list that a player is sent, which is empty for one that is not to have it.
    pub fn for_player(&self, player: u32) -> Vec<String> {
        if self.is_told.get(player as usize) == Some(&true) { self.ids.clone() } else { Vec::new() }
    }
}

/// Hashes a name with the run's seed. Without the seed nobody can try names, and the hash does not give the seed away.
fn id_of(name: &str, seed: &str) -> String {
    let hash = Sha256::digest(format!("felt-arena/v1/opponent/{}/{name}/{seed}", name.len()));
    hex::encode(&hash[..ID_BYTES])
}
