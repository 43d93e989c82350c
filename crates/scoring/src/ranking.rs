//! A ladder's order, and what is really known of it.

use std::collections::VecDeque;

use felt_arena_referee::{plan::MatchPlan, record::HandSource, settings::Ranking};
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::{
    BotScore, Estimate,
    estimate::quantile,
    outcomes::luck_of,
    pass::{Pass, Tally},
};

/// How far one bot is ahead of another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub per_100: f64,
    /// The standard error of that. `None` with too few hands.
    pub error: Option<f64>,
    pub freedom: u64,
}

impl Gap {
    fn margin(&self) -> Option<f64> {
        Some(quantile(self.freedom)? * self.error?)
    }

    pub fn is_clear(&self) -> bool {
        self.margin().is_some_and(|margin| self.per_100 > margin)
    }

    /// That the first is really the better, going by these hands alone.
    pub fn chance(&self) -> Option<f64> {
        let t = StudentsT::new(0.0, 1.0, self.freedom.min(100_000) as f64).ok()?;
        self.error.map(
            |error| if self.per_100 == 0.0 { 0.5 } else { t.cdf((self.per_100 / error).clamp(-1e9, 1e9)) },
        )
    }

    /// How many times the hands would make the gap clear, if it stayed as it is.
    fn times_to_part(&self) -> Option<f64> {
        let times = (self.margin()? / self.per_100).powi(2);
        (!self.is_clear() && times < 1e6).then_some(times)
    }
}

/// A bot's place. There is one for each of the standings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rank {
    /// From 1. Bots that cannot be told apart share the best of their places.
    pub place: usize,
    pub is_tied: bool,
    /// To the next bot, if both count.
    pub gap: Option<Gap>,
    /// The hands for each pairing that would part the two, if they are not clearly apart.
    pub hands_to_part: Option<u64>,
}

/// Puts the standings, which come ranked by total, in their final order.
pub(super) fn ranks(
    run: &dyn HandSource,
    pass: &Pass,
    standings: &mut [BotScore],
) -> anyhow::Result<Vec<Rank>> {
    let counted = counted(standings);
    let (seats, mut run_off) = (run.settings().game.seats, None);
    if run.settings().ranking == Ranking::RunOff && counted > seats {
        order_by_run_off(run, pass, &mut standings[..counted]);
        let mut place = vec![usize::MAX; standings.len()];
        standings[..counted].iter().enumerate().for_each(|(at, score)| place[score.bot] = at);
        // Two neighbours were parted among the bots that were left when the lower one went out.
        run_off = Some(Pass::over(run, luck_of(run), |match_plan, bot| {
            let weakest = match_plan.bots.iter().map(|&other| place[other]).fold(0, usize::max);
            let mut sizes =
                vec![(place[bot].saturating_add(1)).max(seats), place[bot].saturating_add(2).max(seats)];
            sizes.dedup();
            sizes
                .into_iter()
                .filter(|&best| weakest < best && best <= counted)
                .map(|best| Tally::Among { bot, best })
                .collect()
        })?);
    }
    let gap = |above: usize, below: usize| {
        let [one, other] = [above, below].map(|at| standings[at].bot);
        match &run_off {
            None => pass.gap([one, other].map(|bot| Tally::Overall { bot })),
            Some(pass) => {
                pass.gap([one, other].map(|bot| Tally::Among { bot, best: (below + 1).max(seats) }))
            }
        }
    };
    Ok(places(run, standings, run_off.is_none(), gap))
}

fn counted(standings: &[BotScore]) -> usize {
    standings.iter().take_while(|score| !score.forfeited && score.estimate.hands > 0).count()
}

/// `gap` is asked about two places in the standings: neighbours only, unless the order is `by_total`.
pub(super) fn places(
    run: &dyn HandSource,
    standings: &[BotScore],
    by_total: bool,
    gap: impl Fn(usize, usize) -> Option<Gap>,
) -> Vec<Rank> {
    let hands_each = run.settings().hands as f64 * f64::from(run.settings().repetitions);
    let mut ranks: Vec<Rank> = (1..=standings.len()).map(|place| Rank { place, ..Rank::default() }).collect();
    for at in 1..counted(standings) {
        let (to_next, leader) = (gap(at - 1, at), ranks[at - 1].place - 1);
        ranks[at - 1].gap = to_next;
        ranks[at - 1].hands_to_part =
            to_next.and_then(|gap| gap.times_to_part()).map(|times| (times * hands_each).ceil() as u64);
        // A chain of close neighbours does not tie its two ends.
        let is_below_leader = by_total && gap(leader, at).is_some_and(|gap| gap.is_clear());
        if to_next.is_none_or(|gap| !gap.is_clear()) && !is_below_leader {
            (ranks[at].place, ranks[at].is_tied, ranks[at - 1].is_tied) = (leader + 1, true, true);
        }
    }
    ranks
}

