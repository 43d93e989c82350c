//! Turns terms into chips, with weights learned from the match's earlier deals.

use std::array;

use felt_arena_engine::Chips;

use super::{
    features::WIDTH,
    fit::{Fit, Weights},
    prior::prior,
    terms::{FAMILIES, Terms, WEIGHTS},
};

/// Trust starts as if this many deals had borne the weights out.
const BENEFIT_OF_DOUBT: f64 = 8.0;
const FIRST_REFIT: u64 = 32;
/// Past this many deals the weights are nearly settled, and learn from one deal in [`THINNING`].
const SETTLED: u64 = 40_000;
const THINNING: u64 = 5;

/// One player's result, in chips.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    pub raw: Chips,
    /// With all-in pots at their expected value.
    pub all_in: f64,
    /// With all the luck taken out that can be.
    pub corrected: f64,
}

impl Outcome {
    pub fn uncorrected(chips: Chips) -> Self {
        Self { raw: chips, all_in: chips as f64, corrected: chips as f64 }
    }
}

impl std::ops::AddAssign for Outcome {
    fn add_assign(&mut self, other: Self) {
        self.raw = self.raw.saturating_add(other.raw);
        self.all_in += other.all_in;
        self.corrected += other.corrected;
    }
}

/// A family's weights, and how far they have earned trust on deals that they had not seen.
struct Family {
    fit: Fit,
    /// The sums of its corrections times what they were to explain, and of their squares.
    agreement: f64,
    size: f64,
    rows: f64,
}

impl Family {
    /// From 0 to 1. It starts full, and a few deals against it are enough to take it away.
    fn trust(&self) -> f64 {
        if self.size <= 0.0 {
            return 1.0;
        }
        ((self.agreement / self.size * self.rows + BENEFIT_OF_DOUBT) / (self.rows + BENEFIT_OF_DOUBT))
            .clamp(0.0, 1.0)
    }
}

/// Corrects one match, a deal at a time and in order.
pub struct Corrector {
    fixed_limit: bool,
    /// Each player's chips on the first deal.
    first: Option<Vec<Chips>>,
    /// Empty until the results have varied: before that, a correction could only add noise.
    families: Vec<Family>,
    deals: u64,
    next_refit: u64,
    /// Each player's corrected chips so far, and their deals.
    totals: Vec<(f64, f64)>,
    /// These two are of the last deal: its hands' results by player, and each family's luck for each player.
    hands: Vec<Outcome>,
    luck: Vec<[f64; FAMILIES]>,
}

impl Corrector {
    pub(super) fn new(players: usize, fixed_limit: bool) -> Self {
        Self {
            fixed_limit,
            first: None,
            families: Vec::new(),
            deals: 0,
            next_refit: FIRST_REFIT,
            totals: vec![(0.0, 0.0); players],
            hands: Vec::new(),
            luck: vec![[0.0; _]; players],
        }
    }

    /// Whether the next deal, with these chips for each player, is like all before it. If so it stands as it
    /// is, and the caller may spare itself the terms and [`correct`](Self::correct).
    pub fn passes_over(&mut self, chips: &[Chips]) -> bool {
        self.families.is_empty() && self.first.get_or_insert_with(|| chips.to_vec()) == chips
    }

    /// Each player's result on the next deal. It is 0 for those who were not dealt in.
    pub fn correct(&mut self, deal: &Terms) -> Vec<Outcome> {
        self.weigh(deal);
        let mut outcomes = vec![Outcome::default(); self.totals.len()];
        for hand in self.last_hands() {
            outcomes.iter_mut().zip(hand).for_each(|(sum, &outcome)| *sum += outcome);
        }
        if !self.families.is_empty() {
            self.learn(deal, &outcomes);
        } else if !self.passes_over(&outcomes.iter().map(|outcome| outcome.raw).collect::<Vec<_>>()) {
            let family = |family| Family {
                fit: prior(family, self.fixed_limit),
                agreement: 0.0,
                size: 0.0,
                rows: 0.0,
            };
            self.families = (0..FAMILIES).map(family).collect();
        }
        outcomes
    }

