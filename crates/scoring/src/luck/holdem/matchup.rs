//! What one street did for two players: their features after it, less the mean over the cards that could
//! have come.

use std::{array, sync::LazyLock};

use felt_arena_engine::{Card, HighHand, Suit};
use itertools::Itertools;

use super::strength::{Board, Hole, StartingHand, features_of};
use crate::luck::{
    features::Features,
    sampling::{EquivalentCards, sample},
};

/// There are 17,296 flops, so their mean is sampled. This many add about a thirtieth to what the flop removes.
const FLOPS: usize = 32;

/// The exact mean of the features over all pairs of starting hands.
static STARTING_MEAN: LazyLock<Features> = LazyLock::new(|| {
    let mut kinds = StartingHand::holes().map(|hole| (StartingHand::of(hole), hole)).collect_vec();
    kinds.sort_unstable();
    let kinds = kinds.chunk_by(|one, other| one.0 == other.0).collect_vec();
    // Suits are alike, so one hand stands for all of its kind.
    kinds.iter().fold(Features::default(), |mean, firsts| {
        let (first, taken) = firsts[0];
        let against = kinds.iter().fold(Features::default(), |sum, seconds| {
            let ways =
                seconds.iter().filter(|(_, hole)| !hole.iter().any(|card| taken.contains(card))).count();
            sum.plus(&starting_features([first, seconds[0].0]), ways as f32)
        });
        mean.plus(&against, firsts.len() as f32 / (1326.0 * 1225.0))
    })
});

pub fn starting_features([first, second]: [StartingHand; 2]) -> Features {
    features_of(first.strength(), second.strength(), first.edge(second))
}

/// A `Matchup` is two players' hole cards, with what has been worked out about them.
pub(super) struct Matchup {
    holes: [Hole; 2],
    /// The edge after each turn card, by the card's index. The flop and the turn both need it.
    turns: Option<[f32; 52]>,
    /// The [`change`](Self::change) of each street that has been asked for.
    pub changes: [Option<Features>; 4],
}

impl Matchup {
    pub fn new(holes: [Hole; 2]) -> Self {
        Self { holes, turns: None, changes: [None; 4] }
    }

    /// Returns what a street did to the features. `board` ends with its cards, which were dealt from `stub`.
    pub fn change(&mut self, board: &[Card], stub: &[Card], key: u64) -> Features {
        match board.len() {
            0 => self.standing(board, stub).plus(&STARTING_MEAN, -1.0),
            3 => self.flop(board, stub, key),
            4 => {
                let turns = self.turns(&board[..3], stub);
                self.one_card(board, stub, |card| turns[usize::from(card.index())])
            }
            _ => {
                let hands = self.hands(&board[..4]);
                self.one_card(board, stub, |card| lead(hands, &[card]) as f32)
            }
        }
    }

    /// Returns the features as the cards lie. `after_flop` is the stub once the flop is out.
    pub fn standing(&mut self, board: &[Card], after_flop: &[Card]) -> Features {
        let edge = match board.len() {
            0 => return starting_features(self.holes.map(StartingHand::of)),
            3 => {
                let turns = self.turns(board, after_flop);
                after_flop.iter().map(|card| turns[usize::from(card.index())]).sum::<f32>()
                    / after_flop.len() as f32
            }
            4 => self.turns(&board[..3], after_flop)[usize::from(board[3].index())],
            _ => lead(self.hands(board), &[]) as f32,
        };
        self.features(board, edge)
    }

    fn flop(&mut self, flop: &[Card], stub: &[Card], key: u64) -> Features {
        let rest = stub.iter().copied().filter(|card| !flop.contains(card)).collect_vec();
        let standing = self.standing(flop, &rest);
        // A sampled flop's edge is itself sampled, from every pair of the next few cards.
        let spare = (stub.len() - 3).min(4);
        let mut possible = Vec::with_capacity(FLOPS);
        sample(stub, key, FLOPS, 3 + spare, 3, |cards| {
            let (flop, next) = cards.split_at(3);
            let hands = self.hands(flop);
            let mut leads = 0;
            for (at, &turn) in next.iter().enumerate() {
                leads += next[..at].iter().map(|&river| lead(hands, &[turn, river])).sum::<i32>();
            }
            possible.push((self.features(flop, leads as f32 / (spare * (spare - 1) / 2) as f32), 1.0));
        });
        standing.less_mean(possible)
    }

    /// Returns the change from the last card of `board`. `edge` gives the edge after any card in its place.
    fn one_card(&self, board: &[Card], stub: &[Card], edge: impl Fn(Card) -> f32) -> Features {
        let last = board.len() - 1;
        let mut cards: [Card; 5] = array::from_fn(|at| board[at.min(last)]);
        let mut after = |card| {
            cards[last] = card;
            self.features(&cards[..=last], edge(card))
        };
        // With a third card of a suit on the board, an opponent might hold a flush.
        let matters = Suit::ALL
            .map(|suit| count(&board[..last], suit) >= 2 || last == 3 && self.may_flush(&board[..3], suit));
        let groups = EquivalentCards::among(stub, matters);
        after(board[last]).less_mean(groups.map(|group| (after(group.cards()[0]), group.ways() as f32)))
    }

    /// Returns the exact edge after each turn card, by the card's index.
    fn turns(&mut self, flop: &[Card], stub: &[Card]) -> [f32; 52] {
        if let Some(turns) = self.turns {
            return turns;
        }
        let groups =
            EquivalentCards::among(stub, Suit::ALL.map(|suit| self.may_flush(flop, suit))).collect_vec();
        let hands = self.hands(flop);
        let mut leads = [0; 52];
        for (at, turn) in groups.iter().enumerate() {
            let hands = hands.map(|hand| hand.with(turn.cards()[0]));
            let mut sum = turn.cards().get(1).map_or(0, |&twin| lead(hands, &[twin]) * (turn.ways() - 1));
            for (river, leads) in groups[..at].iter().zip(&mut leads) {
                let lead = lead(hands, &river.cards()[..1]);
                *leads += lead * turn.ways();
                sum += lead * river.ways();
            }
            leads[at] = sum;
        }
        let mut turns = [0.0; 52];
        for (turn, sum) in groups.iter().zip(leads) {
            for card in turn.cards() {
                turns[usize::from(card.index())] = sum as f32 / (stub.len() - 1) as f32;
            }
        }
        *self.turns.insert(turns)
    }

    fn may_flush(&self, flop: &[Card], suit: Suit) -> bool {
        self.holes.iter().any(|hole| count(hole, suit) + count(flop, suit) >= 3)
    }

    fn hands(&self, board: &[Card]) -> [HighHand; 2] {
        let board = HighHand::of(board);
        [board.with_all(&self.holes[0]), board.with_all(&self.holes[1])]
    }

    #[inline]
    fn features(&self, board: &[Card], edge: f32) -> Features {
        let board = Board::new(board);
        features_of(board.strength(self.holes[0]), board.strength(self.holes[1]), edge)
    }
}

fn count(cards: &[Card], suit: Suit) -> usize {
    cards.iter().filter(|card| card.suit() == suit).count()
}

/// Returns 1 if the first hand wins with these cards, -1 if the second does, and 0 for a tie.
#[inline(always)]
fn lead([first, second]: [HighHand; 2], cards: &[Card]) -> i32 {
    first.with_all(cards).strength().cmp(&second.with_all(cards).strength()) as i32
}
