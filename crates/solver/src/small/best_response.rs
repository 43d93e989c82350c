//! The exact best response in a small game.

use felt_arena_engine::{Action, Cards, Hand, Seat};
use itertools::Itertools;

use super::{SmallGame, tree::Node};
use crate::{Opponent, public_hand::Decision};

/// A `BestResponse` wins the most that can be won from an opponent.
pub struct BestResponse {
    game: SmallGame,
    strategy: Vec<f64>,
    chips_per_hand: f64,
}

impl BestResponse {
    /// Asks the opponent about every information set, and responds.
    pub fn new<O: Opponent>(game: SmallGame, opponent: &mut O) -> Result<Self, O::Error> {
        let mut theirs = vec![0.0; game.places()];
        for turn in &game.public_turns {
            let holes = turn.sets.iter().map(|&(hole, _)| hole).collect_vec();
            for (&(_, set), mix) in turn.sets.iter().zip(opponent.mixes(&turn.hand, &holes)?) {
                for (place, action) in game.sets[set].places.clone().zip(&turn.actions) {
                    theirs[place] = mix.iter().filter(|(own, _)| own == action).map(|(_, share)| share).sum();
                }
            }
        }
        let (chips_per_hand, strategy) = respond(&game, &theirs);
        Ok(Self { game, strategy, chips_per_hand })
    }

    /// Returns what it wins, on average over both seats.
    pub fn chips_per_hand(&self) -> f64 {
        self.chips_per_hand
    }

    /// Returns what it does with these cards in the seat to act.
    pub fn action(&self, hand: &Hand, hole: Cards) -> Action {
        let first = |decision| self.game.mix(&self.strategy, hand, &decision, hole)[0].0;
        Decision::of(hand).map_or(Action::CheckOrCall, first)
    }
}

/// Returns the chips that a best response to a strategy wins in a hand, and that response for both seats.
pub(super) fn respond(game: &SmallGame, theirs: &[f64]) -> (f64, Vec<f64>) {
    let mut response = vec![0.0; game.places()];
    let mut chips = 0.0;
    for seat in 0..2 {
        let mut search = Search::new(game, theirs, seat);
        chips += search.value(0) / 2.0;
        for (index, set) in game.sets.iter().enumerate().filter(|(_, set)| set.seat == seat) {
            response[set.places.start + search.best_action(index)] = 1.0;
        }
    }
    (chips, response)
}

/// A `Search` finds one seat's best actions, and remembers what it has found.
struct Search<'a> {
    game: &'a SmallGame,
    theirs: &'a [f64],
    seat: Seat,
    /// Each of the seat's sets has the first child of each of its nodes, and the chance that the others play to it.
    members: Vec<Vec<(usize, f64)>>,
    values: Vec<Option<f64>>,
    best_actions: Vec<Option<usize>>,
}

impl<'a> Search<'a> {
    fn new(game: &'a SmallGame, theirs: &'a [f64], seat: Seat) -> Self {
        let mut members = vec![Vec::new(); game.sets.len()];
        let mut reach = vec![1.0; game.nodes.len()];
        for (index, node) in game.nodes.iter().enumerate() {
            let chance = reach[index];
            match *node {
                Node::End(_) => {}
                Node::Chance(ref children) => reach[children.clone()].fill(chance / children.len() as f64),
                Node::Turn { set, first_child } => {
                    let is_own = game.sets[set].seat == seat;
                    members[set].extend(is_own.then_some((first_child, chance)));
                    for (child, place) in (first_child..).zip(game.sets[set].places.clone()) {
                        reach[child] = if is_own { chance } else { chance * theirs[place] };
                    }
                }
            }
        }
        let values = vec![None; game.nodes.len()];
        let best_actions = vec![None; game.sets.len()];
        Self { game, theirs, seat, members, values, best_actions }
    }

    fn value(&mut self, node: usize) -> f64 {
        if let Some(value) = self.values[node] {
            return value;
        }
        let value = match self.game.nodes[node].clone() {
            Node::End(chips) if self.seat == 0 => chips,
            Node::End(chips) => -chips,
            Node::Chance(children) => {
                children.clone().map(|child| self.value(child)).sum::<f64>() / children.len() as f64
            }
            Node::Turn { set, first_child } if self.game.sets[set].seat == self.seat => {
                let best = self.best_action(set);
                self.value(first_child + best)
            }
            Node::Turn { set, first_child } => {
                let children = (first_child..).zip(self.game.sets[set].places.clone());
                children.map(|(child, place)| self.theirs[place] * self.value(child)).sum()
            }
        };
        *self.values[node].insert(value)
    }

    fn best_action(&mut self, set: usize) -> usize {
        if let Some(best) = self.best_actions[set] {
            return best;
        }
        let members = std::mem::take(&mut self.members[set]);
        let totals = (0..self.game.sets[set].places.len()).map(|action| {
            members.iter().map(|&(first, reach)| reach * self.value(first + action)).sum::<f64>()
        });
        let best = totals.position_max_by(f64::total_cmp).unwrap_or(0);
        *self.best_actions[set].insert(best)
    }
}
