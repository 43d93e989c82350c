//! Which leg may start next.

use std::collections::VecDeque;

use super::roster::MAX_IDLE;
use crate::{
    config::BotSettings,
    plan::{LegId, Match, Plan},
};

/// With two processes each, this many bots leave room among the idle for those that come by.
const REGULARS: usize = MAX_IDLE / 2 - 3;

pub(super) struct Schedule<'a> {
    bots: &'a [BotSettings],
    plan: &'a Plan,
    waiting: VecDeque<LegId>,
    /// How many legs each bot is playing.
    playing: Vec<usize>,
}

impl<'a> Schedule<'a> {
    /// A bot that `catches_up` is also sent the whole matches that it played before one that is missing.
    pub fn new(bots: &'a [BotSettings], plan: &'a Plan, catches_up: impl Fn(&BotSettings) -> bool) -> Self {
        let has_more = |bot: &usize, after: &Match| {
            plan.missing().any(|of| of.number > after.number && of.bots.contains(bot))
        };
        let is_due = |of: &&Match| {
            !plan.purpose(of).is_whole
                || of.bots.iter().any(|bot| catches_up(&bots[*bot]) && has_more(bot, of))
        };
        let legs = plan
            .matches
            .iter()
            .filter(is_due)
            .flat_map(|of| (1..=of.legs).map(|leg| LegId { match_number: of.number, leg }))
            .filter(|&leg| plan.has(leg));
        let mut waiting: Vec<LegId> = legs.collect();
        if bots.len() > REGULARS && !bots.iter().any(BotSettings::remembers) {
            // A few bots stay while the others come by in turn, so that most legs find their processes running.
            waiting.sort_by_key(|&leg| {
                let seated = &plan.match_of(leg).bots;
                (seated.iter().min().map(|first| first / REGULARS), seated.iter().max())
            });
        }
        Self { bots, plan, waiting: waiting.into(), playing: vec![0; bots.len()] }
    }

    fn bots_in(&self, leg: LegId) -> &'a [usize] {
        &self.plan.match_of(leg).bots
    }

    /// Each bot, with the first leg that it will play.
    pub fn first_legs(&self) -> Vec<(usize, LegId)> {
        let first = |bot| Some((bot, *self.waiting.iter().find(|&&leg| self.bots_in(leg).contains(&bot))?));
        (0..self.bots.len()).filter_map(first).collect()
    }

    /// The first waiting leg whose bots all have an instance to spare. A bot that remembers plays its legs in
    /// the plan's order, so that what it has learned never depends on timing.
    pub fn start_next(&mut self) -> Option<LegId> {
        let mut passed_over = vec![false; self.bots.len()];
        let place = self.waiting.iter().position(|&leg| {
            let is_free = |&bot: &usize| {
                self.bots[bot].max_instances.is_none_or(|most| self.playing[bot] < most)
                    && !(self.bots[bot].remembers() && passed_over[bot])
            };
            let can_start = self.bots_in(leg).iter().all(is_free);
            self.bots_in(leg).iter().for_each(|&bot| passed_over[bot] = true);
            can_start
        })?;
        let leg = self.waiting.remove(place)?;
        self.bots_in(leg).iter().for_each(|&bot| self.playing[bot] += 1);
        Some(leg)
    }

    pub fn finish(&mut self, leg: LegId) {
        self.bots_in(leg).iter().for_each(|&bot| self.playing[bot] -= 1);
    }
}
