//! A run that is kept in memory.

use std::collections::BTreeMap;

use anyhow::Context;

use super::{Block, FaultCount, ForfeitRecord, HandSource, PlayerTotals, RoomEvent, WINDOW};
use crate::{
    plan::{LegId, MatchPlan, Plan},
    settings::Settings,
};

/// Keeps the records of a run that is played in one process, so that it can be scored with no store.
pub struct MemoryRun {
    settings: Settings,
    matches: Vec<MatchPlan>,
    /// The blocks of each match, in the order in which they came.
    blocks: BTreeMap<u32, Vec<Block>>,
}

impl MemoryRun {
    /// Plans the run, of which nothing is played yet.
    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            matches: Plan::new(settings, &[]).matches,
            blocks: BTreeMap::new(),
        }
    }

    /// Adds all that a [`Recorder`](super::Recorder) has collected of a job that has been played to its end.
    pub fn add(&mut self, blocks: Vec<Block>) -> anyhow::Result<()> {
        for block in blocks {
            let number = block.leg.match_number;
            self.matches.get((number as usize).wrapping_sub(1)).context("the block is of another run")?;
            self.blocks.entry(number).or_default().push(block);
        }
        Ok(())
    }

    fn blocks(&self, match_number: u32) -> impl Iterator<Item = &Block> {
        self.blocks.get(&match_number).into_iter().flatten()
    }
}

impl HandSource for MemoryRun {
    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn matches(&self) -> &[MatchPlan] {
        &self.matches
    }

    fn records(&self, leg: LegId, first: u64) -> anyhow::Result<Vec<u8>> {
        let is_inside = |block: &&Block| block.leg == leg && (first..first + WINDOW).contains(&block.first);
        Ok(self
            .blocks(leg.match_number)
            .filter(is_inside)
            .flat_map(|block| &block.records)
            .copied()
            .collect())
    }

    fn room_events(&self, match_plan: &MatchPlan) -> anyhow::Result<Vec<(u64, RoomEvent)>> {
        Ok(self.blocks(match_plan.number).flat_map(|block| &block.room_events).copied().collect())
    }

    fn totals(&self, match_plan: &MatchPlan) -> anyhow::Result<Vec<PlayerTotals>> {
        let mut totals = vec![PlayerTotals::default(); match_plan.bots.len()];
        self.for_each_hand(match_plan, &mut |_, _, hand| {
            hand.payoffs(totals.len(), |player, payoff| totals[player].add_hand(payoff))?;
            Ok(())
        })?;
        Ok(totals)
    }

    fn faults(&self, match_plan: &MatchPlan) -> anyhow::Result<Vec<FaultCount>> {
        let mut faults = Vec::new();
        for block in self.blocks(match_plan.number) {
            faults.extend(block.summary(match_plan)?.1);
        }
        faults.sort_by_key(|fault| fault.hand.unwrap_or(u64::MAX));
        Ok(faults)
    }

    /// A player in the referee's own process has no connection to lose, and so never forfeits.
    fn forfeits(&self, _: &MatchPlan) -> anyhow::Result<Vec<ForfeitRecord>> {
        Ok(Vec::new())
    }

    fn deals_stored(&self, match_plan: &MatchPlan) -> anyhow::Result<u64> {
        let hands_in = |leg| {
            self.blocks(match_plan.number).filter(|block| block.leg.leg == leg).map(|block| block.hands).sum()
        };
        Ok((1..=match_plan.legs).map(hands_in).min().unwrap_or(0))
    }

    fn is_finished(&self) -> bool {
        let has_leg = |leg: LegId| self.blocks(leg.match_number).any(|block| block.leg == leg);
        self.matches.iter().all(|match_plan| (1..=match_plan.legs).all(|leg| has_leg(match_plan.leg(leg))))
    }

    fn tables(&self, _: &MatchPlan) -> anyhow::Result<u32> {
        Ok(self.settings.most_tables())
    }
}
