//! The scores of a finished run: each match, the standings and the cross-table.

use anyhow::ensure;
use felt_arena_proto::v1::FaultCode;
use sha2::{Digest, Sha256};

use super::{
    Books, Estimate, Method, Rank, Tournaments,
    pass::{MatchTotals, Pass, Tally},
    ranking,
};
use crate::{
    config::Format,
    plan::Match,
    store::{FaultCount, Run, StoredForfeit, fault_name},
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
    pub(super) fn blank(run: &Run, bot: usize) -> Self {
        let name = run.settings.bots[bot].name.clone();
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
    pub plan: Match,
    pub method: Method,
    pub hands: u64,
    pub decisions: u64,
    pub forfeited_hands: u64,
    pub tables: u32,
    pub digest: String,
    /// In the order of the match's players. Only a ladder's matches have them.
    pub bots: Vec<BotScore>,
    pub forfeits: Vec<StoredForfeit>,
}

impl MatchScore {
    /// Also adds the match's digest to the run's.
    pub(super) fn new(
        run: &Run,
        of: &Match,
        totals: MatchTotals,
        bots: Vec<BotScore>,
        forfeits: Vec<StoredForfeit>,
        run_digest: &mut Sha256,
    ) -> anyhow::Result<Self> {
        let MatchTotals { digest, hands, decisions, forfeited_hands } = totals;
        let digest = digest.finalize();
        run_digest.update(digest);
        Ok(Self {
            plan: of.clone(),
            method: Method::of(run, of),
            hands,
            decisions,
            forfeited_hands,
            tables: run.tables(of)?,
            digest: hex::encode(digest),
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
        run: &Run,
        standings: &[BotScore],
        ranks: Vec<Rank>,
        estimate: impl Fn(Tally) -> Estimate,
    ) -> Self {
        let row = |of: &BotScore| {
            standings
                .iter()
                .map(|other| estimate(Tally::Against { bot: of.bot, opponent: other.bot }))
                .collect()
        };
        let cross_table: Vec<Vec<Estimate>> = standings.iter().map(row).collect();
        // With more seats, a win at a table is no win over any one bot.
        let duellists =
            standings.iter().filter(|score| !score.forfeited && run.settings.game.seats == 2).count();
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

    pub fn of(run: &Run) -> anyhow::Result<Self> {
        ensure!(run.finished, "the run is not finished, so it has no scores");
        if run.settings.format == Format::Ladder { Self::of_ladder(run) } else { super::room::scores(run) }
    }

    fn of_ladder(run: &Run) -> anyhow::Result<Self> {
        let forfeits = run.matches.iter().map(|of| run.forfeits(of)).collect::<anyhow::Result<Vec<_>>>()?;
        let mut forfeited = vec![false; run.settings.bots.len()];
        for (of, forfeits) in run.matches.iter().zip(&forfeits) {
            forfeits.iter().for_each(|forfeit| forfeited[of.bots[forfeit.player]] = true);
        }
        let mut pass = Pass::over(run, |of, bot| tallies(&forfeited, of, bot))?;

        let totals = std::mem::take(&mut pass.matches);
        let score = |bot, tally, forfeited| BotScore {
            estimate: pass.estimate(tally),
            forfeited,
            ..BotScore::blank(run, bot)
        };
        let mut standings: Vec<BotScore> =
            (0..forfeited.len()).map(|bot| score(bot, Tally::Overall { bot }, forfeited[bot])).collect();
        let (mut matches, mut digest) = (Vec::new(), Sha256::new());
        for ((of, totals), forfeits) in run.matches.iter().zip(totals).zip(forfeits) {
            ensure!(
                totals.hands == of.hands(),
                "match {} has {} of its {} hands",
                of.number,
                totals.hands,
                of.hands()
            );
            let in_match = |(player, &bot)| {
                score(
                    bot,
                    Tally::InMatch { number: of.number, bot },
                    forfeits.iter().any(|forfeit| forfeit.player == player),
                )
            };
            let mut bots: Vec<BotScore> = of.bots.iter().enumerate().map(in_match).collect();
            for faults in run.faults(of)? {
                bots[faults.player].add_faults(&faults);
                standings[of.bots[faults.player]].add_faults(&faults);
            }
            matches.push(MatchScore::new(run, of, totals, bots, forfeits, &mut digest)?);
        }

        BotScore::rank(&mut standings);
        let ranks = ranking::ranks(run, &pass, &mut standings)?;
        let detail = Detail::Ladder(Ladder::new(run, &standings, ranks, |tally| pass.estimate(tally)));
        Ok(Self { digest: hex::encode(digest.finalize()), matches, standings, detail })
    }
}

/// Where a bot's results in a match count.
/// Crashing must not pay, nor favour whoever sat opposite: a bot that forfeits anywhere ranks last, and
/// none of its matches counts for the others.
pub(super) fn tallies(forfeited: &[bool], of: &Match, bot: usize) -> Vec<Tally> {
    let counts = forfeited[bot] || !of.bots.iter().any(|&other| forfeited[other]);
    let opponents = of.bots.iter().filter(|&&opponent| opponent != bot && (counts || forfeited[opponent]));
    let against = opponents.map(|&opponent| Tally::Against { bot, opponent });
    against
        .chain([Tally::InMatch { number: of.number, bot }])
        .chain(counts.then_some(Tally::Overall { bot }))
        .collect()
}
