//! Adds up a ladder's results in one pass over its hands, in bounded memory.
//!
//! A deal is one sample, however often it was played: over a match's legs, and over all the matches that
//! share it. Results on the same cards are not independent, and an interval must not count them as if they were.

use std::{collections::BTreeMap, mem::take};

use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandSource, WINDOW},
};
use itertools::Itertools;

use super::{Gap, covariance::Covariances};
use crate::{
    Estimate, Winnings,
    deals::{MatchReader, MatchTotals, ScoredDeal},
    estimate::Samples,
    luck::Luck,
};

/// Matches on the same deals take turns, a window at a time, so that they share the work on the cards. But each then
/// holds its weights until it ends, so where there are more matches than this, a turn is [`LONG_TURN`] windows.
const MAX_INTERLEAVED: usize = 128;
const LONG_TURN: u64 = 32;

/// A `Tally` names some results that are added up. Bots are given by their index in the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tally {
    /// The results of a bot in one match.
    InMatch { number: u32, bot: usize },
    /// The results of a bot in all the matches that count for it.
    Overall { bot: usize },
    /// The results of a bot in the matches among the `best` so many of a run-off.
    Among { bot: usize, best: usize },
    /// The results of a bot at the tables where an opponent sat.
    Against { bot: usize, opponent: usize },
}

/// Says in which tallies a bot's results in a match count.
type TalliesOf<'a> = &'a dyn Fn(&MatchPlan, usize) -> Vec<Tally>;

#[derive(Default)]
struct TallySums {
    hands: u64,
    /// The samples of each range of deals.
    groups: Vec<Samples>,
    /// The number of the last match of the current range that counts in the tally.
    last_match: u32,
    /// The winnings on each deal of the current turn, until that last match has added its own.
    pending: Vec<Winnings>,
}

/// The sums of all the tallies of a run.
#[derive(Default)]
pub(super) struct Tallies {
    /// The totals of each of the run's matches.
    pub matches: Vec<MatchTotals>,
    sums: BTreeMap<Tally, TallySums>,
    /// The samples of the current turn, for the tallies by which bots are ranked.
    ranked: BTreeMap<Tally, Vec<Winnings>>,
    covariances: Covariances,
    unit: i64,
}

impl Tallies {
    /// Reads the whole run.
    pub fn read(run: &dyn HandSource, luck: Option<&Luck>, tallies_of: TalliesOf) -> anyhow::Result<Self> {
        let mut all = Self { unit: run.settings().game.stakes().unit(), ..Self::default() };
        all.matches.resize_with(run.matches().len(), MatchTotals::default);
        let ranges = run.matches().iter().into_group_map_by(|match_plan| match_plan.first_deal);
        for range in BTreeMap::from_iter(ranges).values() {
            all.begin_range(range, tallies_of);
            let mut readers =
                range.iter().map(|match_plan| MatchReader::new(run, luck, match_plan)).collect_vec();
            let windows = range.iter().map(|match_plan| match_plan.deals.div_ceil(WINDOW)).max().unwrap_or(0);
            let turn = if range.len() > MAX_INTERLEAVED { LONG_TURN } else { 1 };
            for start in (0..windows).step_by(turn as usize) {
                let mut shared_cards = Vec::new();
                for (match_plan, reader) in range.iter().zip(&mut readers) {
                    let mut deals = Vec::new();
                    for at in start..windows.min(start + turn) {
                        let cards = if at == start { &mut shared_cards } else { &mut Vec::new() };
                        let window = reader.next_window(run, match_plan)?;
                        deals.extend(
                            reader.score(&window, match_plan, cards)?.iter().map(ScoredDeal::by_player),
                        );
                    }
                    reader.corrector.take_if(|_| reader.deals >= match_plan.deals);
                    all.add(match_plan, &deals, tallies_of);
                }
                all.covariances.add(&take(&mut all.ranked));
            }
            all.covariances.end_range();
            for (match_plan, reader) in range.iter().zip(readers) {
                all.matches[match_plan.number as usize - 1] = reader.totals;
            }
        }
        Ok(all)
    }

    /// Prepares for a range: the matches that begin at the same deal.
    fn begin_range(&mut self, range: &[&MatchPlan], tallies_of: TalliesOf) {
        let mut last_matches = BTreeMap::new();
        for match_plan in range {
            let tallies = match_plan.bots.iter().flat_map(|&bot| tallies_of(match_plan, bot));
            last_matches.extend(tallies.map(|tally| (tally, match_plan.number)));
        }
        for (tally, last_match) in last_matches {
            let sums = self.sums.entry(tally).or_default();
            sums.groups.push(Samples::default());
            sums.last_match = last_match;
        }
    }

    /// Adds each player's winnings on the deals of one match's turn.
    fn add(&mut self, match_plan: &MatchPlan, deals: &[Vec<Winnings>], tallies_of: TalliesOf) {
        for (player, &bot) in match_plan.bots.iter().enumerate() {
            for tally in tallies_of(match_plan, bot) {
                let sums = self.sums.entry(tally).or_default();
                sums.hands += deals.len() as u64 * u64::from(match_plan.legs);
                sums.pending.resize(sums.pending.len().max(deals.len()), Winnings::default());
                sums.pending.iter_mut().zip(deals).for_each(|(sum, deal)| *sum += deal[player]);
                if match_plan.number == sums.last_match {
                    let group = sums.groups.last_mut().expect("the range has begun");
                    let samples = take(&mut sums.pending);
                    samples.iter().for_each(|&sample| group.add(sample));
                    if matches!(tally, Tally::Overall { .. } | Tally::Among { .. }) {
                        self.ranked.insert(tally, samples);
                    }
                }
            }
        }
    }

    /// Returns how far the first tally's rate is above the second's, if both have hands.
    pub fn gap(&self, tallies: [Tally; 2]) -> Option<Gap> {
        let [one, other] = [self.sums.get(&tallies[0])?, self.sums.get(&tallies[1])?];
        let rate = |sums: &TallySums| Samples::corrected_per_100(&sums.groups, sums.hands, self.unit);
        let weight = |sums: &TallySums| 100.0 / (self.unit as f64 * sums.hands as f64);
        let weights = [weight(one), -weight(other)];
        let part = |a: usize, b: usize| weights[a] * weights[b] * self.covariances.of(tallies[a], tallies[b]);
        let unseen = |sums: &TallySums| weight(sums) * Samples::unseen_result(&sums.groups);
        let variance =
            part(0, 0) + part(0, 1) + part(1, 0) + part(1, 1) + (unseen(one) + unseen(other)).powi(2);
        let freedom = Samples::freedom(&one.groups).min(Samples::freedom(&other.groups));
        let error = (freedom > 0).then(|| variance.max(0.0).sqrt());
        Some(Gap { per_100: rate(one)? - rate(other)?, error, freedom })
    }

    pub fn estimate(&self, tally: Tally) -> Estimate {
        let estimate = |sums: &TallySums| Estimate::new(&sums.groups, sums.hands, self.unit);
        self.sums.get(&tally).map(estimate).unwrap_or_default()
    }
}
