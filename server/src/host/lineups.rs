//! Chooses who plays whom next on a host's ladder.

use std::{collections::HashSet, time::Duration};

use itertools::Itertools;

/// A bot stays idle this long for an opponent against which a match is worth far more than against any that is free.
/// Without the wait, two bots that finish together would only ever meet each other.
const WAIT_FOR_BETTER_OPPONENT: Duration = Duration::from_secs(5);

/// A `Candidate` is a bot that can play, now or when its match ends.
pub(super) struct Candidate<'a> {
    /// The bot's index in the settings.
    pub bot: usize,
    pub owner: &'a str,
    pub is_launched: bool,
    /// The time for which the bot has been free, if it is.
    pub idle_time: Option<Duration>,
    /// The number of hands that the bot has played.
    pub hands: u64,
}

/// `LineupRules` limit the lineups that may be started.
pub(super) struct LineupRules {
    pub seats: usize,
    pub keeps_owners_apart: bool,
    /// The number of matches with a launched bot that may still be started.
    pub launches_left: usize,
}

/// Returns the lineups to start now. `pairing_value` says what a match between two bots is worth, or returns `None` if
/// they need none. Each lineup begins with the most valuable pair that is left, and is then filled greedily.
pub(super) fn choose_lineups(
    candidates: &[Candidate],
    mut rules: LineupRules,
    pairing_value: impl Fn(usize, usize) -> Option<f64>,
) -> Vec<Vec<usize>> {
    let may_meet = |one: &Candidate, other: &Candidate| {
        one.bot != other.bot && (!rules.keeps_owners_apart || one.owner != other.owner)
    };
    let value = |one: &Candidate, other: &Candidate| {
        may_meet(one, other).then(|| pairing_value(one.bot, other.bot))?
    };
    let is_free = |bot: &&Candidate| bot.idle_time.is_some() && (!bot.is_launched || rules.launches_left > 0);
    let free = candidates.iter().filter(is_free).collect_vec();
    let least_accepted = |bot: &&Candidate| match bot.idle_time < Some(WAIT_FOR_BETTER_OPPONENT) {
        true => candidates.iter().filter_map(|other| value(bot, other)).fold(0.0, f64::max) / 2.0,
        false => 0.0,
    };
    let least_accepted = free.iter().map(least_accepted).collect_vec();

    // From here on, a bot is an index in `free`.
    let pairs =
        (0..free.len()).array_combinations().filter_map(|[a, b]| Some((value(free[a], free[b])?, [a, b])));
    let accepted = pairs.filter(|&(value, pair)| pair.iter().all(|&bot| value >= least_accepted[bot]));
    let fewest_hands = |[a, b]: [usize; 2]| free[a].hands.min(free[b].hands);
    let best_first =
        accepted.sorted_by(|a, b| b.0.total_cmp(&a.0).then(fewest_hands(a.1).cmp(&fewest_hands(b.1))));
    let mut seated = HashSet::new();
    let mut lineups = Vec::new();
    for (_, pair) in best_first {
        let may_sit =
            |bot: &usize| !seated.contains(bot) && (!free[*bot].is_launched || rules.launches_left > 0);
        if !pair.iter().all(may_sit) {
            continue;
        }
        let mut lineup = pair.to_vec();
        while lineup.len() < rules.seats {
            let others = || lineup.iter().map(|&other| free[other]);
            let fits = |&bot: &usize| may_sit(&bot) && others().all(|other| may_meet(free[bot], other));
            // An infinite value is capped, so that two of them count for more than one.
            let gain = |&bot: &usize| -> f64 {
                others().filter_map(|other| Some(value(free[bot], other)?.min(1e100))).sum()
            };
            let best = (0..free.len()).filter(fits).max_by(|a, b| gain(a).total_cmp(&gain(b)));
            let Some(best) = best else { break };
            lineup.push(best);
        }
        if lineup.len() == rules.seats {
            rules.launches_left -= usize::from(lineup.iter().any(|&bot| free[bot].is_launched));
            lineups.push(lineup.iter().map(|&bot| free[bot].bot).sorted().collect());
            seated.extend(lineup);
        }
    }
    lineups
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADS_UP: LineupRules = LineupRules { seats: 2, keeps_owners_apart: false, launches_left: 9 };

    /// Returns a free remote bot for each of these owners.
    fn free(owners: &str) -> Vec<Candidate<'_>> {
        let candidate = |(bot, owner)| Candidate {
            bot,
            owner,
            is_launched: false,
            idle_time: Some(Duration::ZERO),
            hands: 100,
        };
        owners.split(' ').enumerate().map(candidate).collect()
    }

    #[test]
    fn the_least_certain_pairing_goes_first_and_among_unmet_ones_the_newest_bots() {
        let mut bots = free("a b c");
        assert_eq!(choose_lineups(&bots, HEADS_UP, |a, b| Some((a * b) as f64)), [[1, 2]]);
        bots[2].hands = 0;
        assert_eq!(choose_lineups(&bots, HEADS_UP, |_, _| Some(f64::INFINITY)), [[0, 2]]);
        assert!(choose_lineups(&bots, HEADS_UP, |_, _| None).is_empty());
    }

    #[test]
    fn two_who_have_met_wait_a_while_for_a_busy_stranger() {
        let mut bots = free("a b c");
        let value = |a, b| Some(if a + b == 1 { 1.0 } else { f64::INFINITY });
        bots[2].idle_time = None;
        assert!(choose_lineups(&bots, HEADS_UP, value).is_empty());
        bots[..2].iter_mut().for_each(|bot| bot.idle_time = Some(WAIT_FOR_BETTER_OPPONENT));
        assert_eq!(choose_lineups(&bots, HEADS_UP, value), [[0, 1]]);
    }

    #[test]
    fn one_owners_bots_share_a_larger_table_only_if_that_is_allowed() {
        let tables = |owners, keeps_owners_apart| {
            choose_lineups(&free(owners), LineupRules { seats: 3, keeps_owners_apart, ..HEADS_UP }, |_, _| {
                Some(1.0)
            })
        };
        assert!(tables("a a b", true).is_empty());
        assert_eq!(tables("a a b", false).len(), 1);
        assert!(
            tables("a a b b c c", true)
                .iter()
                .map(|lineup| lineup.iter().map(|bot| bot / 2).collect_vec())
                .eq([[0, 1, 2], [0, 1, 2]])
        );
    }

    #[test]
    fn only_launched_bots_wait_for_a_free_job() {
        let mut bots = free("a b c d e f");
        bots[..4].iter_mut().for_each(|bot| bot.is_launched = true);
        assert_eq!(
            choose_lineups(&bots, LineupRules { launches_left: 1, ..HEADS_UP }, |_, _| Some(1.0)),
            [[0, 1], [4, 5]]
        );
    }
}
