//! The scores of a finished run: each match, the standings and the cross-table.

use anyhow::ensure;
use felt_arena_proto::v1::FaultCode;
use felt_arena_referee::{
    plan::MatchPlan,
    record::{FaultCount, ForfeitRecord, HandSource, RunDigest, fault_name},
    settings::FormatSettings,
};

use crate::{
    Books, Estimate, Method, Rank, Tournaments,
    luck::Luck,
    outcomes::luck_of,
    pass::{MatchTotals, Pass, Tally},
    ranking,
};

#[derive(Clone)]
pub struct BotScore {
    /// Its place in the settings.
    pub bot: usize,
    pub name: String,
    pub estimate: Estimate,
    /// One for each kind, with its first case.
    pub faults: Vec<FaultCount>,
    /// What its adapter mended. The store keeps these among the faults, but they are none.
    pub repairs: Option<FaultCount>,
    pub forfeited: bool,
}

impl BotScore {
    /// Before any hand.
    pub(super) fn blank(run: &dyn HandSource, bot: usize) -> Self {
        let name = run.settings().bots[bot].name.clone();
        Self { bot, name, estimate: Estimate::default(), faults: Vec::new(), repairs: None, forfeited: false }
    }

    pub fn fault_count(&self) -> u64 {
        self.faults.iter().map(|kind| kind.count).sum()
    }

    /// Best first, and whoever forfeited last.
    pub(super) fn rank(scores: &mut [Self]) {
        let rate = |score: &Self| score.estimate.per_100.unwrap_or(f64::NEG_INFINITY);
        scores.sort_by(|a, b| a.forfeited.cmp(&b.forfeited).then(rate(b).total_cmp(&rate(a))));
    }

    pub(super) fn add_faults(&mut self, more: &FaultCount) {
        match self.faults.iter_mut().chain(&mut self.repairs).find(|kind| kind.code == more.code) {
            Some(kind) => kind.count += more.count,
            None if more.code == fault_name(FaultCode::Repaired) => self.repairs = Some(more.clone()),
            None => self.faults.push(more.clone()),
        }
    }
}

pub struct MatchScore {
    pub plan: MatchPlan,
    pub method: Method,
    pub hands: u64,
    pub decisions: u64,
    pub forfeited_hands: u64,
    pub tables: u32,
    pub digest: String,
    /// In the order of the match's players. Only a ladder's matches have them.
    pub bots: Vec<BotScore>,
    pub forfeits: Vec<ForfeitRecord>,
}

impl MatchScore {
    /// Also adds the match's digest to the run's.
    pub(super) fn new(
        run: &dyn HandSource,
        match_plan: &MatchPlan,
        totals: MatchTotals,
        bots: Vec<BotScore>,
        forfeits: Vec<ForfeitRecord>,
        run_digest: &mut RunDigest,
    ) -> anyhow::Result<Self> {
        let MatchTotals { digest, hands, decisions, forfeited_hands } = totals;
        run_digest.add(&digest);
        Ok(Self {
            plan: match_plan.clone(),
            method: Method::of(run, match_plan),
            hands,
            decisions,
            forfeited_hands,
            tables: run.tables(match_plan)?,
            digest: digest.to_hex(),
            bots,
            forfeits,
        })
    }
}

/// All in the order of the standings.
pub struct Ladder {
    pub ranks: Vec<Rank>,
    /// What each bot won with each other at its table.
    pub cross_table: Vec<Vec<Estimate>>,
    pub cycles: Vec<Vec<usize>>,
}

impl Ladder {
    pub(super) fn new(
        run: &dyn HandSource,
        standings: &[BotScore],
        ranks: Vec<Rank>,
        estimate: impl Fn(Tally) -> Estimate,
    ) -> Self {
        let row = |match_plan: &BotScore| {
            standings
                .iter()
                .map(|other| estimate(Tally::Against { bot: match_plan.bot, opponent: other.bot }))
                .collect()
        };
        let cross_table: Vec<Vec<Estimate>> = standings.iter().map(row).collect();
        // With more seats, a win at a table is no win over any one bot.
        let duellists =
            standings.iter().filter(|score| !score.forfeited && run.settings().game.seats == 2).count();
        Self { ranks, cycles: ranking::cycles(&cross_table, duellists), cross_table }
    }
}

