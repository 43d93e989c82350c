//! The scores of a ladder: each bot's rate overall, in each match and against each opponent, and its rank.

mod covariance;
mod ranking;
mod sweeps;
mod tallies;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use felt_arena_referee::{plan::MatchPlan, record::HandSource};
pub use ranking::{Gap, Rank};
pub use sweeps::{Sweep, Variant};
use tallies::{Tallies, Tally};

use super::{FormatScores, FormatScoring, SampleUnit};
use crate::{
    BotScore, Estimate, Z_95,
    estimate::NORMAL_FREEDOM,
    live::{BegunMatch, pool},
    scores::RunScorer,
};

/// `LadderScores` compare a ladder's bots with each other. Every list and index follows the standings.
pub struct LadderScores {
    pub ranks: Vec<Rank>,
    /// What each bot won with each other bot at its table.
    pub cross_table: Vec<Vec<Estimate>>,
    /// The circles of bots in which each clearly beats the next.
    pub cycles: Vec<Vec<usize>>,
    pub sweeps: Vec<Sweep>,
}

impl LadderScores {
    fn new(
        scorer: &RunScorer,
        ranks: Vec<Rank>,
        estimate: impl Fn(Tally) -> Estimate,
        gap: impl Fn([&BotScore; 2]) -> Option<Gap>,
    ) -> Self {
        let RunScorer { run, standings, .. } = scorer;
        let sweeps = sweeps::sweeps(run.settings(), standings, |pair| gap(pair.map(|at| &standings[at])));
        let bots = scorer.standings.iter().map(|score| score.bot);
        let row = |bot| bots.clone().map(|opponent| estimate(Tally::Against { bot, opponent })).collect();
        let cross_table: Vec<Vec<Estimate>> = bots.clone().map(row).collect();
        // With more seats, a win at a table is not a win over any one bot.
        let is_heads_up = scorer.run.settings().game.seats == 2;
        let compared = if is_heads_up { ranking::count_ranked(*run, standings) } else { 0 };
        Self { ranks, cycles: ranking::cycles(&cross_table, compared), cross_table, sweeps }
    }
}

pub(super) struct LadderScoring;

impl FormatScoring for LadderScoring {
    fn sample_unit(&self) -> Option<SampleUnit> {
        Some(SampleUnit::Deal)
    }

    /// Crashing must not pay, nor favour whoever sat opposite. So a bot that forfeits anywhere ranks last, and none of
    /// its matches counts for the others. With one match there is nothing else to go by, so its figures stand.
    fn counts_for(
        &self,
        run: &dyn HandSource,
        scores: &[BotScore],
        match_plan: &MatchPlan,
        bot: usize,
    ) -> bool {
        let forfeited = |bot: &usize| scores[*bot].forfeited;
        run.matches().len() == 1 || forfeited(&bot) || !match_plan.bots.iter().any(forfeited)
    }

    fn score(&self, scorer: &mut RunScorer) -> Result<FormatScores> {
        let run = scorer.run;
        let tallies = Tallies::read(run, scorer.luck.as_ref(), &|plan, bot| {
            tallies_of(run, &scorer.standings, plan, bot)
        })?;
        for (match_plan, totals) in run.matches().iter().zip(&tallies.matches) {
            let number = match_plan.number;
            let stored = totals.hands + totals.waiting_hands;
            let planned = match_plan.hands();
            ensure!(stored == planned, "match {number} has {stored} of its {planned} hands");
            let in_match = |&bot| tallies.estimate(Tally::InMatch { number, bot });
            let estimates: Vec<_> = match_plan.bots.iter().map(in_match).collect();
            scorer.add_match(match_plan, totals)?.add_bots(run, &estimates)?;
        }
        sort_by_overall_rate(run, &mut scorer.standings, |tally| tallies.estimate(tally));
        let ranks = ranking::final_ranks(run, &tallies, &mut scorer.standings)?;
        let gap = |pair: [&BotScore; 2]| tallies.gap(pair.map(|score| Tally::Overall { bot: score.bot }));
        Ok(FormatScores::Ladder(LadderScores::new(scorer, ranks, |tally| tallies.estimate(tally), gap)))
    }

    fn score_so_far(&self, scorer: &mut RunScorer, begun: &[BegunMatch]) -> Result<FormatScores> {
        let standings = &mut scorer.standings;
        let mut parts: BTreeMap<Tally, Vec<_>> = BTreeMap::new();
        for &(match_plan, estimates) in begun {
            for (&bot, &estimate) in match_plan.bots.iter().zip(estimates) {
                for tally in tallies_of(scorer.run, standings, match_plan, bot) {
                    parts.entry(tally).or_default().push((match_plan.first_deal, estimate));
                }
            }
        }
        let estimate = |tally| parts.get(&tally).map(|parts| pool(parts)).unwrap_or_default();
        sort_by_overall_rate(scorer.run, standings, estimate);
        let gap = |pair: [&BotScore; 2]| {
            let [one, other] = pair.map(|score| score.estimate);
            let error = one.margin.zip(other.margin).map(|(one, other)| (one + other) / Z_95);
            Some(Gap { per_100: one.per_100? - other.per_100?, error, freedom: NORMAL_FREEDOM })
        };
        let mut ranks =
            ranking::ranks(scorer.run, standings, true, |pair| gap(pair.map(|at| &standings[at])));
        for rank in &mut ranks {
            rank.hands_to_part = None;
        }
        Ok(FormatScores::Ladder(LadderScores::new(scorer, ranks, estimate, gap)))
    }
}

fn sort_by_overall_rate(
    run: &dyn HandSource,
    standings: &mut [BotScore],
    estimate: impl Fn(Tally) -> Estimate,
) {
    for score in &mut *standings {
        score.estimate = estimate(Tally::Overall { bot: score.bot });
    }
    BotScore::sort(standings);
    // The opponents met another field, so their rates cannot stand among the others.
    standings.sort_by_key(|score| run.settings().bots[score.bot].is_opponent);
}

/// Returns the tallies in which a bot's results in a match count. `scores` are in the order of the settings.
fn tallies_of(run: &dyn HandSource, scores: &[BotScore], match_plan: &MatchPlan, bot: usize) -> Vec<Tally> {
    let counts = LadderScoring.counts_for(run, scores, match_plan, bot);
    let opponents =
        match_plan.bots.iter().filter(|&&other| other != bot && (counts || scores[other].forfeited));
    let mut tallies: Vec<_> = opponents.map(|&opponent| Tally::Against { bot, opponent }).collect();
    tallies.push(Tally::InMatch { number: match_plan.number, bot });
    tallies.extend(counts.then_some(Tally::Overall { bot }));
    tallies
}
