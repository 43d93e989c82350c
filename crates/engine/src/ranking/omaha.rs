//! Ranks Omaha hands, which use exactly two hole cards and three of the board.

use super::{HighHand, Strength};
use crate::Card;

/// Returns each pair of the cards, with the index of its second card.
fn pairs(cards: &[Card]) -> impl Iterator<Item = (usize, [Card; 2])> {
    (1..cards.len())
        .flat_map(move |last| cards[..last].iter().map(move |&first| (last, [first, cards[last]])))
}

pub(super) fn best(hole: &[Card], board: &[Card]) -> Strength {
    let threes = pairs(board)
        .flat_map(|(last, two)| board[last + 1..].iter().map(move |&third| HighHand::of(&two).with(third)));
    let fives = threes.flat_map(|three| pairs(hole).map(move |(_, two)| three.with_all(&two).strength()));
    fives.max().expect("an Omaha hand has two hole cards and three of the board")
}
