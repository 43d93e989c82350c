//! All that is worked out from one deal's cards alone. Every leg and every match on the deal shares it.

use felt_arena_engine::{Card, HighHand, Seat};
use itertools::Itertools;

use super::{
    duel::Duel,
    features::Features,
    strength::Hole,
    stub::{sample, split_mix, stub},
};

/// The size of the board after each street. Street 0 is the hole cards.
pub(super) const BOARD: [usize; 4] = [0, 3, 4, 5];
pub(super) const RIVER: usize = 3;

/// Boards sampled for equity before the flop. An all-in keeps under a thousandth of its variance.
const ALL_IN_BOARDS: usize = 1024;
/// The same while betting goes on, when the pot is small and much else is uncertain.
const OPEN_BOARDS: usize = 96;

/// A bit for each seat.
pub(super) type Seats = u32;

pub(super) fn each_seat(seats: Seats) -> impl Iterator<Item = Seat> + Clone {
    (0..(Seats::BITS - seats.leading_zeros()) as usize).filter(move |seat| seats >> seat & 1 == 1)
}

/// Starts empty, and fills as hands ask. What it gives never depends on what was asked before.
pub struct DealCards {
    key: u64,
    holes: Vec<Hole>,
    board: Vec<Card>,
    duels: Vec<([Seat; 2], Duel, [Option<Features>; 4])>,
    /// By claimants, street and boards sampled.
    shares: Vec<((Seats, usize, usize), Vec<f64>)>,
}

impl DealCards {
    /// `key` seeds the samples, and must be independent of the cards.
    pub(super) fn new(mut key: u64) -> Self {
        let key = split_mix(&mut key);
        Self { key, holes: Vec::new(), board: Vec::new(), duels: Vec::new(), shares: Vec::new() }
    }

    /// Turns to a hand's cards, and forgets what was worked out from any others.
    pub(super) fn look_at(&mut self, holes: &[Hole], board: &[Card]) {
        if self.holes != holes || self.board.iter().zip(board).any(|(known, card)| known != card) {
            (self.holes, self.board) = (holes.to_vec(), Vec::new());
            self.duels.clear();
            self.shares.clear();
        }
        self.board.extend(board.iter().skip(self.board.len()));
    }

    fn stub(&self, street: usize) -> Vec<Card> {
        stub(self.holes.iter().flatten().chain(&self.board[..BOARD[street]]).copied())
    }

    fn duel(&mut self, seats: [Seat; 2]) -> usize {
        self.duels.iter().position(|duel| duel.0 == seats).unwrap_or_else(|| {
            self.duels.push((seats, Duel::new(seats.map(|seat| self.holes[seat])), [None; 4]));
            self.duels.len() - 1
        })
    }

    /// How two seats stand after a street.
    pub(super) fn features(&mut self, seats: [Seat; 2], street: usize) -> Features {
        let (at, after_flop) = (self.duel(seats), if street > 0 { self.stub(1) } else { Vec::new() });
        self.duels[at].1.standing(&self.board[..BOARD[street]], &after_flop)
    }

    /// What a street did for two seats.
    pub(super) fn change(&mut self, seats: [Seat; 2], street: usize) -> Features {
        let at = self.duel(seats);
        self.duels[at].2[street].unwrap_or_else(|| {
            let stub = street.checked_sub(1).map(|before| self.stub(before)).unwrap_or_default();
            let (_, duel, changes) = &mut self.duels[at];
            *changes[street].insert(duel.change(&self.board[..BOARD[street]], &stub, self.key))
        })
    }

    /// Calls `each` with what every claimant's share of a pot gained on a street. Where the betting is over,
    /// that is on this street and all the rest.
    pub(super) fn gains(
        &mut self,
        claimants: Seats,
        street: usize,
        all_in: bool,
        mut each: impl FnMut(Seat, f64),
    ) {
        let (last, boards) = if all_in { (RIVER, ALL_IN_BOARDS) } else { (street, OPEN_BOARDS) };
        let before = self.shares(claimants, street - 1, if street == 1 { boards } else { 0 });
        let after = self.shares(claimants, last, 0);
        for (at, seat) in each_seat(claimants).enumerate() {
            each(seat, self.shares[after].1[at] - self.shares[before].1[at]);
        }
    }

    /// Where in `self.shares` the claimants' expected shares after a street are.
    fn shares(&mut self, claimants: Seats, street: usize, boards: usize) -> usize {
        let wanted = (claimants, street, boards);
        self.shares.iter().position(|(known, _)| *known == wanted).unwrap_or_else(|| {
            let (board, stub) = (HighHand::of(&self.board[..BOARD[street]]), self.stub(street));
            let hands = each_seat(claimants).map(|seat| board.with_all(&self.holes[seat])).collect_vec();
            let (mut shares, mut count) = (vec![0.0; hands.len()], 0.0);
            let mut show_down = |rest: &[Card]| {
                let (mut best, mut winners) = (0, 0);
                for (at, hand) in hands.iter().enumerate() {
                    let strength = hand.with_all(rest).strength().0;
                    winners = if strength > best { 0 } else { winners } | Seats::from(strength >= best) << at;
                    best = best.max(strength);
                }
                match winners.is_power_of_two() {
                    true => shares[winners.trailing_zeros() as usize] += 1.0,
                    false => {
                        each_seat(winners).for_each(|at| shares[at] += 1.0 / f64::from(winners.count_ones()))
                    }
                }
                count += 1.0;
            };
            match street {
                0 => sample(&stub, !self.key, (boards, 5, 2), show_down),
                1 => stub.iter().array_combinations().for_each(|[&turn, &river]| show_down(&[turn, river])),
                2 => stub.iter().for_each(|&river| show_down(&[river])),
                _ => show_down(&[]),
            }
            self.shares.push((wanted, shares.into_iter().map(|share| share / count).collect()));
            self.shares.len() - 1
        })
    }
}