/// Again and again, the bot that does worst among those left goes out, and its matches with it.
fn order_by_run_off(run: &dyn HandSource, pass: &Pass, standings: &mut [BotScore]) {
    let mut matches: Vec<&MatchPlan> = run.matches().iter().collect();
    for left in (run.settings().game.seats..=standings.len()).rev() {
        let mut is_left = vec![false; run.settings().bots.len()];
        standings[..left].iter().for_each(|score| is_left[score.bot] = true);
        matches.retain(|match_plan| match_plan.bots.iter().all(|&bot| is_left[bot]));
        let mut totals = vec![(0.0, 0.0); is_left.len()];
        for (match_plan, &bot) in
            matches.iter().flat_map(|match_plan| match_plan.bots.iter().map(move |bot| (match_plan, bot)))
        {
            let Estimate { hands, per_100, .. } =
                pass.estimate(Tally::InMatch { number: match_plan.number, bot });
            totals[bot] =
                (totals[bot].0 + per_100.unwrap_or(0.0) * hands as f64, totals[bot].1 + hands as f64);
        }
        // With a sample of the possible tables some bot runs out of matches, and the order so far stands.
        if standings[..left].iter().any(|score| totals[score.bot].1 == 0.0) {
            return;
        }
        let rate = |score: &BotScore| totals[score.bot].0 / totals[score.bot].1;
        standings[..left].sort_by(|a, b| rate(b).total_cmp(&rate(a)));
    }
}

/// Circles of bots in which each clearly beats the next, as places in the standings: the shortest through each
/// bot that is not in one already.
pub(super) fn cycles(cross_table: &[Vec<Estimate>], counted: usize) -> Vec<Vec<usize>> {
    let beats = |one: usize, other: usize| cross_table[one][other].ci95().is_some_and(|[low, _]| low > 0.0);
    let through = |start: usize| {
        let (mut beaten_by, mut queue) = (vec![None; counted], VecDeque::from([start]));
        while let Some(one) = queue.pop_front() {
            if beats(one, start) {
                let mut cycle: Vec<usize> = std::iter::successors(Some(one), |&bot| beaten_by[bot]).collect();
                cycle.reverse();
                return Some(cycle);
            }
            for other in (0..counted).filter(|&other| other != start && beats(one, other)) {
                if beaten_by[other].is_none() {
                    beaten_by[other] = Some(one);
                    queue.push_back(other);
                }
            }
        }
        None
    };
    let mut cycles: Vec<Vec<usize>> = Vec::new();
    for start in 0..counted {
        if !cycles.iter().any(|cycle| cycle.contains(&start)) {
            cycles.extend(through(start));
        }
    }
    cycles
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_needs_clear_wins_all_the_way_round() {
        let table = |last_margin| {
            let mut table = vec![vec![Estimate::default(); 5]; 5];
            for (winner, loser, margin) in
                [(0, 1, 1.0), (1, 2, 1.0), (2, 3, 1.0), (3, 4, 1.0), (4, 1, last_margin)]
            {
                table[winner][loser] =
                    Estimate { per_100: Some(10.0), margin: Some(margin), ..Estimate::default() };
            }
            table
        };
        assert_eq!(cycles(&table(1.0), 5), [[1, 2, 3, 4]]);
        assert!(cycles(&table(11.0), 5).is_empty());
    }

    #[test]
    fn a_gap_says_its_chance_and_what_would_make_it_clear() {
        let gap = Gap { per_100: 10.0, error: Some(10.0), freedom: 1 << 20 };
        assert!(
            (gap.chance().unwrap() - 0.8413).abs() < 1e-4
                && (gap.times_to_part().unwrap() - 3.8415).abs() < 1e-3
        );
        let (level, steady) =
            (Gap { per_100: 0.0, error: Some(0.0), ..gap }, Gap { per_100: 1.0, error: Some(0.0), ..gap });
        assert_eq!((level.is_clear(), level.chance(), level.times_to_part()), (false, Some(0.5), None));
        assert_eq!((steady.is_clear(), steady.chance(), steady.times_to_part()), (true, Some(1.0), None));
    }
}
