//! Five to seven cards: a perfect hash of the ranks, or the ranks of the one suit that makes a flush.

use super::{Strength, tables};
use crate::{Card, CardSet, Suit};

/// The kinds of high hand, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Category {
    HighCard,
    Pair,
    TwoPair,
    ThreeOfAKind,
    Straight,
    Flush,
    FullHouse,
    FourOfAKind,
    StraightFlush,
}

impl Category {
    /// The category of a strength from the high ranking.
    pub fn of(high: Strength) -> Self {
        Self::of_score(tables::HIGH_SCORES[usize::from(high.0) - 1])
    }

    pub(super) fn of_score(score: u32) -> Self {
        use Category::*;
        [HighCard, Pair, TwoPair, ThreeOfAKind, Straight, Flush, FullHouse, FourOfAKind, StraightFlush]
            [score as usize >> 20]
    }
}

/// Cards on their way to being ranked. Adding one takes two instructions, so a loop over many hands can
/// add the cards that they share just once.
///
/// ```
/// use felt_arena_engine::{Cards, Category, HighHand};
///
/// let board = HighHand::of(&"Ks7h2cKd9s".parse::<Cards>()?);
/// let strength = board.with("9c".parse()?).with("9d".parse()?).strength();
/// assert_eq!(Category::of(strength), Category::FullHouse);
/// # Ok::<(), felt_arena_engine::ParseCardsError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct HighHand {
    /// From the low end: four bits to count each suit, sixteen to count the cards, and the ranks' hash.
    sums: u64,
    cards: CardSet,
}

/// Each suit's count starts at three, so that its top bit says "five or more".
const NO_SUITS: u64 = 0x3333;
const FLUSHES: u64 = 0x8888;

/// Padded to a power of two, which spares a bounds check.
static SINGLES: [HighHand; 64] = {
    let mut singles = [HighHand::EMPTY; 64];
    let mut index = 0;
    while index < 52 {
        let sums = (tables::RANK_KEYS[index / 4] as u64) << 32 | 1 << 16 | 1 << (index % 4 * 4);
        singles[index] = HighHand { sums, cards: CardSet::of(Card::ALL[index]) };
        index += 1;
    }
    singles
};

impl HighHand {
    /// No cards yet.
    pub const EMPTY: Self = Self { sums: NO_SUITS, cards: CardSet::EMPTY };

    #[inline]
    pub fn of(cards: &[Card]) -> Self {
        Self::EMPTY.with_all(cards)
    }

    /// These cards and one more, which must be new to them.
    #[inline]
    #[must_use]
    pub fn with(self, card: Card) -> Self {
        let single = &SINGLES[usize::from(card.index()) % SINGLES.len()];
        Self { sums: self.sums.wrapping_add(single.sums), cards: self.cards | single.cards }
    }

    #[inline]
    #[must_use]
    pub fn with_all(self, cards: &[Card]) -> Self {
        cards.iter().fold(self, |hand, &card| hand.with(card))
    }

    /// The strength of the best five cards, from 1 to 7,462.
    ///
    /// # Panics
    /// With fewer than five cards or more than seven.
    #[inline]
    pub fn strength(self) -> Strength {
        if let Some(ranks) = self.flush() {
            return Strength(tables::HIGH_FLUSH[ranks]);
        }
        match self.count() {
            7 => self.look_up(&tables::SHIFTS_7, &tables::HIGH_7),
            6 => self.look_up(&tables::SHIFTS_6, &tables::HIGH_6),
            _ => self.look_up_five(&tables::HIGH_5),
        }
    }

    pub(super) fn ace_to_five(self) -> Strength {
        self.look_up_five(&tables::LOWBALL)
    }

    pub(super) fn deuce_to_seven(self) -> Strength {
        let unsuited = self.look_up_five(&tables::DEUCE);
        self.flush().map_or(unsuited, |ranks| Strength(tables::DEUCE_FLUSH[ranks]))
    }

    #[inline]
    fn count(self) -> u16 {
        (self.sums >> 16) as u16
    }

    #[inline]
    fn flush(self) -> Option<usize> {
        let flushes = self.sums & FLUSHES;
        (flushes != 0).then(|| self.cards.ranks_in(Suit::ALL[flushes.trailing_zeros() as usize / 4 % 4]))
    }

    fn look_up_five<const SLOTS: usize>(self, table: &[u16; SLOTS]) -> Strength {
        assert!(self.count() == 5, "no hand of {} cards can be ranked this way", self.count());
        self.look_up(&tables::SHIFTS_5, table)
    }

    #[inline]
    fn look_up<const BUCKETS: usize, const SLOTS: usize>(
        self,
        shifts: &[u16; BUCKETS],
        table: &[u16; SLOTS],
    ) -> Strength {
        let shift = shifts[(self.sums >> (64 - BUCKETS.ilog2())) as usize];
        Strength(table[usize::from((self.sums >> 32) as u16 ^ shift) % SLOTS])
    }
}
