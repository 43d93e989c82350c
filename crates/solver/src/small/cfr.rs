//! Discounted CFR (Brown and Sandholm, 2019), with its usual exponents of 1.5, 0 and 2.

use felt_arena_engine::Seat;

use super::{SmallGame, best_response, tree::Node};

/// A `DiscountedCfr` solves a small game, and walks its whole tree in each iteration.
pub struct DiscountedCfr {
    pub game: SmallGame,
    /// These two have a number for each action of each information set, as a strategy does.
    regrets: Vec<f32>,
    average: Vec<f32>,
}

/// A `Walk` is one seat's pass over the tree, with both strategies fixed.
struct Walk<'a> {
    game: &'a SmallGame,
    learner: Seat,
    strategy: Vec<f64>,
    gains: Vec<f64>,
    /// The learner's own chance of playing each action, from the start of the hand.
    played: Vec<f64>,
}

impl DiscountedCfr {
    pub fn new(game: SmallGame) -> Self {
        Self { regrets: vec![0.0; game.places()], average: vec![0.0; game.places()], game }
    }

    /// Plays the iteration with this number, from 1.
    pub fn iterate(&mut self, iteration: u64) {
        let count = iteration as f64;
        let power = count * count.sqrt();
        for learner in 0..2 {
            let zeros = vec![0.0; self.game.places()];
            let strategy = self.in_proportion(&self.regrets);
            let mut walk = Walk { game: &self.game, learner, strategy, gains: zeros.clone(), played: zeros };
            walk.value(0, 1.0, 1.0);
            for place in
                self.game.sets.iter().filter(|set| set.seat == learner).flat_map(|set| set.places.clone())
            {
                let regret = f64::from(self.regrets[place]) + walk.gains[place];
                self.regrets[place] =
                    (regret * if regret > 0.0 { power / (power + 1.0) } else { 0.5 }) as f32;
                self.average[place] += (count * count * walk.played[place]) as f32;
            }
        }
    }

    pub fn average_strategy(&self) -> Vec<f64> {
        self.in_proportion(&self.average)
    }

    /// Returns the chips that a best response wins from the average strategy in a hand.
    pub fn exploitability(&self) -> f64 {
        best_response::respond(&self.game, &self.average_strategy()).0
    }

    /// Returns all that changes in an iteration.
    pub fn numbers(&mut self) -> Vec<&mut [f32]> {
        vec![&mut self.regrets, &mut self.average]
    }

    /// Returns the strategy that goes by the positive weights, and is uniform where there are none.
    fn in_proportion(&self, weights: &[f32]) -> Vec<f64> {
        let mut strategy: Vec<f64> = weights.iter().map(|weight| weight.max(0.0).into()).collect();
        for set in &self.game.sets {
            let shares = &mut strategy[set.places.clone()];
            let total: f64 = shares.iter().sum();
            let uniform = 1.0 / shares.len() as f64;
            shares.iter_mut().for_each(|share| *share = if total > 0.0 { *share / total } else { uniform });
        }
        strategy
    }
}

impl Walk<'_> {
    /// Returns the learner's chips from a node on. `own` and `others` are each side's chance of playing to it.
    fn value(&mut self, node: usize, own: f64, others: f64) -> f64 {
        let (set, first_child) = match self.game.nodes[node].clone() {
            Node::End(chips) => return if self.learner == 0 { chips } else { -chips },
            Node::Chance(children) => {
                let chance = 1.0 / children.len() as f64;
                return children.map(|child| self.value(child, own, others * chance)).sum::<f64>() * chance;
            }
            Node::Turn { set, first_child } => (&self.game.sets[set], first_child),
        };
        let mut value = 0.0;
        for (child, place) in (first_child..).zip(set.places.clone()) {
            let share = self.strategy[place];
            if set.seat == self.learner {
                let of_action = self.value(child, own * share, others);
                self.gains[place] += others * of_action;
                self.played[place] = own * share;
                value += share * of_action;
            } else {
                value += share * self.value(child, own, others * share);
            }
        }
        if set.seat == self.learner {
            self.gains[set.places.clone()].iter_mut().for_each(|gain| *gain -= others * value);
        }
        value
    }
}
