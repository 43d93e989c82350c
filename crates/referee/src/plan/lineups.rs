//! Which bots meet.

use itertools::Itertools;

use crate::settings::Settings;

/// Returns the bots of each match of one repetition. Where there are opponents, each other bot meets the same
/// lineups of them.
pub(super) fn of_ladder(settings: &Settings) -> Vec<Vec<usize>> {
    let seats = settings.game.seats;
    let (opponents, measured): (Vec<usize>, Vec<usize>) =
        (0..settings.bots.len()).partition(|&bot| settings.bots[bot].is_opponent);
    if opponents.is_empty() {
        return lineups(measured.len(), seats, settings.max_matches);
    }
    // The sample does not depend on the number of measured bots, so that a sweep can grow.
    let tables = sample(opponents.len(), seats - 1, settings.max_matches);
    let with_bot = |(bot, table): (usize, &Vec<usize>)| {
        [bot].into_iter().chain(table.iter().map(|&index| opponents[index])).collect()
    };
    measured.into_iter().cartesian_product(&tables).map(with_bot).collect()
}

/// Returns every pairing, or with more seats a [`sample`] of the possible tables.
fn lineups(bots: usize, seats: usize, most: usize) -> Vec<Vec<usize>> {
    sample(bots, seats, if seats == 2 { usize::MAX } else { most })
}

/// Returns every possible table if they are at most `most`, or one for each bot. Otherwise it returns some in which all
/// bots play equally often, and each pair meets about as often as any other.
fn sample(bots: usize, seats: usize, most: usize) -> Vec<Vec<usize>> {
    let all = || (0..bots).combinations(seats);
    if all().nth(most.max(bots)).is_none() {
        return all().collect();
    }
    // Put the bots in a circle. A pattern of seats, turned to every position, gives each bot the same number
    // of matches; how often two bots meet then depends only on how far apart they are.
    let mut meetings = vec![0u64; bots];
    let mut sample = Vec::new();
    for _ in 0..(most / bots).max(1) {
        let Some(pattern) = next_pattern(seats, &mut meetings, &sample) else { break };
        sample.extend(
            (0..bots).map(|turn| pattern.iter().map(|bot| (bot + turn) % bots).sorted().collect()).unique(),
        );
    }
    sample
}

/// Returns a pattern that is not yet in the sample. It is built a bot at a time, from those who have met least.
fn next_pattern(seats: usize, meetings: &mut [u64], sample: &[Vec<usize>]) -> Option<Vec<usize>> {
    let bots = meetings.len();
    let meet = |meetings: &mut [u64], pattern: &[usize], bot: usize| {
        for other in pattern {
            meetings[(bots + bot - other) % bots] += 1;
            meetings[(bots + other - bot) % bots] += 1;
        }
    };
    let mut pattern = vec![0];
    while pattern.len() < seats {
        let is_new = |&bot: &usize| {
            pattern.len() + 1 < seats
                || !sample.contains(&pattern.iter().copied().chain([bot]).sorted().collect())
        };
        let unevenness = |&bot: &usize| {
            let mut trial = meetings.to_vec();
            meet(&mut trial, &pattern, bot);
            trial.iter().map(|count| count * count).sum::<u64>()
        };
        let bot = (1..bots).filter(|bot| !pattern.contains(bot)).filter(is_new).min_by_key(unevenness)?;
        meet(meetings, &pattern, bot);
        pattern.push(bot);
    }
    Some(pattern)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heads_up_every_pairing_plays_however_many() {
        assert_eq!(lineups(3, 2, 1), [[0, 1], [0, 2], [1, 2]]);
        assert_eq!(lineups(50, 2, 100).len(), 1225);
    }

    #[test]
    fn a_small_field_plays_every_table() {
        assert_eq!(lineups(8, 6, 100).len(), 28);
    }

    #[test]
    fn a_large_field_plays_a_balanced_sample() {
        for (bots, seats) in [(10, 3), (10, 4), (12, 6), (20, 3), (20, 6), (30, 9), (25, 23), (50, 6)] {
            let sample = lineups(bots, seats, 100);
            assert!(sample.len() <= 100 && sample.iter().all_unique(), "{bots} bots, {seats} seats");
            assert!(sample.iter().all(|table| table.len() == seats && table.iter().all_unique()));
            let matches = sample.iter().flatten().counts();
            assert!(matches.len() == bots && matches.values().all_equal(), "{bots} bots, {seats} seats");

            let pairs =
                sample.iter().flat_map(|table| table.iter().copied().array_combinations::<2>()).counts();
            let met = (0..bots).array_combinations().map(|pair| pairs.get(&pair).copied().unwrap_or(0));
            let (fewest, most) = met.minmax().into_option().unwrap();
            assert!(most - fewest <= 3, "{bots} bots, {seats} seats: pairs meet {fewest} to {most} times");
        }
    }
}
