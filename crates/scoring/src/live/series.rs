//! A match's figures so far, in the form in which the web pages cache them.

use felt_arena_engine::{Chips, Event};
use felt_arena_referee::{
    plan::MatchPlan,
    record::{HandRecord, HandSource},
};
use serde::{Deserialize, Serialize};

use crate::{Estimate, MatchScore, deals::MatchTotals};

const BIGGEST_POTS: usize = 6;

/// A `Checkpoint` says where the players stood after some hands.
#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    pub hands: u64,
    /// The point of each player.
    pub points: Vec<Point>,
}

/// A `Point` is one player's part of a [`Checkpoint`], in chips.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Point {
    pub chips: Chips,
    pub corrected: f64,
    /// Half the width of the 95% interval of `corrected`. Only a ladder's matches have one, and elsewhere it is 0.
    pub margin: f64,
    /// The player's stack after its last hand, or `None` before its first.
    pub stack: Option<Chips>,
}

/// A `BigPot` is one of the hands of a match in which the most chips were paid out.
#[derive(Clone, Serialize, Deserialize)]
pub struct BigPot {
    pub hand: u64,
    pub pot: Chips,
    /// The player who won most.
    pub winner: usize,
    /// The winner's payoff.
    pub chips: Chips,
}

/// A `MatchSeries` has the totals, the estimates and the graph of a match, as far as it has been read.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MatchSeries {
    pub hands: u64,
    pub decisions: u64,
    pub forfeited_hands: u64,
    /// The index of the first deal that the match's solver did not play as its strategy says.
    pub solver_departure: Option<u64>,
    pub digest: String,
    /// The estimate of each player.
    pub estimates: Vec<Estimate>,
    /// The checkpoints of the graph, in order.
    #[serde(rename = "marks")]
    pub checkpoints: Vec<Checkpoint>,
    /// The biggest pots, the biggest first.
    #[serde(rename = "biggest")]
    pub biggest_pots: Vec<BigPot>,
}

impl MatchSeries {
    /// Returns the match's score so far, with the faults and forfeits that the run has by now.
    pub fn score(&self, run: &dyn HandSource, match_plan: &MatchPlan) -> anyhow::Result<MatchScore> {
        let totals = MatchTotals { solver_departure: self.solver_departure, ..MatchTotals::default() };
        let mut score = MatchScore::new(run, match_plan, &totals)?;
        score.add_bots(run, &self.estimates)?;
        let Self { hands, decisions, forfeited_hands, .. } = *self;
        Ok(MatchScore { hands, decisions, forfeited_hands, digest: self.digest.clone(), ..score })
    }
}

/// Adds the hand with this number to `biggest`, if its pot is big enough.
pub(super) fn keep_if_big(biggest: &mut Vec<BigPot>, hand: u64, record: &HandRecord) {
    let wins = record.events.iter().rev().map_while(|event| match event {
        Event::Win { chips, .. } => Some(*chips),
        _ => None,
    });
    let pot = wins.fold(0, Chips::saturating_add);
    let place = biggest.partition_point(|other| other.pot >= pot);
    if place < BIGGEST_POTS
        && let Some((&chips, &winner)) = record.payoffs.iter().zip(&record.players).max()
    {
        biggest.insert(place, BigPot { hand, pot, winner: winner as usize, chips });
        biggest.truncate(BIGGEST_POTS);
    }
}
