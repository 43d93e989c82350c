//! Each bot's rate against the whole field, where lineups have had unequal numbers of hands and some have never met.
//!
//! Every lineup that has played a whole match counts the same, and a shorter one by its share of a match. Once all
//! have met, a rate is the plain mean over them. Until then each result is
//! first adjusted for how strong those opponents are, as fitted by least squares to all results. The fit takes a
//! bot's rate in a lineup to be its strength less the mean strength of the others.

use itertools::Itertools;

use crate::{
    Rate,
    estimate::t_95,
    least_squares::{self, row_start},
};

const MAX_ITERATIONS: usize = 2000;
/// The iteration has converged once no strength moves by this many big blinds for each 100 hands.
const TOLERANCE: f64 = 1e-6;

/// A `Lineup` is some bots that have met.
#[derive(Clone)]
pub(super) struct Lineup {
    /// Each bot, with its rate there, which has a margin.
    pub seats: Vec<(usize, Rate)>,
    /// How much the lineup counts, which is at most 1.
    pub weight: f64,
}

/// Returns for each of `bots` the weighted sum, over its lineups, of what `value` makes of its seat there.
fn sum_by_bot(lineups: &[Lineup], bots: usize, value: impl Fn(&Lineup, usize, Rate) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; bots];
    for lineup in lineups {
        lineup.seats.iter().for_each(|&(bot, rate)| sums[bot] += lineup.weight * value(lineup, bot, rate));
    }
    sums
}

/// Returns each bot's weighted mean over its lineups.
pub(super) fn means(lineups: &[Lineup], bots: usize) -> Vec<Rate> {
    let met = sum_by_bot(lineups, bots, |_, _, _| 1.0);
    let rates = sum_by_bot(lineups, bots, |_, _, rate| rate.per_100.unwrap_or(0.0));
    let squares =
        sum_by_bot(lineups, bots, |lineup, _, rate| lineup.weight * rate.margin.unwrap_or(0.0).powi(2));
    let mean = |bot: usize| Rate {
        per_100: Some(rates[bot] / met[bot]),
        margin: Some(squares[bot].sqrt() / met[bot]),
    };
    (0..bots).map(|bot| if met[bot] > 0.0 { mean(bot) } else { Rate::default() }).collect()
}

/// Returns each bot's rate against the whole field, which is all the bots that are in any lineup.
pub(super) fn rates(lineups: &[Lineup], bots: usize, seats: usize) -> Vec<Rate> {
    let mut rates = means(lineups, bots);
    let met = sum_by_bot(lineups, bots, |_, _, _| 1.0);
    let field = (0..bots).filter(|&bot| met[bot] > 0.0).collect_vec();
    let possible: f64 =
        (1..seats).map(|others| field.len().saturating_sub(others) as f64 / others as f64).product();
    let counts = sum_by_bot(lineups, bots, |lineup, _, _| 1.0 / lineup.weight);
    let is_even = lineups.iter().map(|lineup| lineup.weight).all_equal();
    if is_even && field.iter().all(|&bot| counts[bot] + 0.5 > possible) {
        return rates;
    }

    // Published rates must keep their last digits, and those are the iteration's. A direct solution differs from it
    // by about the tolerance, so it is used only where the iteration is too slow, as on a long chain of pairings.
    let opposition_of =
        |strengths: &[f64]| sum_by_bot(lineups, bots, |lineup, bot, _| others(strengths, lineup, bot));
    let mut strengths = vec![0.0; bots];
    let mut opposition = Vec::new();
    let has_converged = (0..MAX_ITERATIONS).any(|_| {
        opposition = opposition_of(&strengths);
        // It takes half steps, since whole ones swing for ever between two groups that meet only each other.
        let step = |&bot: &usize| {
            (rates[bot].per_100.unwrap_or(0.0) + opposition[bot] / met[bot] - strengths[bot]) / 2.0
        };
        let steps = field.iter().map(step).collect_vec();
        let drift = steps.iter().sum::<f64>() / field.len() as f64;
        field.iter().zip(&steps).for_each(|(&bot, step)| strengths[bot] += step - drift);
        steps.iter().all(|step| (step - drift).abs() < TOLERANCE)
    });
    if !has_converged && let Some(solution) = solve(lineups, &field, &met) {
        field.iter().zip(&solution).for_each(|(&bot, &strength)| strengths[bot] = strength);
        opposition = opposition_of(&strengths);
    }

    // Strength is not all: how far results are from the fit says what the missing lineups might hold.
    let residuals = sum_by_bot(lineups, bots, |lineup, bot, rate| {
        (rate.per_100.unwrap_or(0.0) - strengths[bot] + others(&strengths, lineup, bot)).powi(2)
    });
    let results = lineups.len() * (seats - 1);
    let freedom = results.saturating_sub(field.len() - 1);
    let pooled =
        residuals.iter().sum::<f64>() / (lineups.len() * seats) as f64 * results as f64 / freedom as f64;
    for &bot in &field {
        let rate = &mut rates[bot];
        let missing = (1.0 - counts[bot] / possible).max(0.0);
        // The strengths sum to 0, so this is the mean strength of all the others.
        let whole_field = -strengths[bot] / (field.len() - 1) as f64;
        rate.per_100 = rate.per_100.map(|mean| mean + opposition[bot] / met[bot] - whole_field);
        if missing > 1e-9 {
            let variance = pooled.max(residuals[bot] / met[bot]);
            let unknown = t_95(freedom as u64).map(|t| t * t * variance * missing / met[bot]);
            rate.margin = rate.margin.zip(unknown).map(|(known, unknown)| (known * known + unknown).sqrt());
        }
    }
    rates
}

