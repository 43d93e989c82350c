//! One pass over a run's hands, in bounded memory, for digests and samples.
//!
//! A deal is one sample, however often it was played: over a match's legs, and over all the matches that
//! share it. Results on the same cards are not independent, and an interval must not count them as if they were.

use std::collections::BTreeMap;

use felt_arena_referee::{
    plan::MatchPlan,
    record::{EncodedHand, HandOutline, HandSource, MatchDigest, WINDOW},
};

use crate::{
    Estimate,
    covariance::Covariances,
    estimate::Samples,
    luck::{Corrector, Luck, Outcome},
    outcomes::{read_window, window_cards},
    ranking::Gap,
};

/// Matches are read abreast, a window at a time, so that they share the work on the cards. But each then holds its
/// weights until it ends, so where there are more than this many, each is read for a long stride by itself.
const MAX_ABREAST: usize = 128;
const LONG_STRIDE: u64 = 32;

/// Whose results are added up. Bots are given by their place in the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tally {
    /// A bot in one match.
    InMatch { number: u32, bot: usize },
    /// A bot in all the matches that count for it.
    Overall { bot: usize },
    /// A bot in the matches among the `best` so many of a run-off.
    Among { bot: usize, best: usize },
    /// A bot at the tables where another sat.
    Against { bot: usize, opponent: usize },
}

#[derive(Default)]
pub(super) struct MatchTotals {
    pub digest: MatchDigest,
    pub hands: u64,
    pub decisions: u64,
    /// Hands in which the referee played for a bot that had forfeited.
    pub forfeited_hands: u64,
}

impl MatchTotals {
    pub fn count(&mut self, hand: &EncodedHand, outline: HandOutline) {
        self.digest.add(hand);
        self.hands += 1;
        self.decisions += u64::from(outline.decisions);
        self.forfeited_hands += u64::from(outline.forfeited != 0);
    }
}

#[derive(Default)]
struct Account {
    hands: u64,
    /// For each range of deals.
    groups: Vec<Samples>,
    /// The outcome of each deal of the window, while more matches are to come.
    window: Vec<Outcome>,
    /// How many matches of the range feed it, and how many have in this window.
    sources: usize,
    fed: usize,
}

impl Account {
    /// Returns the window's samples, once every match has fed it.
    fn feed(&mut self, deals: &[Vec<Outcome>], player: usize, legs: u32) -> Option<Vec<Outcome>> {
        self.hands += deals.len() as u64 * u64::from(legs);
        self.window.resize(self.window.len().max(deals.len()), Outcome::default());
        self.window.iter_mut().zip(deals).for_each(|(sum, deal)| *sum += deal[player]);
        self.fed += 1;
        (self.fed == self.sources).then(|| {
            let samples = self.groups.last_mut().expect("its range has begun");
            self.window.iter().for_each(|&deal| samples.add(deal));
            self.fed = 0;
            std::mem::take(&mut self.window)
        })
    }
}

pub(super) struct Pass {
    pub matches: Vec<MatchTotals>,
    accounts: BTreeMap<Tally, Account>,
    covariances: Covariances,
    unit: i64,
}

impl Pass {
    /// `tallies` says where a bot's results in a match count.
    pub fn over(
        run: &dyn HandSource,
        luck: Option<Luck>,
        tallies: impl Fn(&MatchPlan, usize) -> Vec<Tally>,
    ) -> anyhow::Result<Self> {
        let matches = run.matches().iter().map(|_| MatchTotals::default()).collect();
        let mut pass = Self {
            matches,
            accounts: BTreeMap::new(),
            covariances: Covariances::default(),
            unit: run.settings().game.stakes().unit(),
        };
        let mut ranges: BTreeMap<u64, Vec<&MatchPlan>> = BTreeMap::new();
        run.matches()
            .iter()
            .for_each(|match_plan| ranges.entry(match_plan.first_deal).or_default().push(match_plan));

        for (first_deal, range) in &ranges {
            let mut sources: BTreeMap<Tally, usize> = BTreeMap::new();
            for tally in range
                .iter()
                .flat_map(|match_plan| match_plan.bots.iter().flat_map(|&bot| tallies(match_plan, bot)))
            {
                *sources.entry(tally).or_default() += 1;
            }
            for (tally, sources) in sources {
                let account = pass.accounts.entry(tally).or_default();
                account.groups.push(Samples::default());
                account.sources = sources;
            }
            let mut correctors: Vec<Option<Corrector>> = range.iter().map(|_| None).collect();
            let windows = range.iter().map(|match_plan| match_plan.deals.div_ceil(WINDOW)).max().unwrap_or(0);
            let stride = if range.len() > MAX_ABREAST { LONG_STRIDE } else { 1 };
            for start in (0..windows).step_by(stride as usize) {
                let (mut first_cards, mut ranked) = (window_cards(luck, *first_deal, start), Vec::new());
                for (match_plan, kept) in range.iter().zip(&mut correctors) {
                    let mut corrector = kept.take().or_else(|| Some(luck?.corrector(match_plan.bots.len())));
                    let (totals, mut deals) = (&mut pass.matches[match_plan.number as usize - 1], Vec::new());
                    for window in start..windows.min(start + stride) {
                        let mut later_cards =
                            (window > start).then(|| window_cards(luck, *first_deal, window));
                        let luck = corrector
                            .as_mut()
                            .map(|own| (own, &mut later_cards.as_mut().unwrap_or(&mut first_cards)[..]));
                        deals.extend(read_window(run, match_plan, window, totals, luck, |_, _| {})?);
                    }
                    *kept = corrector.filter(|_| match_plan.deals > (start + stride) * WINDOW);
                    for (player, &bot) in match_plan.bots.iter().enumerate() {
                        for tally in tallies(match_plan, bot) {
                            let samples =
                                pass.accounts.entry(tally).or_default().feed(&deals, player, match_plan.legs);
                            let is_ranked = matches!(tally, Tally::Overall { .. } | Tally::Among { .. });
                            ranked.extend(samples.filter(|_| is_ranked).map(|samples| (tally, samples)));
                        }
                    }
                }
                pass.covariances.add(ranked);
            }
            pass.covariances.end_range();
        }
        Ok(pass)
    }

    /// How far the first tally's rate is above the second's, if both have hands.
    pub fn gap(&self, tallies: [Tally; 2]) -> Option<Gap> {
        let [one, other] = tallies.map(|tally| self.estimate(tally));
        let weights =
            [100.0 / (self.unit as f64 * one.hands as f64), -100.0 / (self.unit as f64 * other.hands as f64)];
        let part =
            |(a, b): (usize, usize)| weights[a] * weights[b] * self.covariances.of(tallies[a], tallies[b]);
        let variance: f64 = [(0, 0), (0, 1), (1, 0), (1, 1)].map(part).iter().sum();
        let error = one.margin.and(other.margin).map(|_| variance.max(0.0).sqrt());
        let freedom = tallies
            .iter()
            .filter_map(|tally| self.accounts.get(tally))
            .map(|account| Samples::freedom(&account.groups))
            .min()?;
        Some(Gap { per_100: one.per_100? - other.per_100?, error, freedom })
    }

    pub fn estimate(&self, tally: Tally) -> Estimate {
        self.accounts
            .get(&tally)
            .map(|account| Estimate::new(&account.groups, account.hands, self.unit))
            .unwrap_or_default()
    }
}
