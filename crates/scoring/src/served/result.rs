//! The result of a host's closed match, which is scored once and stored as JSON.

use felt_arena_referee::{plan::MatchPlan, record::HandSource};
use serde::{Deserialize, Serialize};

use crate::{Estimate, deals::read_match, estimate::Samples, formats::luck_of};

/// One player's part in a closed match.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct PlayerResult {
    pub bot: usize,
    #[serde(rename = "pool")]
    pub deals: PooledDeals,
    pub faults: u64,
    pub forfeited: bool,
}

/// One bot's deals in one lineup, from any number of matches.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct PooledDeals {
    pub hands: u64,
    pub samples: Samples,
}

impl PooledDeals {
    pub fn plus(mut self, other: &Self) -> Self {
        self.hands = self.hands.saturating_add(other.hands);
        self.samples.merge(&other.samples);
        self
    }

    pub fn estimate(&self, unit: i64) -> Estimate {
        Estimate::new(&[self.samples], self.hands, unit)
    }
}

/// Returns the JSON that the store keeps of a match whose play is over. Only the deals that every leg has played count.
pub fn served_result_json(run: &dyn HandSource, match_plan: &MatchPlan) -> anyhow::Result<String> {
    Ok(serde_json::to_string(&score_players(run, match_plan)?)?)
}

/// Returns whether a stored result has the match's bots, hands, chips, forfeits and rates.
pub fn agrees_with_hands(run: &dyn HandSource, match_plan: &MatchPlan, result: &str) -> anyhow::Result<bool> {
    let stored: Vec<PlayerResult> = serde_json::from_str(result).unwrap_or_default();
    let scored = score_players(run, match_plan)?;
    let agree = |(one, other): (&PlayerResult, &PlayerResult)| {
        let [a, b] = [one, other].map(|player| player.deals.estimate(100));
        // Another machine may round the last digits differently.
        let is_close = (a.per_100.unwrap_or(0.0) - b.per_100.unwrap_or(0.0)).abs() < 1e-3;
        let is_same_player = one.bot == other.bot && one.forfeited == other.forfeited;
        is_same_player && a.hands == b.hands && a.chips == b.chips && is_close
    };
    Ok(stored.len() == scored.len() && stored.iter().zip(&scored).all(agree))
}

fn score_players(run: &dyn HandSource, match_plan: &MatchPlan) -> anyhow::Result<Vec<PlayerResult>> {
    let mut players: Vec<_> =
        match_plan.bots.iter().map(|&bot| PlayerResult { bot, ..Default::default() }).collect();
    read_match(run, match_plan, luck_of(run), |deal| {
        for (player, winnings) in players.iter_mut().zip(deal.by_player()) {
            player.deals.hands += u64::from(match_plan.legs);
            player.deals.samples.add(winnings);
        }
    })?;
    for kind in run.faults(match_plan)?.iter().filter(|kind| !kind.is_repair()) {
        players[kind.player].faults += kind.count;
    }
    for forfeit in run.forfeits(match_plan)? {
        players[forfeit.player].forfeited = true;
    }
    Ok(players)
}
