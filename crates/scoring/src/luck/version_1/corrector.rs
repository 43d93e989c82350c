//! Turns terms into chips, with weights learned from the match's earlier deals.

use std::array;

use super::{
    fit::{RidgeFit, Weights},
    prior::prior,
    terms::{FAMILIES, LuckTerms, WEIGHTS},
};
use crate::{Winnings, luck::features::WIDTH};

/// Trust starts as if this many deals had borne the weights out.
const PRIOR_TRUSTED_DEALS: f64 = 8.0;
/// The weights are first fitted after this many deals, and again whenever the match has grown by a third.
const FIRST_REFIT: u64 = 32;
/// Past this many deals the weights are nearly settled, and learn from one deal in [`THINNING`].
const SETTLED: u64 = 40_000;
const THINNING: u64 = 5;

/// A family's weights, and how far they have earned trust on deals that they had not seen.
struct FamilyWeights {
    fit: RidgeFit,
    /// The sum of the family's corrections times what they were to explain.
    agreement: f64,
    /// The sum of the squares of its corrections.
    squares: f64,
    rows: f64,
}

impl FamilyWeights {
    /// Returns the trust, from 0 to 1. It starts full, and a few deals against it are enough to take it away.
    fn trust(&self) -> f64 {
        if self.squares <= 0.0 {
            return 1.0;
        }
        let borne_out = self.agreement / self.squares * self.rows;
        ((borne_out + PRIOR_TRUSTED_DEALS) / (self.rows + PRIOR_TRUSTED_DEALS)).clamp(0.0, 1.0)
    }
}

/// A `Corrector` corrects one match, a deal at a time and in order.
pub struct Corrector {
    families: Vec<FamilyWeights>,
    deals: u64,
    next_refit: u64,
    players: Vec<PlayerLuck>,
    /// Each player's winnings in the first hand of the last deal, then in the second, and so on.
    hands: Vec<Winnings>,
}

#[derive(Clone, Default)]
struct PlayerLuck {
    /// The player's corrected chips over all its `deals`.
    corrected: f64,
    deals: f64,
    /// The luck that each family found in the last deal.
    last_deal: [f64; FAMILIES],
}

impl Corrector {
    /// Begins a match whose hands name players from 0 up to `players`. Not all need be in every hand.
    pub fn new(is_fixed_limit: bool, players: usize) -> Self {
        let fits = (0..FAMILIES).map(|family| prior(family, is_fixed_limit));
        Self {
            families: fits
                .map(|fit| FamilyWeights { fit, agreement: 0.0, squares: 0.0, rows: 0.0 })
                .collect(),
            deals: 0,
            next_refit: FIRST_REFIT,
            players: vec![PlayerLuck::default(); players],
            hands: Vec::new(),
        }
    }

    /// Returns the winnings of each seat of each hand of the next deal.
    pub fn correct(&mut self, deal: &LuckTerms) -> Vec<Winnings> {
        self.weigh(deal);
        let mut winnings = vec![Winnings::default(); self.players.len()];
        for hand in self.hands.chunks(winnings.len()) {
            winnings.iter_mut().zip(hand).for_each(|(sum, &won)| *sum += won);
        }
        self.learn(deal, &winnings);
        let hands = deal.hands.iter().zip(self.hands.chunks(winnings.len()));
        hands.flat_map(|(hand, by_player)| hand.seats.iter().map(|seat| by_player[seat.player])).collect()
    }

    /// Values a deal's terms with the present weights, and subtracts them from its hands.
    fn weigh(&mut self, deal: &LuckTerms) {
        let players = self.players.len();
        self.hands.clear();
        self.hands.resize(deal.hands.len() * players, Winnings::default());
        self.players.iter_mut().for_each(|player| player.last_deal = [0.0; _]);
        for (hand, winnings) in deal.hands.iter().zip(self.hands.chunks_mut(players)) {
            for seat in &hand.seats {
                let all_in = seat.chips as f64 - seat.all_in;
                winnings[seat.player] +=
                    Winnings { raw: seat.chips, all_in, corrected: all_in, squares: 0.0 };
            }
            for (at, family) in self.families.iter().enumerate() {
                let trust = family.trust();
                let mut take_out = |player: usize, luck: f64| {
                    self.players[player].last_deal[at] += luck;
                    winnings[player].corrected -= trust * luck;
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

    /// Adds a corrected deal to what the weights and their trust are fitted to.
    fn learn(&mut self, deal: &LuckTerms, winnings: &[Winnings]) {
        self.deals += 1;
        let trust: [f64; FAMILIES] = array::from_fn(|at| self.families[at].trust());
        // With two players, the second's row would only mirror the first's.
        let rows = if winnings.len() == 2 { 1 } else { winnings.len() };
        let seats = deal.hands.iter().flat_map(|hand| &hand.seats);
        for player in (0..rows).filter(|&player| seats.clone().any(|seat| seat.player == player)) {
            let own = &mut self.players[player];
            own.corrected += winnings[player].corrected;
            own.deals += 1.0;
            let error = winnings[player].corrected - own.corrected / own.deals;
            for (at, family) in self.families.iter_mut().enumerate() {
                let luck = own.last_deal[at];
                if luck == 0.0 && at > 0 {
                    continue;
                }
                // Large pots are much noisier than small ones, and would otherwise decide the weights alone.
                let importance = 1.0 / deal.hands.iter().map(|hand| hand.pots[at]).fold(1.0, f64::max);
                let target = error + trust[at] * luck;
                family.agreement += importance * luck * target;
                family.squares += importance * luck * luck;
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

/// Returns what each of a family's weights multiplies, for one player over the whole deal.
fn row(deal: &LuckTerms, family: usize, player: usize) -> Weights {
    let mut row = [0.0; WEIGHTS];
    for hand in &deal.hands {
        let seats = hand.seats.iter().filter(|seat| seat.player == player);
        row[0] += seats.map(|seat| seat.equity[family]).sum::<f64>();
        for term in hand.terms.iter().filter(|term| term.family == family && term.players.contains(&player)) {
            let sign = if term.players[0] == player { 1.0 } else { -1.0 };
            for ((scale, features), sums) in term.parts().zip(row[1..].as_chunks_mut::<WIDTH>().0) {
                (0..WIDTH).for_each(|at| sums[at] += f64::from(sign * scale * features[at]));
            }
        }
    }
    row
}
