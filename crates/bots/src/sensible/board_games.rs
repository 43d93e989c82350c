//! Estimates what a hand is worth in a game with a board.

use felt_arena_sdk::{Card, Category, HighHand, Rank, Ranking, Strength, Suit, Turn};
use itertools::Itertools;
use rand::Rng as _;

use super::{Opponents, deck::UnseenCards, percentiles::Percentiles};

/// A made hand is compared with this many random hands.
const SAMPLES: u32 = 96;
/// In each round, the cards to come decide this much of the outcome.
const LUCK: [f64; 4] = [0.4, 0.2, 0.1, 0.0];
/// A draw that has come in is taken to have this percentile.
const MADE_DRAW: f64 = 0.97;

/// A `BoardEvaluator` judges hands in one game with a board.
pub struct BoardEvaluator {
    ranking: Ranking,
    /// The percentiles of starting hands of two cards.
    starting_hands: Percentiles,
}

impl BoardEvaluator {
    pub fn new(ranking: Ranking) -> Self {
        let scores =
            Card::ALL.into_iter().array_combinations().map(|[one, other]| starting_score(one, other));
        Self { ranking, starting_hands: Percentiles::among(scores) }
    }

    /// Returns the percentile of a starting hand, by its best two cards. The opponents have as many to pick from.
    fn starting_percentile(&self, hole: &[Card]) -> f64 {
        let scores = hole.iter().array_combinations().map(|[&one, &other]| starting_score(one, other));
        self.starting_hands.of(scores.max().unwrap_or(0)).powi(hole.len() as i32 - 1)
    }

    /// Returns the number of cards that would give the hand a straight or better.
    fn outs(&self, hole: &[Card], board: &[Card]) -> u32 {
        if self.ranking == Ranking::High {
            return outs(hole, board);
        }
        let is_made = |board: &[Card]| Category::of(self.ranking.strength(hole, board)) >= Category::Straight;
        let unseen = Card::ALL.into_iter().filter(|card| !hole.contains(card) && !board.contains(card));
        if is_made(board) {
            0
        } else {
            unseen.filter(|&card| is_made(&[board, &[card]].concat())).count() as u32
        }
    }

    /// Returns the share of the pot that the bot can expect.
    pub fn share(&self, turn: &Turn, opponents: &Opponents) -> f64 {
        let hole = turn.hole();
        let board = turn.board();
        let percentile = if board.is_empty() {
            self.starting_percentile(hole)
        } else {
            made_percentile(self.ranking, turn)
        };
        // This is the rule of two and four, lowered a little on the flop, where the turn may cost another bet.
        let comes_in = match board.len() {
            3 => 0.035 * f64::from(self.outs(hole, board)),
            4 => 0.02 * f64::from(self.outs(hole, board)),
            _ => 0.0,
        };
        let share = opponents.share(percentile);
        let share = share + comes_in * (opponents.share(MADE_DRAW) - share).max(0.0);
        share + LUCK[turn.round()] * (opponents.share_by_luck() - share)
    }
}

/// Orders starting hands much as their equity does: by pairs, high cards, suits and gaps.
fn starting_score(one: Card, other: Card) -> u16 {
    let high = one.max(other).rank() as u16;
    let low = one.min(other).rank() as u16;
    let suited = u16::from(one.suit() == other.suit());
    match high - low {
        0 => 25 + 5 * high / 2,
        gap => 2 * high + low + 4 * suited + 3u16.saturating_sub(gap),
    }
}

/// Returns the share of a sample of random hands that the bot beats on the board as it is.
fn made_percentile(ranking: Ranking, turn: &Turn) -> f64 {
    let board = turn.board();
    // Most of a match's time is spent here, so hold'em gets a loop of its own.
    if ranking == Ranking::High && turn.hole().len() == 2 {
        let board = HighHand::of(board);
        return percentile_in_sample(turn, 2, |hole| board.with(hole[0]).with(hole[1]).strength());
    }
    percentile_in_sample(turn, turn.hole().len(), |hole| ranking.strength(hole, board))
}

#[inline(always)]
fn percentile_in_sample(turn: &Turn, hole_cards: usize, strength: impl Fn(&[Card]) -> Strength) -> f64 {
    let mine = strength(turn.hole());
    let mut unseen = UnseenCards::without(turn.hole().set() | turn.board().set());
    let mut rng = turn.rng();
    let mut half_points = 0;
    for _ in 0..SAMPLES {
        let theirs = strength(unseen.deal(hole_cards, rng.next_u64()));
        half_points += u32::from(mine > theirs) + u32::from(mine >= theirs);
    }
    // Beating a sample does not make the nuts, so one more hand counts as a tie.
    f64::from(half_points + 1) / f64::from(2 * SAMPLES + 2)
}

/// Returns the number of cards that would make a straight or a flush in hold'em with the help of a hole card.
fn outs(hole: &[Card], board: &[Card]) -> u32 {
    let count = |cards: &[Card], suit| cards.iter().filter(|card| card.suit() == suit).count();
    let four_flush =
        Suit::ALL.into_iter().any(|suit| matches!((count(hole, suit), count(board, suit)), (1, 3) | (2, 2)));

    let ranks = |cards: &[Card]| cards.iter().fold(0, |ranks, card| ranks | 1 << card.rank() as u32);
    let shared = ranks(board);
    let mine = shared | ranks(hole);
    let fills = |rank: &u32| has_straight(mine | 1 << rank) && !has_straight(shared | 1 << rank);
    let straight_ranks = if has_straight(mine) { 0 } else { (0..13).filter(fills).count() as u32 };
    if four_flush { 9 + 3 * straight_ranks } else { 4 * straight_ranks }
}

/// Returns whether a set of ranks, with one bit for each, has five in a row. The ace also counts as low.
fn has_straight(ranks: u32) -> bool {
    let ranks = ranks << 1 | ranks >> Rank::Ace as u32;
    ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4 != 0
}

#[cfg(test)]
mod tests {
    use felt_arena_sdk::Cards;

    use super::*;

    #[test]
    fn outs_are_counted_as_players_count_them() {
        for (hole, board, expected) in [
            ("AsKs", "7s2s9d", 9),
            ("8c9d", "TsJh2c", 8),
            ("Ac2d", "3s4hKc", 4),
            ("8s9s", "TsJs2c", 15),
            ("2c2d", "8s9sTsJs", 0),
        ] {
            let [hole, board] = [hole, board].map(|cards| cards.parse::<Cards>().unwrap());
            assert_eq!(outs(&hole, &board), expected, "{hole} on {board}");
        }
    }
}