/// What only one format has.
pub enum Detail {
    Ladder(Ladder),
    Ring(Books),
    Tournaments(Tournaments),
}

pub struct Scores {
    pub digest: String,
    pub matches: Vec<MatchScore>,
    /// Best first.
    pub standings: Vec<BotScore>,
    pub detail: Detail,
}

impl Scores {
    /// What every match had. Each match also has its own.
    pub fn method(&self) -> Method {
        let all = |has: fn(Method) -> bool| self.matches.iter().all(|played| has(played.method));
        Method {
            duplicate: all(|method| method.duplicate),
            luck_correction: all(|method| method.luck_correction),
        }
    }

    pub fn of(run: &dyn HandSource) -> anyhow::Result<Self> {
        ensure!(run.is_finished(), "the run is not finished, so it has no scores");
        if run.settings().format == FormatSettings::Ladder {
            Self::of_ladder(run, luck_of(run))
        } else {
            super::room::scores(run)
        }
    }

    /// Scores a test's run as the chips fell. The test has its own rates, so this saves a second luck correction.
    pub fn uncorrected(run: &dyn HandSource) -> anyhow::Result<Self> {
        Self::of_ladder(run, None)
    }

    fn of_ladder(run: &dyn HandSource, luck: Option<Luck>) -> anyhow::Result<Self> {
        let forfeits = run
            .matches()
            .iter()
            .map(|match_plan| run.forfeits(match_plan))
            .collect::<anyhow::Result<Vec<_>>>()?;
        let mut forfeited = vec![false; run.settings().bots.len()];
        for (match_plan, forfeits) in run.matches().iter().zip(&forfeits) {
            forfeits.iter().for_each(|forfeit| forfeited[match_plan.bots[forfeit.player]] = true);
        }
        let mut pass = Pass::over(run, luck, |match_plan, bot| tallies(&forfeited, match_plan, bot))?;

        let totals = std::mem::take(&mut pass.matches);
        let score = |bot, tally, forfeited| BotScore {
            estimate: pass.estimate(tally),
            forfeited,
            ..BotScore::blank(run, bot)
        };
        let mut standings: Vec<BotScore> =
            (0..forfeited.len()).map(|bot| score(bot, Tally::Overall { bot }, forfeited[bot])).collect();
        let (mut matches, mut digest) = (Vec::new(), RunDigest::default());
        for ((match_plan, totals), forfeits) in run.matches().iter().zip(totals).zip(forfeits) {
            ensure!(
                totals.hands == match_plan.hands(),
                "match {} has {} of its {} hands",
                match_plan.number,
                totals.hands,
                match_plan.hands()
            );
            let in_match = |(player, &bot)| {
                score(
                    bot,
                    Tally::InMatch { number: match_plan.number, bot },
                    forfeits.iter().any(|forfeit| forfeit.player == player),
                )
            };
            let mut bots: Vec<BotScore> = match_plan.bots.iter().enumerate().map(in_match).collect();
            for faults in run.faults(match_plan)? {
                bots[faults.player].add_faults(&faults);
                standings[match_plan.bots[faults.player]].add_faults(&faults);
            }
            matches.push(MatchScore::new(run, match_plan, totals, bots, forfeits, &mut digest)?);
        }

        BotScore::rank(&mut standings);
        let ranks = ranking::ranks(run, &pass, &mut standings)?;
        let detail = Detail::Ladder(Ladder::new(run, &standings, ranks, |tally| pass.estimate(tally)));
        Ok(Self { digest: digest.to_hex(), matches, standings, detail })
    }
}

/// Where a bot's results in a match count.
/// Crashing must not pay, nor favour whoever sat opposite: a bot that forfeits anywhere ranks last, and
/// none of its matches counts for the others.
pub(super) fn tallies(forfeited: &[bool], match_plan: &MatchPlan, bot: usize) -> Vec<Tally> {
    let counts = forfeited[bot] || !match_plan.bots.iter().any(|&other| forfeited[other]);
    let opponents =
        match_plan.bots.iter().filter(|&&opponent| opponent != bot && (counts || forfeited[opponent]));
    let against = opponents.map(|&opponent| Tally::Against { bot, opponent });
    against
        .chain([Tally::InMatch { number: match_plan.number, bot }])
        .chain(counts.then_some(Tally::Overall { bot }))
        .collect()
}
