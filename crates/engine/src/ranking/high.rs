//! Ranks five to seven cards, by a perfect hash of their ranks, or for a flush by the ranks of its suit.

use super::{Strength, tables};
use crate::{Card, CardSet, Suit};

/// A `Category` is a kind of high hand. The worst comes first.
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
    /// Returns the category of a strength from the high ranking.
    pub fn of(high: Strength) -> Self {
        Self::of_score(tables::HIGH_SCORES[usize::from(high.0) - 1])
    }

    pub(super) fn of_score(score: u32) -> Self {
        use Category::*;
        [HighCard, Pair, TwoPair, ThreeOfAKind, Straight, Flush, FullHouse, FourOfAKind, StraightFlush]
            [score as usize >> 20]
    }
}

/// A `HighHand` collects cards to be ranked. Adding one takes two instructions, so a loop over many hands can add
/// the cards that they share just once.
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
    /// From the low end: the ranks' hash for the slot, four bits to count each suit, eight to count the cards, and
    /// the ranks' hash for the bucket. Gaps between them take the carries.
    sums: u64,
    cards: CardSet,
}

const SUITS_AT: usize = 20;
const COUNT_AT: usize = 36;
/// Each suit's count starts at three, so that its top bit says "five or more".
const NO_SUITS: u64 = 0x3333 << SUITS_AT;
const FLUSHES: u64 = 0x8888 << SUITS_AT;
/// The count starts at minus seven, so that one test finds the usual hand: seven cards, and no flush.
const NO_COUNT: u64 = (256 - 7) << COUNT_AT;
const FLUSH_OR_SHORT: u64 = FLUSHES | 0xff << COUNT_AT;

/// What each card adds to the two fields of a `HighHand`. They are separate arrays so that the second is read only
/// for a flush, and they have an entry for every byte so that no bounds check is needed.
static CARD_TERMS: ([u64; 256], [CardSet; 256]) = {
    let mut sums = [0; 256];
    let mut sets = [CardSet::EMPTY; 256];
    let mut index = 0;
    while index < 52 {
        sums[index] = tables::RANK_KEYS[index / 4] | 1 << COUNT_AT | 1 << (SUITS_AT + index % 4 * 4);
        sets[index] = CardSet::of(Card::ALL[index]);
        index += 1;
    }
    (sums, sets)
};

impl HighHand {
    /// The hand with no cards.
    pub const EMPTY: Self = Self { sums: NO_SUITS | NO_COUNT, cards: CardSet::EMPTY };

    #[inline]
    pub fn of(cards: &[Card]) -> Self {
        Self::EMPTY.with_all(cards)
    }

    /// Returns this hand with one more card, which must not be in it already.
    #[inline]
    #[must_use]
    pub fn with(self, card: Card) -> Self {
        let index = usize::from(card.index());
        Self { sums: self.sums.wrapping_add(CARD_TERMS.0[index]), cards: self.cards | CARD_TERMS.1[index] }
    }

    #[inline]
    #[must_use]
    pub fn with_all(self, cards: &[Card]) -> Self {
        cards.iter().fold(self, |hand, &card| hand.with(card))
    }

    /// Returns the strength of the best five cards, from 1 to 7,462.
    ///
    /// # Panics
    /// With fewer than five cards or more than seven.
    #[inline]
    pub fn strength(self) -> Strength {
        if self.sums & FLUSH_OR_SHORT == 0 {
            return self.look_up(&tables::SHIFTS_7, &tables::HIGH_7);
        }
        std::hint::cold_path();
        match self.flush() {
            Some(ranks) => Strength(tables::HIGH_FLUSH[ranks]),
            None => self.fewer_than_seven(),
        }
    }

    #[inline]
    fn fewer_than_seven(self) -> Strength {
        match self.count() {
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
    fn count(self) -> u8 {
        (self.sums.wrapping_sub(NO_COUNT) >> COUNT_AT) as u8
    }

    #[inline]
    fn flush(self) -> Option<usize> {
        let flushes = (self.sums & FLUSHES) >> SUITS_AT;
        (flushes != 0).then(|| self.cards.ranks_in(Suit::ALL[flushes.trailing_zeros() as usize / 4 % 4]))
    }

    #[inline(always)]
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
        Strength(table[usize::from(self.sums as u16 ^ shift) % SLOTS])
    }
}
