//! The scores that every format has: those of each match, and the standings.

use anyhow::{Result, ensure};
use felt_arena_referee::{
    plan::MatchPlan,
    record::{FaultCount, ForfeitRecord, HandSource, RestartRecord, RunDigest},
};

use crate::{
    Estimate, FormatScores, KnownStrategy, Method,
    deals::{MatchTotals, SeatResult, read_match},
    formats::{luck_of, scoring_of},
    luck::Luck,
};

/// A `BotScore` is what one bot won and what it did wrong, in one match or in a whole run.
#[derive(Clone, Default)]
pub struct BotScore {
    /// The bot's index in the settings.
    pub bot: usize,
    pub name: String,
    pub estimate: Estimate,
    /// One count for each kind of fault, with its first case.
    pub faults: Vec<FaultCount>,
    /// The replies that the bot's adapter repaired. They are stored among the faults, but do not count as faults.
    pub repairs: Option<FaultCount>,
    pub forfeited: bool,
    /// The number of times that the bot crashed and was started again.
    pub restarts: u64,
}

impl BotScore {
    fn new(run: &dyn HandSource, bot: usize) -> Self {
        Self { bot, name: run.settings().bots[bot].name.clone(), ..Self::default() }
    }

    pub fn fault_count(&self) -> u64 {
        self.faults.iter().map(|kind| kind.count).sum()
    }

    /// Puts the best rate first, and the bots that forfeited last.
    pub(crate) fn sort(scores: &mut [Self]) {
        scores.sort_by(|a, b| a.forfeited.cmp(&b.forfeited).then(a.estimate.best_first(&b.estimate)));
    }

    fn add_faults(&mut self, more: FaultCount) {
        match self.faults.iter_mut().chain(&mut self.repairs).find(|kind| kind.code == more.code) {
            Some(kind) => kind.count += more.count,
            None if more.is_repair() => self.repairs = Some(more),
            None => self.faults.push(more),
        }
    }
}

/// A `MatchScore` is the result of one match.
pub struct MatchScore {
    pub plan: MatchPlan,
    pub method: Method,
    pub known_strategy: Option<KnownStrategy>,
    pub hands: u64,
    pub decisions: u64,
    /// The number of hands in which the referee played for a bot that had forfeited or crashed.
    pub forfeited_hands: u64,
    pub tables: u32,
    pub digest: String,
    /// The score of each player. In [`Scores::matches`], only a ladder's matches have them.
    pub bots: Vec<BotScore>,
    pub forfeits: Vec<ForfeitRecord>,
    pub restarts: Vec<RestartRecord>,
}

impl MatchScore {
    pub(crate) fn new(run: &dyn HandSource, plan: &MatchPlan, totals: &MatchTotals) -> Result<Self> {
        Ok(Self {
            plan: plan.clone(),
            method: Method::of(run, plan, totals),
            known_strategy: KnownStrategy::of(run, plan, totals),
            hands: totals.hands,
            decisions: totals.decisions,
            forfeited_hands: totals.forfeited_hands,
            tables: scoring_of(run).tables(run, plan)?,
            digest: totals.digest.to_hex(),
            bots: Vec::new(),
            forfeits: run.forfeits(plan)?,
            restarts: run.restarts(plan)?,
        })
    }

    /// Adds the score of each player. A player that is not in `estimates` has played no hands.
    pub(crate) fn add_bots(&mut self, run: &dyn HandSource, estimates: &[Estimate]) -> Result<()> {
        for (player, &bot) in self.plan.bots.iter().enumerate() {
            let estimate = estimates.get(player).copied().unwrap_or_default();
            let forfeited = self.forfeits.iter().any(|forfeit| forfeit.player == player);
            let restarts =
                self.restarts.iter().filter(|restart| restart.crash.player == player).count() as u64;
            self.bots.push(BotScore { estimate, forfeited, restarts, ..BotScore::new(run, bot) });
        }
        for faults in run.faults(&self.plan)? {
            self.bots[faults.player].add_faults(faults);
        }
        Ok(())
    }
}

