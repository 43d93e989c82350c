//! The interface through which scoring and reports read a run, wherever it is kept.

use std::collections::BTreeMap;

use anyhow::Context;
use felt_arena_engine::Hand;

use super::{
    Damaged, DecisionTimes, EncodedHand, FaultCount, ForfeitRecord, HandRecord, MatchDigest, PlayerTotals,
    RestartRecord, RoomEvent, RunDigest, WINDOW,
};
use crate::{
    plan::{LegId, MatchPlan},
    settings::Settings,
};

/// A run whose hands can be read. It need not be finished.
pub trait HandSource {
    fn settings(&self) -> &Settings;

    /// Returns the matches in the order of their numbers, from 1.
    fn matches(&self) -> &[MatchPlan];

    /// Returns the encoded hands of a leg in the window that begins at the index `first`.
    fn records(&self, leg: LegId, first: u64) -> anyhow::Result<Vec<u8>>;

    /// Returns what happened between a match's hands, each event with the number of the hand that followed it.
    fn room_events(&self, match_plan: &MatchPlan) -> anyhow::Result<Vec<(u64, RoomEvent)>>;

    /// Returns the totals of each player.
    fn totals(&self, match_plan: &MatchPlan) -> anyhow::Result<Vec<PlayerTotals>>;

    /// Returns the faults, the earliest first. A player may have several counts of one kind.
    fn faults(&self, match_plan: &MatchPlan) -> anyhow::Result<Vec<FaultCount>>;

    fn forfeits(&self, match_plan: &MatchPlan) -> anyhow::Result<Vec<ForfeitRecord>>;

    /// Returns the restarts, in the order of their legs and then of play.
    fn restarts(&self, _match_plan: &MatchPlan) -> anyhow::Result<Vec<RestartRecord>> {
        Ok(Vec::new())
    }

    /// Returns the fewest tables at which any of the match's legs was played.
    fn tables(&self, match_plan: &MatchPlan) -> anyhow::Result<u32>;

    /// Returns the number of deals that every leg of a match has stored.
    fn deals_stored(&self, match_plan: &MatchPlan) -> anyhow::Result<u64>;

    /// Returns whether all the run's matches have been played.
    fn is_finished(&self) -> bool;

    /// Returns each player's decision times, if the run had a clock. Those of an event's repetitions are
    /// all with the first.
    fn decision_times(&self, _match_plan: &MatchPlan) -> anyhow::Result<BTreeMap<usize, DecisionTimes>> {
        Ok(BTreeMap::new())
    }

    /// Returns a served run's results that came after the one with this sequence number, in order.
    fn results_after(&self, _sequence: u64) -> anyhow::Result<Vec<ServedResult>> {
        Ok(Vec::new())
    }

    /// Returns the strategy file that the bot with this index played, if it is a `solver:FILE` whose file was kept.
    fn strategy_file(&self, _bot: usize) -> anyhow::Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// Returns the names of a match's players.
    fn names(&self, match_plan: &MatchPlan) -> Vec<&str> {
        match_plan.bots.iter().map(|&bot| self.settings().bots[bot].name.as_str()).collect()
    }

    /// Reads a window of a match. Windows count from 0, and after the first empty one all are empty.
    fn window(&self, match_plan: &MatchPlan, window: u64) -> anyhow::Result<Window> {
        let first = window * WINDOW;
        let legs = (1..=match_plan.legs).map(|leg| self.records(match_plan.leg(leg), first));
        Ok(Window { first, legs: legs.collect::<anyhow::Result<_>>()? })
    }

    /// Calls `each` with the leg and the index of every hand of a match, in the order of the hands' numbers.
    fn for_each_hand(
        &self,
        match_plan: &MatchPlan,
        each: &mut dyn FnMut(u32, u64, EncodedHand) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        for window in 0.. {
            let window = self.window(match_plan, window)?;
            if window.legs.iter().all(Vec::is_empty) {
                break;
            }
            window.for_each(&mut *each)?;
        }
        Ok(())
    }

    /// Reads the hand with this number, which counts from 1, if it has been played.
    fn hand(&self, match_plan: &MatchPlan, number: u64) -> anyhow::Result<Option<HandRecord>> {
        if number == 0 {
            return Ok(None);
        }
        let (leg, index) = match_plan.locate(number);
        let records = self.records(match_plan.leg(leg), index - index % WINDOW)?;
        let hands: Vec<_> = EncodedHand::iter(&records).collect::<Result<_, _>>()?;
        let Some(hand) = hands.get((index % WINDOW) as usize) else { return Ok(None) };
        let record = hand.read(match_plan.bots.len())?;
        Hand::new(*self.settings().game.games().of(&record), record.setup.clone()).context(Damaged)?;
        Ok(Some(record))
    }

    /// Returns a match's digest, which is the `digest` that `arena match --json` prints.
    fn match_digest(&self, match_plan: &MatchPlan) -> anyhow::Result<MatchDigest> {
        let mut digest = MatchDigest::default();
        self.for_each_hand(match_plan, &mut |_, _, hand| {
            digest.add(&hand);
            Ok(())
        })?;
        Ok(digest)
    }

    /// Returns the run's digest in hex, which is the one that a report ends with.
    fn digest(&self) -> anyhow::Result<String> {
        let mut digest = RunDigest::default();
        for match_plan in self.matches() {
            digest.add(&self.match_digest(match_plan)?);
        }
        Ok(digest.to_hex())
    }
}

/// The result of a host's closed match, as scoring wrote it.
pub struct ServedResult {
    /// The match's place in the order of closing, from 1.
    pub sequence: u64,
    pub match_number: u32,
    pub json: String,
}

/// The hands of a match whose indexes lie in one stretch of [`WINDOW`], for each leg.
pub struct Window {
    first: u64,
    legs: Vec<Vec<u8>>,
}

impl Window {
    /// Calls `each` with the leg and the index of every hand, in the order of the hands' numbers.
    pub fn for_each<'a>(
        &'a self,
        mut each: impl FnMut(u32, u64, EncodedHand<'a>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut legs: Vec<_> = self.legs.iter().map(|records| EncodedHand::iter(records)).collect();
        for index in self.first..self.first + WINDOW {
            for (leg, hands) in (1..).zip(&mut legs) {
                if let Some(hand) = hands.next() {
                    each(leg, index, hand?)?;
                }
            }
        }
        Ok(())
    }
}
