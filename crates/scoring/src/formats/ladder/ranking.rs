//! The order of a ladder's bots, and how much of it is really known.

use std::collections::VecDeque;

use felt_arena_referee::{plan::MatchPlan, record::HandSource, settings::LadderRanking};
use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{Tallies, Tally};
use crate::{
    BotScore, Estimate, Place,
    estimate::{NORMAL_FREEDOM, t_95},
    formats::luck_of,
    places::give_places,
};

/// A `Gap` says how far one bot's rate is ahead of another's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub per_100: f64,
    /// The standard error of `per_100`, or `None` with too few hands.
    pub error: Option<f64>,
    /// The degrees of freedom of that error.
    pub freedom: u64,
}

impl Gap {
    fn margin(&self) -> Option<f64> {
        Some(t_95(self.freedom)? * self.error?)
    }

    pub fn ci95(&self) -> Option<[f64; 2]> {
        self.margin().map(|margin| [self.per_100 - margin, self.per_100 + margin])
    }

    /// Returns whether the gap's whole 95% interval is above zero.
    pub fn is_clear(&self) -> bool {
        // Student's t is slow to find, and is always above this.
        let may_be_clear = self.error.is_some_and(|error| self.per_100 > 1.95 * error);
        may_be_clear && self.margin().is_some_and(|margin| self.per_100 > margin)
    }

    /// Returns the chance that the first bot is really the better one, going by these hands alone.
    pub fn chance(&self) -> Option<f64> {
        let t = StudentsT::new(0.0, 1.0, self.freedom.min(NORMAL_FREEDOM) as f64).ok()?;
        let standard_errors = self.per_100 / self.error?;
        Some(if self.per_100 == 0.0 { 0.5 } else { t.cdf(standard_errors.clamp(-1e9, 1e9)) })
    }

    /// Returns how many times as many hands would make the gap clear, if it stayed as it is.
    fn growth_to_be_clear(&self) -> Option<f64> {
        let growth = (self.margin()? / self.per_100).powi(2);
        (!self.is_clear() && growth < 1e6).then_some(growth)
    }
}

/// A `Rank` is a bot's place in a ladder.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rank {
    /// The bot's place, which it shares only with bots that it cannot be told apart from.
    pub place: Place,
    /// The index in the standings of a bot of the place above that is clearly ahead of this one. Only the first bot
    /// of a place has one, and it is the nearest.
    pub clearly_behind: Option<usize>,
    /// The gap to the next bot, if both have played and neither has forfeited.
    pub gap: Option<Gap>,
    /// The number of hands for each pairing that would make that gap clear, if it is not clear yet.
    pub hands_to_part: Option<u64>,
}

/// Puts the standings, which come sorted by their overall rates, in their final order, and returns their ranks.
pub(super) fn final_ranks(
    run: &dyn HandSource,
    tallies: &Tallies,
    standings: &mut [BotScore],
) -> anyhow::Result<Vec<Rank>> {
    let ranked = count_ranked(run, standings);
    let seats = run.settings().game.seats;
    if run.settings().ranking != LadderRanking::RunOff || ranked <= seats {
        let gap = |pair: [usize; 2]| tallies.gap(pair.map(|at| Tally::Overall { bot: standings[at].bot }));
        return Ok(ranks(run, standings, true, gap));
    }
    order_by_run_off(run, tallies, &mut standings[..ranked]);
    let mut places = vec![usize::MAX; standings.len()];
    for (place, score) in standings[..ranked].iter().enumerate() {
        places[score.bot] = place;
    }
    // Two neighbours are compared among the bots that were left when the lower one went out.
    let run_off = Tallies::read(run, luck_of(run).as_ref(), &|match_plan, bot| {
        let weakest = match_plan.bots.iter().map(|&other| places[other]).fold(0, usize::max);
        let sizes = [1, 2].map(|more| places[bot].saturating_add(more).max(seats)).into_iter().dedup();
        sizes
            .filter(|&best| weakest < best && best <= ranked)
            .map(|best| Tally::Among { bot, best })
            .collect()
    })?;
    Ok(ranks(run, standings, false, |pair @ [_, below]| {
        run_off.gap(pair.map(|at| Tally::Among { bot: standings[at].bot, best: (below + 1).max(seats) }))
    }))
}

/// Returns the number of bots at the top of the standings that have played, have not forfeited, and are no
/// `opponents`.
pub(super) fn count_ranked(run: &dyn HandSource, standings: &[BotScore]) -> usize {
    let is_opponent = |score: &BotScore| run.settings().bots[score.bot].is_opponent;
    standings
        .iter()
        .take_while(|score| !score.forfeited && score.estimate.hands > 0 && !is_opponent(score))
        .count()
}