/// The `Scores` of a run are all that its report is made from.
pub struct Scores {
    /// The digest of all the run's hands, in hex.
    pub digest: String,
    pub matches: Vec<MatchScore>,
    /// The score of every bot over the whole run, the best first.
    pub standings: Vec<BotScore>,
    pub detail: FormatScores,
}

impl Scores {
    /// Scores a finished run.
    pub fn of(run: &dyn HandSource) -> Result<Self> {
        ensure!(run.is_finished(), "the run is not finished, so it has no scores");
        Self::with_luck(run, luck_of(run))
    }

    /// Scores a test's run as the chips fell. The test has its own rates, so this saves a second luck correction.
    pub fn uncorrected(run: &dyn HandSource) -> Result<Self> {
        Self::with_luck(run, None)
    }

    fn with_luck(run: &dyn HandSource, luck: Option<Luck>) -> Result<Self> {
        let mut scorer = RunScorer { luck, ..RunScorer::new(run, run.matches().iter())? };
        let detail = scoring_of(run).score(&mut scorer)?;
        let RunScorer { digest, matches, standings, .. } = scorer;
        Ok(Self { digest: digest.to_hex(), matches, standings, detail })
    }

    /// Returns what the methods of all the matches have in common.
    pub fn method(&self) -> Method {
        Method::common_to(self.matches.iter().map(|played| played.method))
    }
}

/// A `RunScorer` holds a run's scores while its format works them out.
pub(crate) struct RunScorer<'a> {
    pub run: &'a dyn HandSource,
    pub luck: Option<Luck>,
    /// The score of every bot. They begin in the order of the settings, with faults and forfeits but no estimates.
    pub standings: Vec<BotScore>,
    matches: Vec<MatchScore>,
    digest: RunDigest,
}

impl<'a> RunScorer<'a> {
    /// Begins with the faults, forfeits and restarts of these `matches`.
    pub fn new(run: &'a dyn HandSource, matches: impl Iterator<Item = &'a MatchPlan>) -> Result<Self> {
        let mut standings: Vec<_> =
            (0..run.settings().bots.len()).map(|bot| BotScore::new(run, bot)).collect();
        for match_plan in matches {
            for forfeit in run.forfeits(match_plan)? {
                standings[match_plan.bots[forfeit.player]].forfeited = true;
            }
            for restart in run.restarts(match_plan)? {
                standings[match_plan.bots[restart.crash.player]].restarts += 1;
            }
            for faults in run.faults(match_plan)? {
                standings[match_plan.bots[faults.player]].add_faults(faults);
            }
        }
        Ok(Self { run, luck: None, standings, matches: Vec::new(), digest: RunDigest::default() })
    }

    /// Adds the run's next match, and returns its score.
    pub fn add_match(&mut self, match_plan: &MatchPlan, totals: &MatchTotals) -> Result<&mut MatchScore> {
        self.digest.add(&totals.digest);
        Ok(self.matches.push_mut(MatchScore::new(self.run, match_plan, totals)?))
    }

    /// Adds all the matches of a run in which every bot is a player of every match. Counts each bot's hands and
    /// chips, and calls `each` with every seat of every hand.
    pub fn add_all_matches(&mut self, mut each: impl FnMut(&SeatResult)) -> Result<()> {
        for match_plan in self.run.matches() {
            let totals = read_match(self.run, match_plan, self.luck.as_ref(), |deal| {
                for seat in &deal.seats {
                    self.standings[seat.player].estimate.hands += 1;
                    self.standings[seat.player].estimate.chips += i128::from(seat.winnings.raw);
                    each(seat);
                }
            })?;
            self.add_match(match_plan, &totals)?;
        }
        Ok(())
    }
}
