//! Plays a solved strategy in a real hand, whose bets may be of any size.
//!
//! An opponent's bet that lies between two sizes of the tree counts as either, by the pseudo-harmonic mapping (Ganzfried
//! and Sandholm, 2013). No lot is drawn for that: each reading of the hand so far is followed, and their mixes are
//! blended. The answer is then the same whenever it is asked for, and needs no memory.

use std::cell::OnceCell;

use felt_arena_engine::{Action, Card, Cards, Hand, Seat};
use itertools::Itertools;

use super::{
    buckets::Buckets,
    rounding::probability,
    tree::{Move, Node, Turn},
};
use crate::{
    MixedAction, Table, TableError,
    public_hand::{Decision, earlier_turns},
};

/// The most readings of a hand that are followed.
const MAX_READINGS: usize = 16;
/// Each of the player's own actions leaves a reading at least this much of its weight, so that no weight becomes 0.
pub(super) const LEAST_LIKELIHOOD: f64 = 1e-4;

/// A `HoldemStrategy` is the betting tree with its probabilities. The module `rounding` says what a turn's rows hold.
pub struct HoldemStrategy {
    root: Node<u8>,
}

/// A `Reading` is a place in the tree that a real hand may stand for.
#[derive(Clone)]
pub(super) struct Reading<'a> {
    node: &'a Node<u8>,
    pub weight: f64,
    /// The player's own turns on the way there, each with the index of the move that it made.
    pub own_moves: Vec<(&'a Turn<u8>, usize)>,
}

impl HoldemStrategy {
    pub fn new(table: &Table) -> Result<Self, TableError> {
        Ok(Self { root: Node::new(table, |moves| moves - 1)? })
    }

    /// Returns the rows of each turn.
    pub fn bytes(&mut self) -> Vec<&mut [u8]> {
        self.root.all_rows()
    }

    /// Returns what the strategy does with each of these hole cards at a hand's turn.
    pub fn mixes(&self, hand: &Hand, decision: &Decision, holes: &[Cards]) -> Vec<MixedAction> {
        let readings = self.readings(hand, decision.seat);
        let round = usize::from(hand.round());
        let buckets: [OnceCell<Buckets>; 4] = Default::default();
        let mix = |hole: [Card; 2]| {
            let bucket =
                |round: usize| buckets[round].get_or_init(|| Buckets::new(round, &hand.board())).of(hole);
            let mut choices = Vec::new();
            for reading in &readings {
                let mut weight = reading.weight;
                // What the player has done with these cards tells which reading it went by.
                if readings.len() > 1 {
                    for &(turn, index) in &reading.own_moves {
                        weight *= probability(turn, bucket(turn.round), index).max(LEAST_LIKELIHOOD);
                    }
                }
                match reading.turn_of(decision.seat, round) {
                    Some(turn) => {
                        let bucket = bucket(round);
                        choices.extend(turn.moves.iter().enumerate().map(|(index, &own)| {
                            (real_action(own, decision), weight * probability(turn, bucket, index))
                        }));
                    }
                    // By this reading the round is over, or the player is all-in.
                    None => choices.push((Action::CheckOrCall, weight)),
                }
            }
            decision.legal_mix(choices)
        };
        let pair = |hole: &Cards| <[Card; 2]>::try_from(&hole[..]).ok();
        holes.iter().map(|hole| pair(hole).map_or_else(|| decision.legal_mix([]), mix)).collect()
    }

    pub(super) fn readings(&self, hand: &Hand, player: Seat) -> Vec<Reading<'_>> {
        let mut readings = vec![Reading { node: &self.root, weight: 1.0, own_moves: Vec::new() }];
        earlier_turns(hand, |before, action| {
            let Some(decision) = Decision::of(before) else { return };
            let mut next = Vec::new();
            for reading in readings.drain(..) {
                let Some(turn) = reading.turn_of(decision.seat, before.round().into()) else {
                    next.push(reading);
                    continue;
                };
                let is_own = decision.seat == player;
                for (index, chance) in moves_for(turn, &decision, action, is_own) {
                    let mut child = Reading {
                        node: &turn.children[index],
                        weight: reading.weight * chance,
                        ..reading.clone()
                    };
                    child.own_moves.extend(is_own.then_some((turn, index)));
                    next.push(child);
                }
            }
            next.sort_by(|one, other| other.weight.total_cmp(&one.weight));
            next.truncate(MAX_READINGS);
            readings = next;
        });
        readings
    }
}

impl<'a> Reading<'a> {
    /// Returns the turn at which the reading stands, if it is that of this seat in this round.
    pub fn turn_of(&self, seat: Seat, round: usize) -> Option<&'a Turn<u8>> {
        match self.node {
            Node::Turn(turn) if (turn.seat, turn.round) == (seat, round) => Some(turn),
            _ => None,
        }
    }
}

pub(super) fn real_action(own: Move, decision: &Decision) -> Action {
    let total = match own {
        Move::Fold => return Action::Fold,
        Move::CheckOrCall => None,
        Move::Raise { is_largest: true, .. } => decision.raise.map(|range| range.max),
        Move::Raise { share, .. } => decision.raise_by(share),
    };
    total.map_or(Action::CheckOrCall, Action::RaiseTo)
}

/// Returns the moves that a real action stands for, by their indexes, each with its chance.
fn moves_for(turn: &Turn<u8>, decision: &Decision, action: Action, is_own: bool) -> Vec<(usize, f64)> {
    let call = usize::from(turn.moves[0] == Move::Fold);
    let Action::RaiseTo(total) = action else { return vec![(call, 1.0)] };
    let same = turn.moves.iter().positions(|&own| real_action(own, decision) == action).collect_vec();
    // With other stacks than the tree's, an opponent's all-in may be of quite another size.
    let is_fixed = decision.raise.is_some_and(|range| range.min == range.max) && turn.moves.len() == call + 2;
    if !same.is_empty() && (is_own || is_fixed) {
        return same.into_iter().map(|index| (index, 1.0)).collect();
    }
    // A call is a raise by nothing, so a tiny bet mostly counts as a check.
    let share_of = |index: usize| if let Move::Raise { share, .. } = turn.moves[index] { share } else { 0.0 };
    let share = decision.share_of_pot(total);
    let Some(above) = (call + 1..turn.moves.len()).find(|&index| share_of(index) >= share) else {
        return vec![(turn.moves.len() - 1, 1.0)];
    };
    let chance = chance_of_smaller(share_of(above - 1), share, share_of(above));
    [(above - 1, chance), (above, 1.0 - chance)].into_iter().filter(|&(_, chance)| chance > 0.0).collect()
}

/// Returns the pseudo-harmonic chance that a bet counts as the smaller of two sizes. All are shares of the pot.
fn chance_of_smaller(smaller: f64, bet: f64, larger: f64) -> f64 {
    (larger - bet) * (1.0 + smaller) / ((larger - smaller) * (1.0 + bet))
}

#[test]
fn the_mapping_is_even_at_the_pseudo_harmonic_median() {
    assert_eq!(
        [0.0, 1.0 / 3.0, 1.0].map(|bet| (chance_of_smaller(0.0, bet, 1.0) * 1e6).round()),
        [1e6, 5e5, 0.0]
    );
}
