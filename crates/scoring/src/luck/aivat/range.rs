//! A solver's range in hold'em, and how it stands against one opponent.

use felt_arena_engine::{Card, CardSet, Cards, HighHand};
use felt_arena_solver::ALL_HOLES;

use crate::luck::{
    features::Features,
    holdem::{Board, Hole, StartingHand, features_of},
    sampling::{draw_card, split_mix},
};

/// A `Range` has the chance of each pair of hole cards, given all that the opponent has seen. The chances need not sum to 1.
#[derive(Clone)]
pub(super) struct Range {
    weights: Vec<f32>,
    /// The opponent's cards, once it has acted on them.
    pub opponent: Option<Hole>,
    pub board: Cards,
}

/// A `Showdown` is one sampled way to deal out a hand.
struct Showdown {
    holes: [Hole; 2],
    board: [Card; 5],
}

impl Range {
    pub fn full() -> Self {
        Self { weights: vec![1.0; ALL_HOLES.len()], opponent: None, board: Cards::NONE }
    }

    pub fn total(&self) -> f64 {
        let (chunks, rest) = self.weights.as_chunks::<8>();
        let lanes = chunks
            .iter()
            .fold([0.0; 8], |sums, chunk| std::array::from_fn(|at| sums[at] + f64::from(chunk[at])));
        lanes.into_iter().chain(rest.iter().copied().map(f64::from)).sum()
    }

    /// Returns the range that plays an action, which has these probabilities with each pair of cards.
    pub fn after_action(&self, probabilities: &[f32]) -> Self {
        Self {
            weights: self.weights.iter().zip(probabilities).map(|(weight, share)| weight * share).collect(),
            ..*self
        }
    }

    /// Leaves out the pairs that hold any of these cards.
    pub fn remove(&mut self, cards: &[Card]) {
        for (&card, other) in itertools::iproduct!(cards, Card::ALL).filter(|&(&card, other)| card != other) {
            self.weights[index_of([card, other])] = 0.0;
        }
    }

    /// Returns the mean features of the range against the opponent, once the board has this many cards.
    pub fn features(&self, board_cards: usize, samples: usize, key: &mut u64) -> Features {
        let known_board =
            (board_cards > 0 && board_cards == self.board.len()).then(|| Board::new(&self.board));
        let mut sum = Features::default();
        self.sample(samples, key, |showdown| {
            let [own, other] = match &known_board {
                _ if board_cards == 0 => showdown.holes.map(|hole| StartingHand::of(hole).strength()),
                Some(board) => showdown.holes.map(|hole| board.strength(hole)),
                None => {
                    let board = Board::new(&showdown.board[..board_cards]);
                    showdown.holes.map(|hole| board.strength(hole))
                }
            };
            sum = sum.plus(&features_of(own, other, showdown.lead() as f32), 1.0);
        });
        Features::default().plus(&sum, 1.0 / samples as f32)
    }

    /// Returns the range's share of the pot at a showdown.
    pub fn share(&self, samples: usize, key: &mut u64) -> f64 {
        if let (Some(opponent), Ok(board)) = (self.opponent, (*self.board).try_into()) {
            let held = self.weights.iter().zip(ALL_HOLES.iter()).filter(|(weight, _)| **weight > 0.0);
            let leads =
                held.map(|(&weight, &hole)| f64::from(weight) * f64::from(lead([hole, opponent], &board)));
            return 0.5 + leads.sum::<f64>() / self.total() / 2.0;
        }
        let mut leads = 0;
        self.sample(samples, key, |showdown| leads += showdown.lead());
        0.5 + f64::from(leads) / samples as f64 / 2.0
    }

    /// Deals out the hand this many times. The range's cards are taken at equal steps from a random start, so that they
    /// cover it evenly.
    fn sample(&self, samples: usize, key: &mut u64, mut each: impl FnMut(&Showdown)) {
        let seen: CardSet = self.opponent.iter().flatten().chain(self.board.iter()).copied().collect();
        let step = self.total() / samples as f64;
        let mut ahead = step * (split_mix(key) >> 11) as f64 / (1u64 << 53) as f64;
        let mut board = [Card::ALL[0]; 5];
        board[..self.board.len()].copy_from_slice(&self.board);
        for (&weight, &hole) in self.weights.iter().zip(ALL_HOLES.iter()) {
            ahead -= f64::from(weight);
            while ahead < 0.0 {
                ahead += step;
                let mut taken = seen | CardSet::of(hole[0]) | CardSet::of(hole[1]);
                let mut draw = || draw_card(&mut taken, key);
                let opponent = self.opponent.unwrap_or_else(|| [draw(), draw()]);
                board[self.board.len()..].fill_with(draw);
                each(&Showdown { holes: [hole, opponent], board });
            }
        }
    }
}

impl Showdown {
    fn lead(&self) -> i32 {
        lead(self.holes, &self.board)
    }
}

/// Returns 1 if the first hand wins, -1 if the second does, and 0 for a tie.
#[inline]
pub(super) fn lead(holes: [Hole; 2], board: &[Card; 5]) -> i32 {
    let board = HighHand::of(board);
    let [first, second] = holes.map(|hole| board.with_all(&hole).strength());
    first.cmp(&second) as i32
}

/// Returns the place of two different cards in [`ALL_HOLES`].
pub(super) fn index_of([one, other]: Hole) -> usize {
    let [low, high] = [one.min(other), one.max(other)].map(|card| usize::from(card.index()));
    low * (2 * Card::ALL.len() - low - 1) / 2 + high - low - 1
}
