//! What a hand is worth, worked out the slow way. Ranks run from 0 (the deuce) to 12 (the ace).

/// How many cards of each rank a hand holds.
pub type Counts = [u8; 13];

/// Six digits of four bits: the category, then the five cards' ranks in the order that they count.
/// `src/ranking/names.rs` reads it back.
pub type Score = u32;

pub const WHEEL: u16 = 0b1_0000_0000_1111;

const STRAIGHT: u32 = 4;
const FLUSH: u32 = 5;
const STRAIGHT_FLUSH: u32 = 8;

/// Each category that pairs make, best first, with the sizes of its groups of one rank.
const SHAPES: [(u32, &[u8]); 6] =
    [(7, &[4, 1]), (6, &[3, 2]), (3, &[3, 1, 1]), (2, &[2, 2, 1]), (1, &[2, 1, 1, 1]), (0, &[1, 1, 1, 1, 1])];

fn pack(category: u32, ranks: impl Iterator<Item = u32>) -> Score {
    ranks.chain(std::iter::repeat(0)).take(5).fold(category, |score, rank| score << 4 | rank)
}

fn descending(set: u16) -> impl DoubleEndedIterator<Item = u32> {
    (0..13).rev().filter(move |rank| set >> rank & 1 == 1)
}

fn straight(category: u32, set: u16, straights: &[u16]) -> Option<Score> {
    let &run = straights.iter().find(|&&run| set & run == run)?;
    Some(pack(category, descending(run).skip(usize::from(run == WHEEL))))
}

fn groups(counts: &Counts, sizes: &[u8]) -> Option<Vec<u32>> {
    let mut ranks = Vec::with_capacity(5);
    for &size in sizes {
        let rank = (0..13).rev().find(|&rank| counts[rank as usize] >= size && !ranks.contains(&rank))?;
        ranks.extend(std::iter::repeat_n(rank, size.into()));
    }
    Some(ranks)
}

/// Scores the best five cards, leaving suits aside. `straights` are the runs that count, best first.
pub fn plain(counts: &Counts, straights: &[u16]) -> Score {
    let set = (0..13).filter(|&rank| counts[rank] > 0).map(|rank| 1 << rank).sum();
    let paired =
        SHAPES.iter().find_map(|(category, sizes)| Some(pack(*category, groups(counts, sizes)?.into_iter())));
    paired.max(straight(STRAIGHT, set, straights)).expect("five cards make a hand")
}

/// Scores the best five of the cards in one suit. Seven cards with a flush hold no full house or quads.
pub fn flush(set: u16, straights: &[u16]) -> Score {
    straight(STRAIGHT_FLUSH, set, straights).unwrap_or_else(|| pack(FLUSH, descending(set)))
}

/// Scores a high hand with no straights, and with ranks running from 0 (the ace) to 12 (the king).
pub fn aces_low(counts: &Counts) -> Score {
    let mut counts = *counts;
    counts.rotate_right(1);
    plain(&counts, &[])
}

/// Scores the ranks that play in badugi. More cards win, and then the lower top card, with the ace low.
pub fn badugi_low(set: u16) -> Score {
    let ace_low = (set << 1 | set >> 12) & 0x1fff;
    pack(set.count_ones(), descending(ace_low).map(|rank| 12 - rank))
}

/// Scores the ranks that play in high badugi. More cards win, and then the higher bottom card, with the ace high.
pub fn badugi_high(set: u16) -> Score {
    pack(set.count_ones(), descending(set).rev())
}
