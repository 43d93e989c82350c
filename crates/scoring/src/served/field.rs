//! Each bot's rate against the whole field, where lineups have had unequal numbers of hands and some have never met.
//!
//! Every lineup counts the same. Once all have met, a rate is the plain mean over them. Until then each result is
//! first adjusted for how strong those opponents are, as fitted by least squares to all results.

use crate::{Rate, estimate::quantile};

const MAX_ITERATIONS: usize = 2000;
/// In big blinds for each 100 hands.
const CLOSE_ENOUGH: f64 = 1e-6;

/// Each bot with its rate there, which has a margin.
pub(super) type Lineup = Vec<(usize, Rate)>;

/// For each of `bots`, the sum over its lineups of what `value` makes of its seat there.
fn sum_by_bot(lineups: &[Lineup], bots: usize, value: impl Fn(&Lineup, usize, Rate) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; bots];
    for lineup in lineups {
        lineup.iter().for_each(|&(bot, rate)| sums[bot] += value(lineup, bot, rate));
    }
    sums
}

/// The plain mean over each bot's lineups.
pub(super) fn means(lineups: &[Lineup], bots: usize) -> Vec<Rate> {
    let met = sum_by_bot(lineups, bots, |_, _, _| 1.0);
    let rates = sum_by_bot(lineups, bots, |_, _, rate| rate.per_100.unwrap_or(0.0));
    let squares = sum_by_bot(lineups, bots, |_, _, rate| rate.margin.unwrap_or(0.0).powi(2));
    let mean = |bot: usize| Rate {
        per_100: Some(rates[bot] / met[bot]),
        margin: Some(squares[bot].sqrt() / met[bot]),
    };
    (0..bots).map(|bot| if met[bot] > 0.0 { mean(bot) } else { Rate::default() }).collect()
}

pub(super) fn rates(lineups: &[Lineup], bots: usize, seats: usize) -> Vec<Rate> {
    let (mut rates, met) = (means(lineups, bots), sum_by_bot(lineups, bots, |_, _, _| 1.0));
    let field = met.iter().filter(|&&met| met > 0.0).count();
    let possible: f64 =
        (1..seats).map(|others| field.saturating_sub(others) as f64 / others as f64).product();
    if met.iter().all(|&met| met == 0.0 || met + 0.5 > possible) {
        return rates;
    }

    // A bot's rate in a lineup is taken to be its strength less the mean of the others'.
    let others = |strengths: &[f64], lineup: &Lineup, bot: usize| {
        (lineup.iter().map(|&(seated, _)| strengths[seated]).sum::<f64>() - strengths[bot])
            / (seats - 1) as f64
    };
    let (mut strengths, mut opposition) = (vec![0.0; bots], Vec::new());
    for _ in 0..MAX_ITERATIONS {
        opposition = sum_by_bot(lineups, bots, |lineup, bot, _| others(&strengths, lineup, bot));
        // Half steps, since whole ones swing for ever between two groups that meet only each other.
        let step = |bot: usize| {
            rates[bot].per_100.map_or(0.0, |rate| (rate + opposition[bot] / met[bot] - strengths[bot]) / 2.0)
        };
        let drift = (0..bots).map(step).sum::<f64>() / field as f64;
        let steps: Vec<f64> =
            (0..bots).map(|bot| if met[bot] > 0.0 { step(bot) - drift } else { 0.0 }).collect();
        strengths.iter_mut().zip(&steps).for_each(|(strength, step)| *strength += step);
        if steps.iter().all(|step| step.abs() < CLOSE_ENOUGH) {
            break;
        }
    }

    // Strength is not all: how far results stray from the fit says what the lineups that are missing might hold.
    let stray = |lineup: &Lineup, bot: usize, rate: Rate| {
        (rate.per_100.unwrap_or(0.0) - strengths[bot] + others(&strengths, lineup, bot)).powi(2)
    };
    let (strays, results) = (sum_by_bot(lineups, bots, stray), lineups.len() * (seats - 1));
    let freedom = results.saturating_sub(field - 1);
    let pooled =
        strays.iter().sum::<f64>() / (lineups.len() * seats) as f64 * results as f64 / freedom as f64;
    for (bot, rate) in rates.iter_mut().enumerate().filter(|&(bot, _)| met[bot] > 0.0) {
        let missing = (1.0 - met[bot] / possible).max(0.0);
        // The strengths sum to 0, so the others' mean is this.
        let whole_field = -strengths[bot] / (field - 1) as f64;
        rate.per_100 = rate.per_100.map(|mean| mean + opposition[bot] / met[bot] - whole_field);
        if missing > 1e-9 {
            let unknown = quantile(freedom as u64)
                .map(|t| t * t * pooled.max(strays[bot] / met[bot]) * missing / met[bot]);
            rate.margin =
                rate.margin.zip(unknown).map(|(margin, unknown)| (margin * margin + unknown).sqrt());
        }
    }
    rates
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    use super::*;

    fn lineup(bots: &[usize], strengths: &[f64], twist: f64) -> Lineup {
        let total: f64 = bots.iter().map(|&bot| strengths[bot]).sum();
        let rate = |at: usize, bot: usize| {
            strengths[bot] - (total - strengths[bot]) / (bots.len() - 1) as f64
                + [twist, -twist, 0.0][at.min(2)]
        };
        bots.iter()
            .enumerate()
            .map(|(at, &bot)| (bot, Rate { per_100: Some(rate(at, bot)), margin: Some(1.0) }))
            .collect()
    }

    #[test]
    fn meeting_only_the_weak_or_only_the_strong_changes_no_rate() {
        let strengths = [300.0, 120.0, 100.0, -20.0, -200.0, -300.0];
        for (seats, met) in [
            (2, vec![vec![0, 1], vec![1, 3], vec![0, 3], vec![3, 4], vec![2, 4], vec![2, 5], vec![4, 5]]),
            (3, vec![vec![0, 1, 3], vec![2, 4, 5], vec![3, 4, 5]]),
        ] {
            let of = |met: Vec<Vec<usize>>| {
                rates(&met.iter().map(|bots| lineup(bots, &strengths, 0.0)).collect_vec(), 7, seats)
            };
            let (some, all) = (of(met), of((0..6).combinations(seats).collect()));
            assert!(
                (0..6).all(|bot| (some[bot].per_100.unwrap() - all[bot].per_100.unwrap()).abs() < 1e-3),
                "{some:?}"
            );
            assert_eq!((all[0].per_100, some[6]), (Some(360.0), Rate::default()));
        }
    }

    #[test]
    fn intervals_cover_the_rate_against_all_though_strength_is_not_all() {
        let (mut rng, mut covered) = (ChaCha8Rng::seed_from_u64(1), 0);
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
