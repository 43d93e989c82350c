//! The standings of a run that is not finished, from each match's estimates so far.

use std::collections::BTreeMap;

use felt_arena_referee::{plan::MatchPlan, record::HandSource};

use crate::{BotScore, Estimate, Rate, Scores, formats::scoring_of, scores::RunScorer};

/// A match that has begun, with the estimate of each of its players so far.
pub(crate) type BegunMatch<'a> = (&'a MatchPlan, &'a [Estimate]);

impl Scores {
    /// Scores a run from the matches that have begun, each with its players' estimates so far. These scores have no
    /// digest and no `matches`.
    pub fn interim(run: &dyn HandSource, begun: &[BegunMatch]) -> anyhow::Result<Self> {
        let mut scorer = RunScorer::new(run, begun.iter().map(|&(match_plan, _)| match_plan))?;
        let detail = scoring_of(run).score_so_far(&mut scorer, begun)?;
        Ok(Self { digest: String::new(), matches: Vec::new(), standings: scorer.standings, detail })
    }
}

/// Fills in the estimates of a run in which every bot is a player of every match.
pub(crate) fn pool_by_player(begun: &[BegunMatch], standings: &mut [BotScore]) {
    for (player, score) in standings.iter_mut().enumerate() {
        let parts: Vec<_> = begun.iter().map(|(plan, all)| (plan.first_deal, all[player])).collect();
        score.estimate = pool(&parts);
    }
}

/// Pools the estimates of several matches, each of which comes with its first deal.
///
/// How matches on the same deals vary together is known only at the end. Until then their margins are added, which
/// is the most that they can come to.
pub(crate) fn pool(parts: &[(u64, Estimate)]) -> Estimate {
    let parts = || parts.iter().filter(|(_, part)| part.hands > 0);
    let hands: u64 = parts().map(|(_, part)| part.hands).sum();
    let [Rate { per_100, margin }, raw, all_in] = Estimate::RATES.map(|rate_of| {
        let mut per_100 = (hands > 0).then_some(0.0);
        let mut margins = BTreeMap::new();
        for (first_deal, part) in parts() {
            let weight = part.hands as f64 / hands as f64;
            per_100 = per_100.zip(rate_of(part).per_100).map(|(sum, more)| sum + weight * more);
            let margin = margins.entry(first_deal).or_insert(Some(0.0));
            *margin = margin.zip(rate_of(part).margin).map(|(sum, more)| sum + weight * more);
        }
        let squares: Option<f64> = margins.values().map(|margin| margin.map(|margin| margin * margin)).sum();
        Rate { per_100, margin: per_100.and(squares).map(f64::sqrt) }
    });
    Estimate { hands, chips: parts().map(|(_, part)| part.chips).sum(), per_100, margin, raw, all_in }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn margins_add_on_shared_deals_and_in_squares_on_fresh_ones() {
        let part = |per_100, margin| Estimate {
            hands: 10,
            per_100: Some(per_100),
            margin: Some(margin),
            ..Estimate::default()
        };
        let both = |second_deal| pool(&[(1, part(10.0, 6.0)), (second_deal, part(20.0, 8.0))]);
        assert_eq!(both(1).per_100, Some(15.0));
        assert_eq!(both(1).margin, Some(7.0));
        assert_eq!(both(6).margin, Some(5.0));
        assert_eq!(pool(&[]), Estimate::default());
    }
}