    /// Each player's result in each hand of the deal last corrected.
    pub fn last_hands(&self) -> impl Iterator<Item = &[Outcome]> {
        self.hands.chunks(self.totals.len())
    }

    fn weigh(&mut self, deal: &Terms) {
        let players = self.totals.len();
        self.hands.clear();
        self.hands.resize(deal.hands.len() * players, Outcome::default());
        self.luck.fill([0.0; _]);
        for (hand, outcomes) in deal.hands.iter().zip(self.hands.chunks_mut(players)) {
            for seat in &hand.seats {
                let all_in = seat.chips as f64 - if self.families.is_empty() { 0.0 } else { seat.all_in };
                outcomes[seat.player] += Outcome { raw: seat.chips, all_in, corrected: all_in };
            }
            for (at, family) in self.families.iter().enumerate() {
                let trust = family.trust();
                let mut take_out = |player: usize, luck: f64| {
                    self.luck[player][at] += luck;
                    outcomes[player].corrected -= trust * luck;
                };
                for seat in &hand.seats {
                    take_out(seat.player, family.fit.weights[0] * seat.equity[at]);
                }
                for term in hand.terms.iter().filter(|term| term.family == at) {
                    let luck = family.fit.value(term);
                    take_out(term.players[0], luck);
                    take_out(term.players[1], -luck);
                }
            }
        }
    }

    fn learn(&mut self, deal: &Terms, outcomes: &[Outcome]) {
        self.deals += 1;
        let trust: [f64; FAMILIES] = array::from_fn(|at| self.families[at].trust());
        // With two players, the second's row would only mirror the first's.
        let rows = if outcomes.len() == 2 { 1 } else { outcomes.len() };
        let seats = deal.hands.iter().flat_map(|hand| &hand.seats);
        for player in (0..rows).filter(|&player| seats.clone().any(|seat| seat.player == player)) {
            let (chips, deals) = &mut self.totals[player];
            (*chips, *deals) = (*chips + outcomes[player].corrected, *deals + 1.0);
            let error = outcomes[player].corrected - *chips / *deals;
            for (at, family) in self.families.iter_mut().enumerate() {
                let luck = self.luck[player][at];
                if luck == 0.0 && at > 0 {
                    continue;
                }
                // Large pots are much noisier than small ones, and would otherwise decide the weights alone.
                let pot = deal.hands.iter().map(|hand| hand.pots[at]).fold(1.0, f64::max);
                let (target, importance) = (error + trust[at] * luck, 1.0 / pot);
                family.agreement += importance * luck * target;
                family.size += importance * luck * luck;
                family.rows += 1.0;
                if self.deals < SETTLED || self.deals.is_multiple_of(THINNING) {
                    family.fit.add(&row(deal, at, player), target, error, importance);
                }
            }
        }
        if self.deals == self.next_refit {
            self.next_refit += self.next_refit / 3;
            self.families.iter_mut().for_each(|family| family.fit.refit());
        }
    }
}

/// What each of a family's weights multiplies, for one player over the whole deal.
fn row(deal: &Terms, family: usize, player: usize) -> Weights {
    let mut row = [0.0; WEIGHTS];
    for hand in &deal.hands {
        row[0] += hand
            .seats
            .iter()
            .filter(|seat| seat.player == player)
            .map(|seat| seat.equity[family])
            .sum::<f64>();
        for term in hand.terms.iter().filter(|term| term.family == family && term.players.contains(&player)) {
            let sign = if term.players[0] == player { 1.0 } else { -1.0 };
            for ((scale, features), sums) in term.parts().zip(row[1..].as_chunks_mut::<WIDTH>().0) {
                (0..WIDTH).for_each(|at| sums[at] += f64::from(sign * scale * features[at]));
            }
        }
    }
    row
}
