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
    #[serde(default)]
    pub restarts: u64,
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

/// Returns whether a stored result has the match's bots, their conduct, and their hands, chips, rates and intervals.
pub fn agrees_with_hands(run: &dyn HandSource, match_plan: &MatchPlan, result: &str) -> anyhow::Result<bool> {
    let stored: Vec<PlayerResult> = serde_json::from_str(result).unwrap_or_default();
    let scored = score_players(run, match_plan)?;
    let agree = |(one, other): (&PlayerResult, &PlayerResult)| {
        let [a, b] = [one, other].map(|player| player.deals.estimate(100));
        let has_same_rates = Estimate::RATES.iter().all(|rate_of| {
            is_close(rate_of(&a).per_100, rate_of(&b).per_100)
                && is_close(rate_of(&a).margin, rate_of(&b).margin)
        });
        let has_same_conduct =
            one.forfeited == other.forfeited && one.faults == other.faults && one.restarts == other.restarts;
        let has_same_counts =
            a.hands == b.hands && a.chips == b.chips && one.deals.samples.count == other.deals.samples.count;
        one.bot == other.bot && has_same_conduct && has_same_counts && has_same_rates
    };
    Ok(stored.len() == scored.len() && stored.iter().zip(&scored).all(agree))
}

/// Returns whether two figures differ only as another machine may round them.
fn is_close(one: Option<f64>, other: Option<f64>) -> bool {
    match one.zip(other) {
        Some((one, other)) => (one - other).abs() < 1e-3 + 1e-6 * other.abs(),
        None => one.is_none() && other.is_none(),
    }
}

fn score_players(run: &dyn HandSource, match_plan: &MatchPlan) -> anyhow::Result<Vec<PlayerResult>> {
    let mut players: Vec<_> =
        match_plan.bots.iter().map(|&bot| PlayerResult { bot, ..Default::default() }).collect();
    read_match(run, match_plan, luck_of(run).as_ref(), |deal| {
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
    for restart in run.restarts(match_plan)? {
        players[restart.crash.player].restarts += 1;
    }
    Ok(players)
}
