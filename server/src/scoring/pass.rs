//! One pass over a run's hands, in bounded memory, for digests and samples.
//!
//! A deal is one sample, however often it was played: over a match's legs, and over all the matches that
//! share it. Results on the same cards are not independent, and an interval must not count them as if they were.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use super::{Estimate, estimate::Samples};
use crate::{
    formats::Match,
    store::{Outline, Run, WINDOW},
};

/// Whose results are added up. Bots are given by their place in the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tally {
    /// A bot in one match.
    InMatch { number: u32, bot: usize },
    /// A bot in all the matches that count for it.
    Overall { bot: usize },
    /// A bot at the tables where another sat.
    Against { bot: usize, opponent: usize },
}

#[derive(Default)]
pub(super) struct MatchTotals {
    pub digest: Sha256,
    pub hands: u64,
    pub decisions: u64,
    /// Hands in which the referee played for a bot that had forfeited.
    pub forfeited_hands: u64,
}

impl MatchTotals {
    pub fn count(&mut self, play: &[u8], outline: Outline) {
        self.digest.update((play.len() as u32).to_le_bytes());
        self.digest.update(play);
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
    /// The chips on each deal of the window, while more matches are to come.
    window: Vec<i64>,
    /// How many matches of the range feed it, and how many have in this window.
    sources: usize,
    fed: usize,
}

impl Account {
    fn feed(&mut self, chips: &[i64], legs: u32) {
        self.hands += chips.len() as u64 * u64::from(legs);
        self.window.resize(self.window.len().max(chips.len()), 0);
        self.window.iter_mut().zip(chips).for_each(|(sum, chips)| *sum += chips);
        self.fed += 1;
        if self.fed == self.sources {
            let samples = self.groups.last_mut().expect("its range has begun");
            std::mem::take(&mut self.window).into_iter().for_each(|chips| samples.add(chips));
            self.fed = 0;
        }
    }
}

pub(super) struct Pass {
    pub matches: Vec<MatchTotals>,
    accounts: BTreeMap<Tally, Account>,
    unit: i64,
}

impl Pass {
    /// `tallies` says where a bot's results in a match count.
    pub fn over(run: &Run, tallies: impl Fn(&Match, usize) -> Vec<Tally>) -> anyhow::Result<Self> {
        let matches = run.matches.iter().map(|_| MatchTotals::default()).collect();
        let mut pass = Self { matches, accounts: BTreeMap::new(), unit: run.settings.game.stakes().unit() };
        let mut ranges: BTreeMap<u64, Vec<&Match>> = BTreeMap::new();
        run.matches.iter().for_each(|of| ranges.entry(of.first_deal).or_default().push(of));

        for range in ranges.values() {
            let mut sources: BTreeMap<Tally, usize> = BTreeMap::new();
            for tally in range.iter().flat_map(|of| of.bots.iter().flat_map(|&bot| tallies(of, bot))) {
                *sources.entry(tally).or_default() += 1;
            }
            for (tally, sources) in sources {
                let account = pass.accounts.entry(tally).or_default();
                account.groups.push(Samples::default());
                account.sources = sources;
            }
            for window in 0..range.iter().map(|of| of.deals.div_ceil(WINDOW)).max().unwrap_or(0) {
                for of in range {
                    for (&bot, chips) in of.bots.iter().zip(pass.read(run, of, window)?) {
                        for tally in tallies(of, bot) {
                            pass.accounts.entry(tally).or_default().feed(&chips, of.legs);
                        }
                    }
                }
            }
        }
        Ok(pass)
    }

    /// Each player's chips on each deal of the window.
    fn read(&mut self, run: &Run, of: &Match, window: u64) -> anyhow::Result<Vec<Vec<i64>>> {
        let totals = &mut self.matches[of.number as usize - 1];
        let deals = of.deals.saturating_sub(window * WINDOW).min(WINDOW);
        let mut chips = vec![vec![0; WINDOW as usize]; of.bots.len()];
        run.window(of, window)?.for_each(|_, index, hand| {
            let outline = hand.payoffs(of.bots.len(), |player, payoff| {
                chips[player][(index % WINDOW) as usize] += payoff
            })?;
            totals.count(hand.play, outline);
            Ok(())
        })?;
        chips.iter_mut().for_each(|chips| chips.truncate(deals as usize));
        Ok(chips)
    }

    pub fn estimate(&self, tally: Tally) -> Estimate {
        self.accounts
            .get(&tally)
            .map(|account| Estimate::new(&account.groups, account.hands, self.unit))
            .unwrap_or_default()
    }
}
