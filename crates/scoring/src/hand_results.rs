//! The result of each seat in each hand, which a run's scores add up.

use anyhow::Result;
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource},
};

use crate::{
    BotScore, Winnings,
    deals::try_read_match,
    formats::{luck_of, scoring_of},
    luck::Luck,
    scores::RunScorer,
};

/// A `HandResult` is one hand, with what each of its seats won.
pub struct HandResult<'a> {
    /// The hand's number in its match, from 1.
    pub number: u64,
    pub record: HandRecord,
    pub winnings: &'a [Winnings],
}

/// `HandResults` read a run hand by hand, exactly as its scores do.
pub struct HandResults<'a> {
    run: &'a dyn HandSource,
    luck: Option<Luck>,
    /// The faults and forfeits of each bot, in the order of the settings.
    conduct: Vec<BotScore>,
}

impl<'a> HandResults<'a> {
    pub fn of(run: &'a dyn HandSource) -> Result<Self> {
        Ok(Self { luck: luck_of(run), ..Self::uncorrected(run)? })
    }

    /// Gives all winnings as the chips fell, which saves most of the work.
    pub fn uncorrected(run: &'a dyn HandSource) -> Result<Self> {
        Ok(Self { run, luck: None, conduct: RunScorer::new(run, run.matches().iter())?.standings })
    }

    /// Returns whether a bot's hands in a match count for its standing.
    pub fn count_for(&self, match_plan: &MatchPlan, bot: usize) -> bool {
        if self.run.settings().kind.is_served() {
            return match_plan.is_closed;
        }
        scoring_of(self.run).counts_for(self.run, &self.conduct, match_plan, bot)
    }

    /// Calls `each` with the hands of a match in order, and returns their number. Only the deals that every leg has
    /// played have results.
    pub fn for_each(
        &self,
        match_plan: &MatchPlan,
        mut each: impl FnMut(HandResult) -> Result<()>,
    ) -> Result<u64> {
        let mut number = 0;
        let mut winnings = Vec::new();
        try_read_match(self.run, match_plan, self.luck.as_ref(), |deal| {
            let mut seats = deal.seats.iter().map(|seat| seat.winnings);
            deal.read_hands()?.into_iter().try_for_each(|record| {
                number += 1;
                winnings.clear();
                winnings.extend(seats.by_ref().take(record.players.len()));
                each(HandResult { number, record, winnings: &winnings })
            })
        })?;
        Ok(number)
    }
}
