//! Decides which leg may start next.

use std::collections::VecDeque;

use felt_arena_referee::{
    plan::{LegId, MatchPlan, Plan},
    settings::BotSettings,
};

use super::bot_pool::MAX_IDLE;

/// This many bots stay running, with two processes each, while the others take turns in the rest of the idle pool.
const RESIDENT_BOTS: usize = MAX_IDLE / 2 - 3;

/// A `LegQueue` holds the legs that have not started, and knows how busy each bot is.
pub(super) struct LegQueue<'a> {
    bots: &'a [BotSettings],
    plan: &'a Plan,
    waiting: VecDeque<LegId>,
    /// This counts the legs that each bot is playing.
    playing: Vec<usize>,
}

impl<'a> LegQueue<'a> {
    /// A bot that `must_relearn` is also sent the whole matches that it played before one that is missing.
    pub fn new(bots: &'a [BotSettings], plan: &'a Plan, must_relearn: impl Fn(&BotSettings) -> bool) -> Self {
        let has_missing_match_after = |bot: &usize, after: &MatchPlan| {
            plan.missing().any(|match_plan| match_plan.number > after.number && match_plan.bots.contains(bot))
        };
        let is_due = |match_plan: &&MatchPlan| {
            !plan.key(match_plan).is_whole
                || match_plan
                    .bots
                    .iter()
                    .any(|bot| must_relearn(&bots[*bot]) && has_missing_match_after(bot, match_plan))
        };
        let due = plan.matches.iter().filter(is_due);
        let legs = due.flat_map(|match_plan| (1..=match_plan.legs).map(|leg| match_plan.leg(leg)));
        let mut waiting: Vec<LegId> = legs.filter(|&leg| plan.has(leg)).collect();
        if bots.len() > RESIDENT_BOTS && !bots.iter().any(BotSettings::remembers) {
            // In this order most legs find their processes running.
            waiting.sort_by_key(|&leg| {
                let seated = &plan.match_of(leg).bots;
                (seated.iter().min().map(|first| first / RESIDENT_BOTS), seated.iter().max())
            });
        }
        Self { bots, plan, waiting: waiting.into(), playing: vec![0; bots.len()] }
    }

    fn bots_in(&self, leg: LegId) -> &'a [usize] {
        &self.plan.match_of(leg).bots
    }

    /// Returns each bot, with the first leg that it will play.
    pub fn first_legs(&self) -> Vec<(usize, LegId)> {
        let first = |bot| Some((bot, *self.waiting.iter().find(|&&leg| self.bots_in(leg).contains(&bot))?));
        (0..self.bots.len()).filter_map(first).collect()
    }

    /// Starts the first waiting leg whose bots all have an instance to spare. A bot that remembers plays its legs in
    /// the plan's order, so that what it has learned never depends on timing.
    pub fn start_next(&mut self) -> Option<LegId> {
        let mut passed_over = vec![false; self.bots.len()];
        let index = self.waiting.iter().position(|&leg| {
            let is_free = |&bot: &usize| {
                self.bots[bot].most_at_once().is_none_or(|most| self.playing[bot] < most)
                    && !(self.bots[bot].remembers() && passed_over[bot])
            };
            let can_start = self.bots_in(leg).iter().all(is_free);
            for &bot in self.bots_in(leg) {
                passed_over[bot] = true;
            }
            can_start
        })?;
        let leg = self.waiting.remove(index)?;
        for &bot in self.bots_in(leg) {
            self.playing[bot] += 1;
        }
        Some(leg)
    }

    /// Frees the bots of a leg that has been played.
    pub fn finish(&mut self, leg: LegId) {
        for &bot in self.bots_in(leg) {
            self.playing[bot] -= 1;
        }
    }
}