/// Returns the mean strength of a bot's opponents in a lineup.
fn others(strengths: &[f64], lineup: &Lineup, bot: usize) -> f64 {
    (lineup.seats.iter().map(|&(seated, _)| strengths[seated]).sum::<f64>() - strengths[bot])
        / (lineup.seats.len() - 1) as f64
}

/// Solves the normal equations for the strength of each bot of the `field`. The strengths sum to 0.
///
/// The results say nothing of how groups that have never met compare. So each group gets one more equation, which
/// puts its mean strength near 0, as the iteration does. A bot counts in it once for each lineup that it has `met`.
fn solve(lineups: &[Lineup], field: &[usize], met: &[f64]) -> Option<Vec<f64>> {
    let row_of = |&(bot, _): &(usize, Rate)| field.partition_point(|&other| other < bot);
    let mut lower_triangle = vec![0.0; row_start(field.len())];
    let mut totals = vec![0.0; field.len()];
    let mut groups = (0..field.len()).collect_vec();
    for Lineup { seats, weight } in lineups {
        seats.iter().for_each(|seat| totals[row_of(seat)] += weight * seat.1.per_100.unwrap_or(0.0));
        for [one, other] in seats.iter().map(row_of).array_combinations() {
            lower_triangle[row_start(one.max(other)) + one.min(other)] -= weight / (seats.len() - 1) as f64;
            if groups[one] != groups[other] {
                groups =
                    groups.iter().map(|&old| if old == groups[other] { groups[one] } else { old }).collect();
            }
        }
    }
    for row in 0..field.len() {
        for column in (0..=row).filter(|&column| groups[column] == groups[row]) {
            lower_triangle[row_start(row) + column] += met[field[row]] * met[field[column]];
        }
    }
    let strengths = least_squares::solve(lower_triangle, totals, |row, _| met[field[row]])?;
    let mean = strengths.iter().sum::<f64>() / strengths.len() as f64;
    Some(strengths.into_iter().map(|strength| strength - mean).collect())
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    use super::*;

    /// Returns the rates that these strengths predict, with `noise` added to the first and taken from the second.
    fn lineup(bots: &[usize], strengths: &[f64], noise: f64) -> Lineup {
        let total: f64 = bots.iter().map(|&bot| strengths[bot]).sum();
        let rate = |at: usize, bot: usize| {
            strengths[bot] - (total - strengths[bot]) / (bots.len() - 1) as f64
                + [noise, -noise, 0.0][at.min(2)]
        };
        let seat = |(at, &bot)| (bot, Rate { per_100: Some(rate(at, bot)), margin: Some(1.0) });
        Lineup { seats: bots.iter().enumerate().map(seat).collect(), weight: 1.0 }
    }

    #[test]
    fn a_few_lucky_hands_move_a_rate_by_their_share_of_a_match() {
        let strengths = [0.0; 4];
        let mut lineups = (0..4).combinations(2).map(|bots| lineup(&bots, &strengths, 0.0)).collect_vec();
        lineups[0] = Lineup { weight: 0.01, ..lineup(&[0, 1], &strengths, 3000.0) };
        let lucky = rates(&lineups, 4, 2)[0].per_100.unwrap();
        assert!((1.0..30.0).contains(&lucky), "{lucky}");
    }

    #[test]
    fn meeting_only_the_weak_or_only_the_strong_changes_no_rate() {
        let strengths = [300.0, 120.0, 100.0, -20.0, -200.0, -300.0];
        for (seats, met) in [
            (2, vec![vec![0, 1], vec![1, 3], vec![0, 3], vec![3, 4], vec![2, 4], vec![2, 5], vec![4, 5]]),
            (3, vec![vec![0, 1, 3], vec![2, 4, 5], vec![3, 4, 5]]),
        ] {
            let rates_of = |met: Vec<Vec<usize>>| {
                rates(&met.iter().map(|bots| lineup(bots, &strengths, 0.0)).collect_vec(), 7, seats)
            };
            let some = rates_of(met);
            let all = rates_of((0..6).combinations(seats).collect());
            assert!(
                (0..6).all(|bot| (some[bot].per_100.unwrap() - all[bot].per_100.unwrap()).abs() < 1e-3),
                "{some:?}"
            );
            assert_eq!(all[0].per_100, Some(360.0));
            assert_eq!(some[6], Rate::default());
        }
    }

    #[test]
    fn a_long_chain_of_pairings_gives_the_rates_against_all() {
        let strengths = (0..80).map(|bot| 10.0 * f64::from(bot)).collect_vec();
        let chain = (1..80).map(|bot| lineup(&[bot - 1, bot], &strengths, 0.0)).collect_vec();
        let all = (0..80).combinations(2).map(|bots| lineup(&bots, &strengths, 0.0)).collect_vec();
        for (fitted, truth) in rates(&chain, 80, 2).iter().zip(rates(&all, 80, 2)) {
            assert!((fitted.per_100.unwrap() - truth.per_100.unwrap()).abs() < 1e-6, "{fitted:?}, {truth:?}");
        }
    }

    #[test]
    fn groups_that_never_met_count_as_equally_strong() {
        let strengths = [500.0, 300.0, -90.0, -100.0, -110.0];
        let lineups = [[0, 1], [2, 3], [3, 4]].map(|bots| lineup(&bots, &strengths, 0.0));
        let solved = solve(&lineups, &[0, 1, 2, 3, 4], &[1.0, 1.0, 1.0, 2.0, 1.0]).unwrap();
        let iterated = rates(&lineups, 5, 2);
        for (bot, strength) in [100.0, -100.0, 10.0, 0.0, -10.0].into_iter().enumerate() {
            assert!((solved[bot] - strength).abs() < 1e-9, "{solved:?}");
            assert!((iterated[bot].per_100.unwrap() - 1.25 * strength).abs() < 1e-4, "{iterated:?}");
        }
    }

    #[test]
    fn intervals_cover_the_rate_against_all_though_strength_is_not_all() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut covered = 0;
        for _ in 0..20 {
            let strengths = (0..30).map(|_| rng.random_range(-300.0..300.0)).collect_vec();
            let all = (0..30)
                .combinations(2)
                .map(|bots| lineup(&bots, &strengths, rng.random_range(-150.0..150.0)))
                .collect_vec();
            let some = all.iter().filter(|_| rng.random_bool(0.4)).cloned().collect_vec();
            let covers = |(guess, truth): (Rate, Rate)| {
                guess.ci95().is_some_and(|[low, high]| (low..high).contains(&truth.per_100.unwrap()))
            };
            covered +=
                rates(&some, 30, 2).into_iter().zip(rates(&all, 30, 2)).filter(|&pair| covers(pair)).count();
        }
        assert!((555..597).contains(&covered), "{covered} of 600");
    }
}
