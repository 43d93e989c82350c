//! Ranks badugi hands. Of a hand's four cards, only those that differ in both rank and suit play.

use super::Strength;
use crate::{Card, Cards, Rank};

const PAIRS: [(usize, usize); 6] = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];

/// For each pattern of clashing pairs, a bit for every subset of the four cards that is free of clashes and
/// as large as can be.
const PLAYABLE: [u16; 64] = {
    let mut table = [0; 64];
    let mut clashes = 0;
    while clashes < 64 {
        let mut subset = 1usize;
        let mut largest = 0;
        while subset < 16 {
            if !holds_a_clash(subset, clashes) && subset.count_ones() >= largest {
                if subset.count_ones() > largest {
                    table[clashes] = 0;
                    largest = subset.count_ones();
                }
                table[clashes] |= 1 << subset;
            }
            subset += 1;
        }
        clashes += 1;
    }
    table
};

const fn holds_a_clash(subset: usize, clashes: usize) -> bool {
    let mut pair = 0;
    while pair < PAIRS.len() {
        if clashes >> pair & subset >> PAIRS[pair].0 & subset >> PAIRS[pair].1 & 1 == 1 {
            return true;
        }
        pair += 1;
    }
    false
}

/// Returns the best strength in `table`, and the ranks that play for it, as thirteen bits.
pub(super) fn best(table: &[u16; 1 << 13], cards: &[Card]) -> (Strength, u16) {
    let cards: &[Card; 4] = cards.try_into().expect("a badugi hand has four cards");
    let clash =
        |&(a, b): &(usize, usize)| cards[a].rank() == cards[b].rank() || cards[a].suit() == cards[b].suit();
    let mut subsets =
        PLAYABLE[PAIRS.iter().rev().fold(0, |clashes, pair| clashes << 1 | usize::from(clash(pair)))];
    let mut best = (Strength(0), 0);
    while subsets != 0 {
        let subset = subsets.trailing_zeros();
        let ranks = (0..4).fold(0, |ranks, at| ranks | (subset as u16 >> at & 1) << cards[at].rank() as u16);
        best = best.max((Strength(table[usize::from(ranks)]), ranks));
        subsets &= subsets - 1;
    }
    best
}

/// Returns what [`best`] does for a low in which the ace is the highest card.
pub(super) fn best_with_aces_high(cards: &[Card]) -> (Strength, u16) {
    // One rank lower, the deuce is the ace of an ordinary badugi, and the ace is its king.
    let lowered = |card: &Card| Card::new(Rank::ALL[(card.rank() as usize + 12) % 13], card.suit());
    let (strength, ranks) = best(&super::tables::BADUGI_LOW, &cards.iter().map(lowered).collect::<Cards>());
    (strength, (ranks << 1 | ranks >> 12) & 0x1fff)
}

/// Returns whether the cards are A-2-3-4 or J-Q-K-A in four suits.
pub(crate) fn is_golf(cards: &Cards) -> bool {
    matches!(best(&super::tables::BADUGI_LOW, cards).1, 0b1_0000_0000_0111 | 0b1_1110_0000_0000)
}