/// Returns the rank of each of the standings. `gap` is asked about two indexes of the standings, which are
/// neighbours unless the order `is_by_total`.
pub(super) fn ranks(
    run: &dyn HandSource,
    standings: &[BotScore],
    is_by_total: bool,
    gap: impl Fn([usize; 2]) -> Option<Gap>,
) -> Vec<Rank> {
    let hands_each = run.settings().hands as f64 * f64::from(run.settings().repetitions);
    let ranked = count_ranked(run, standings);
    let is_ahead = |pair @ [above, below]: [usize; 2]| {
        (is_by_total || above + 1 == below) && gap(pair).is_some_and(|gap| gap.is_clear())
    };
    let mut places = give_places(ranked, is_ahead);
    places.extend((ranked..standings.len()).map(Place::alone));
    let rank = |(at, &place): (usize, &Place)| {
        let gap = (at + 1 < ranked).then(|| gap([at, at + 1])).flatten();
        let growth = gap.and_then(|gap| gap.growth_to_be_clear());
        let begins_place = at < ranked && place.number == at + 1;
        Rank {
            place,
            clearly_behind: begins_place.then(|| (0..at).rfind(|&above| is_ahead([above, at]))).flatten(),
            gap,
            hands_to_part: growth.map(|growth| (growth * hands_each).ceil() as u64),
        }
    };
    places.iter().enumerate().map(rank).collect()
}

/// Sorts the standings by a run-off: again and again, the worst of the bots that are left goes out with its matches.
fn order_by_run_off(run: &dyn HandSource, tallies: &Tallies, standings: &mut [BotScore]) {
    let mut matches: Vec<&MatchPlan> = run.matches().iter().collect();
    for left in (run.settings().game.seats..=standings.len()).rev() {
        let mut is_left = vec![false; run.settings().bots.len()];
        standings[..left].iter().for_each(|score| is_left[score.bot] = true);
        matches.retain(|match_plan| match_plan.bots.iter().all(|&bot| is_left[bot]));
        let mut won = vec![0.0; is_left.len()];
        let mut hands = vec![0.0; is_left.len()];
        for match_plan in &matches {
            for &bot in &match_plan.bots {
                let estimate = tallies.estimate(Tally::InMatch { number: match_plan.number, bot });
                won[bot] += estimate.per_100.unwrap_or(0.0) * estimate.hands as f64;
                hands[bot] += estimate.hands as f64;
            }
        }
        // With a sample of the possible lineups some bot runs out of matches, and the order so far stands.
        if standings[..left].iter().any(|score| hands[score.bot] == 0.0) {
            return;
        }
        let rate = |score: &BotScore| won[score.bot] / hands[score.bot];
        standings[..left].sort_by(|a, b| rate(b).total_cmp(&rate(a)));
    }
}

/// Returns the circles among the first `bots` of the standings in which each clearly beats the next: the shortest
/// through each bot that is not in one already.
pub(super) fn cycles(cross_table: &[Vec<Estimate>], bots: usize) -> Vec<Vec<usize>> {
    let beats = |one: usize, other: usize| cross_table[one][other].ci95().is_some_and(|[low, _]| low > 0.0);
    let shortest_through = |start: usize| {
        let mut beaten_by = vec![None; bots];
        let mut queue = VecDeque::from([start]);
        while let Some(one) = queue.pop_front() {
            if beats(one, start) {
                let mut cycle: Vec<usize> = std::iter::successors(Some(one), |&bot| beaten_by[bot]).collect();
                cycle.reverse();
                return Some(cycle);
            }
            for other in (0..bots).filter(|&other| other != start && beats(one, other)) {
                if beaten_by[other].is_none() {
                    beaten_by[other] = Some(one);
                    queue.push_back(other);
                }
            }
        }
        None
    };
    let mut cycles: Vec<Vec<usize>> = Vec::new();
    for start in 0..bots {
        if !cycles.iter().any(|cycle| cycle.contains(&start)) {
            cycles.extend(shortest_through(start));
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
        assert!((gap.chance().unwrap() - 0.8413).abs() < 1e-4);
        assert!((gap.growth_to_be_clear().unwrap() - 3.8415).abs() < 1e-3);

        let level = Gap { per_100: 0.0, error: Some(0.0), ..gap };
        assert!(!level.is_clear());
        assert_eq!(level.chance(), Some(0.5));
        assert_eq!(level.growth_to_be_clear(), None);

        let steady = Gap { per_100: 1.0, error: Some(0.0), ..gap };
        assert!(steady.is_clear());
        assert_eq!(steady.chance(), Some(1.0));
        assert_eq!(steady.growth_to_be_clear(), None);
    }
}
