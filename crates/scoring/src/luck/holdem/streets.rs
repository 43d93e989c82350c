//! All that is worked out from the board of one deal of hold'em. Every leg and every match on the deal shares it.

use felt_arena_engine::{Card, HighHand, Seat, SeatSet};
use itertools::Itertools;

use super::{matchup::Matchup, strength::Hole};
use crate::luck::{
    features::Features,
    sampling::{sample, split_mix, stub},
};

/// The size of the board after each street. Street 0 is the hole cards.
pub const BOARD_SIZES: [usize; 4] = [0, 3, 4, 5];
pub const RIVER: usize = 3;

/// The number of boards sampled for an all-in before the flop, which keeps under a thousandth of its variance.
const ALL_IN_BOARDS: usize = 1024;
/// The number sampled while the betting goes on, when the pot is small and much else is uncertain.
const OPEN_BOARDS: usize = 96;

/// Each claimant's expected share of a pot after a street.
struct PotShares {
    /// The claimants, the street, and the number of boards that were sampled, which is 0 if the shares are exact.
    key: (SeatSet, usize, usize),
    shares: Vec<f64>,
}

/// `Streets` are a cache that fills as hands ask. What they return never depends on what was asked before.
#[derive(Default)]
pub struct Streets {
    key: u64,
    holes: Vec<Hole>,
    board: Vec<Card>,
    matchups: Vec<([Seat; 2], Matchup)>,
    pots: Vec<PotShares>,
}

impl Streets {
    /// The `key` seeds the samples, and must be independent of the cards.
    pub fn new(mut key: u64) -> Self {
        Self { key: split_mix(&mut key), ..Self::default() }
    }

    /// Sets the cards of the hand that asks next, and forgets what was worked out from any others.
    pub fn set_cards(&mut self, holes: &[Hole], board: &[Card]) {
        if self.holes != holes || self.board.iter().zip(board).any(|(known, card)| known != card) {
            *self = Self { key: self.key, holes: holes.to_vec(), ..Self::default() };
        }
        self.board.extend(board.iter().skip(self.board.len()));
    }

    fn stub(&self, street: usize) -> Vec<Card> {
        stub(self.holes.iter().flatten().chain(&self.board[..BOARD_SIZES[street]]).copied())
    }

    fn matchup_index(&mut self, seats: [Seat; 2]) -> usize {
        self.matchups.iter().position(|(known, _)| *known == seats).unwrap_or_else(|| {
            self.matchups.push((seats, Matchup::new(seats.map(|seat| self.holes[seat]))));
            self.matchups.len() - 1
        })
    }

    /// Returns how two seats stand after a street.
    pub fn features(&mut self, seats: [Seat; 2], street: usize) -> Features {
        let at = self.matchup_index(seats);
        let after_flop = if street > 0 { self.stub(1) } else { Vec::new() };
        self.matchups[at].1.standing(&self.board[..BOARD_SIZES[street]], &after_flop)
    }

    /// Returns what a street did for two seats.
    pub fn change(&mut self, seats: [Seat; 2], street: usize) -> Features {
        let at = self.matchup_index(seats);
        self.matchups[at].1.changes[street].unwrap_or_else(|| {
            let stub = street.checked_sub(1).map(|before| self.stub(before)).unwrap_or_default();
            let change = self.matchups[at].1.change(&self.board[..BOARD_SIZES[street]], &stub, self.key);
            *self.matchups[at].1.changes[street].insert(change)
        })
    }

    /// Calls `each` with what every claimant's share of a pot gained on a street. Where the claimants are `all_in`,
    /// that is on this street and all the rest.
    pub fn gains(
        &mut self,
        claimants: SeatSet,
        street: usize,
        all_in: bool,
        mut each: impl FnMut(Seat, f64),
    ) {
        let boards = if all_in { ALL_IN_BOARDS } else { OPEN_BOARDS };
        let before = self.pot_index(claimants, street - 1, if street == 1 { boards } else { 0 });
        let after = self.pot_index(claimants, if all_in { RIVER } else { street }, 0);
        for (at, seat) in claimants.iter().enumerate() {
            each(seat, self.pots[after].shares[at] - self.pots[before].shares[at]);
        }
    }

    fn pot_index(&mut self, claimants: SeatSet, street: usize, boards: usize) -> usize {
        let key = (claimants, street, boards);
        self.pots.iter().position(|pot| pot.key == key).unwrap_or_else(|| {
            self.pots.push(PotShares { key, shares: self.shares(claimants, street, boards) });
            self.pots.len() - 1
        })
    }

    /// Returns each claimant's mean share of a pot, over the boards that could come after a street.
    fn shares(&self, claimants: SeatSet, street: usize, boards: usize) -> Vec<f64> {
        let board = HighHand::of(&self.board[..BOARD_SIZES[street]]);
        let hands = claimants.iter().map(|seat| board.with_all(&self.holes[seat])).collect_vec();
        let mut shares = vec![0.0; hands.len()];
        let mut count = 0.0;
        let mut show_down = |rest: &[Card]| {
            let mut best = 0;
            let mut winners = 0;
            for (at, hand) in hands.iter().enumerate() {
                let strength = hand.with_all(rest).strength().0;
                winners = if strength > best { 0 } else { winners } | u32::from(strength >= best) << at;
                best = best.max(strength);
            }
            let share = if winners.is_power_of_two() { 1.0 } else { 1.0 / f64::from(winners.count_ones()) };
            while winners != 0 {
                shares[winners.trailing_zeros() as usize] += share;
                winners &= winners - 1;
            }
            count += 1.0;
        };
        let stub = self.stub(street);
        match street {
            0 => sample(&stub, !self.key, boards, 5, 2, show_down),
            1 => stub.iter().array_combinations().for_each(|[&turn, &river]| show_down(&[turn, river])),
            2 => stub.iter().for_each(|&river| show_down(&[river])),
            _ => show_down(&[]),
        }
        shares.into_iter().map(|share| share / count).collect()
    }
}
