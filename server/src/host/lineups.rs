//! Who plays whom next.

use std::time::Duration;

use itertools::Itertools;

/// How long a bot stays idle for an opponent that it needs far more than those who are free. Without the wait, two
/// bots that finish together would only ever meet each other.
const PATIENCE: Duration = Duration::from_secs(5);

/// A bot that is there.
pub(super) struct Candidate<'a> {
    /// By its place in the settings.
    pub bot: usize,
    pub owner: &'a str,
    pub is_launched: bool,
    /// How long it has been free, if it is.
    pub idle: Option<Duration>,
    pub hands: u64,
}

pub(super) struct Table {
    pub seats: usize,
    pub keeps_owners_apart: bool,
    /// How many more matches with a launched bot there is room for.
    pub launches: usize,
}

/// The lineups to start now. `need` says how much two bots' meeting is worth, or `None` if they are not to meet.
pub(super) fn lineups(
    candidates: &[Candidate],
    mut table: Table,
    need: impl Fn(usize, usize) -> Option<f64>,
) -> Vec<Vec<usize>> {
    let are_apart = |one: &Candidate, other: &Candidate| {
        one.bot != other.bot && (!table.keeps_owners_apart || one.owner != other.owner)
    };
    let worth =
        |one: &Candidate, other: &Candidate| are_apart(one, other).then(|| need(one.bot, other.bot))?;
    let free = candidates
        .iter()
        .filter(|one| one.idle.is_some() && (!one.is_launched || table.launches > 0))
        .collect_vec();
    // The least that each will sit down for.
    let least = |one: &&Candidate| match one.idle < Some(PATIENCE) {
        true => candidates.iter().filter_map(|other| worth(one, other)).fold(0.0, f64::max) / 2.0,
        false => 0.0,
    };
    let least = free.iter().map(least).collect_vec();
    let pairs =
        (0..free.len()).array_combinations().filter_map(|[a, b]| Some((worth(free[a], free[b])?, [a, b])));
    let mut pairs = pairs.filter(|&(worth, pair)| pair.iter().all(|&one| worth >= least[one])).collect_vec();
    let newness = |pair: &[usize; 2]| free[pair[0]].hands.min(free[pair[1]].hands);
    pairs.sort_by(|(a, one), (b, other)| b.total_cmp(a).then(newness(one).cmp(&newness(other))));

    let (mut is_seated, mut lineups) = (vec![false; free.len()], Vec::new());
    for (_, pair) in pairs {
        let may_sit = |&one: &usize| !is_seated[one] && (!free[one].is_launched || table.launches > 0);
        if !pair.iter().all(may_sit) {
            continue;
        }
        let mut lineup = pair.to_vec();
        while lineup.len() < table.seats {
            let fits = |&one: &usize| {
                may_sit(&one) && lineup.iter().all(|&seated| are_apart(free[one], free[seated]))
            };
            let gain = |&one: &usize| {
                lineup
                    .iter()
                    .filter_map(|&seated| worth(free[one], free[seated]))
                    .map(|worth| worth.min(1e100))
                    .sum::<f64>()
            };
            let Some(next) = (0..free.len()).filter(fits).max_by(|a, b| gain(a).total_cmp(&gain(b))) else {
                break;
            };
            lineup.push(next);
        }
        if lineup.len() == table.seats {
            table.launches -= usize::from(lineup.iter().any(|&one| free[one].is_launched));
            lineup.iter().for_each(|&one| is_seated[one] = true);
            lineups.push(lineup.into_iter().map(|one| free[one].bot).sorted().collect());
        }
    }
    lineups
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADS_UP: Table = Table { seats: 2, keeps_owners_apart: false, launches: 9 };

    fn free(owners: &str) -> Vec<Candidate<'_>> {
        let candidate = |(bot, owner)| Candidate {
            bot,
            owner,
            is_launched: false,
            idle: Some(Duration::ZERO),
            hands: 100,
        };
        owners.split(' ').enumerate().map(candidate).collect()
    }

    #[test]
    fn the_least_certain_pairing_goes_first_and_among_unmet_ones_the_newest_bots() {
        let mut bots = free("a b c");
        assert_eq!(lineups(&bots, HEADS_UP, |a, b| Some((a * b) as f64)), [[1, 2]]);
        bots[2].hands = 0;
        assert_eq!(lineups(&bots, HEADS_UP, |_, _| Some(f64::INFINITY)), [[0, 2]]);
        assert!(lineups(&bots, HEADS_UP, |_, _| None).is_empty());
    }

    #[test]
    fn two_who_have_met_wait_a_while_for_a_busy_stranger() {
        let (mut bots, need) = (free("a b c"), |a, b| Some(if a + b == 1 { 1.0 } else { f64::INFINITY }));
        bots[2].idle = None;
        assert!(lineups(&bots, HEADS_UP, need).is_empty());
        bots[..2].iter_mut().for_each(|bot| bot.idle = Some(PATIENCE));
        assert_eq!(lineups(&bots, HEADS_UP, need), [[0, 1]]);
    }

    #[test]
    fn one_owners_bots_share_a_larger_table_only_by_leave() {
        let tables = |owners, keeps_owners_apart| {
            lineups(&free(owners), Table { seats: 3, keeps_owners_apart, ..HEADS_UP }, |_, _| Some(1.0))
        };
        assert_eq!((tables("a a b", true).len(), tables("a a b", false).len()), (0, 1));
        assert!(
            tables("a a b b c c", true)
                .iter()
                .map(|lineup| lineup.iter().map(|bot| bot / 2).collect_vec())
                .eq([[0, 1, 2], [0, 1, 2]])
        );
    }

    #[test]
    fn only_launched_bots_wait_for_room() {
        let mut bots = free("a b c d e f");
        bots[..4].iter_mut().for_each(|bot| bot.is_launched = true);
        assert_eq!(lineups(&bots, Table { launches: 1, ..HEADS_UP }, |_, _| Some(1.0)), [[0, 1], [4, 5]]);
    }
}
