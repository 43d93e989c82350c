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
const UNUSUAL: u64 = FLUSHES | 0xff << COUNT_AT;

/// What each card adds to the two fields. Apart, the second is read only where a flush needs it; and an entry for
/// every byte spares a bounds check.
static SINGLES: ([u64; 256], [CardSet; 256]) = {
    let (mut sums, mut sets, mut index) = ([0; 256], [CardSet::EMPTY; 256], 0);
    while index < 52 {
        sums[index] = tables::RANK_KEYS[index / 4] | 1 << COUNT_AT | 1 << (SUITS_AT + index % 4 * 4);
        sets[index] = CardSet::of(Card::ALL[index]);
        index += 1;
    }
    (sums, sets)
};

impl HighHand {
    /// No cards yet.
    pub const EMPTY: Self = Self { sums: NO_SUITS | NO_COUNT, cards: CardSet::EMPTY };

    #[inline]
    pub fn of(cards: &[Card]) -> Self {
        Self::EMPTY.with_all(cards)
    }

    /// These cards and one more, which must be new to them.
    #[inline]
    #[must_use]
    pub fn with(self, card: Card) -> Self {
        let index = usize::from(card.index());
        Self { sums: self.sums.wrapping_add(SINGLES.0[index]), cards: self.cards | SINGLES.1[index] }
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
        if self.sums & UNUSUAL == 0 {
            return self.look_up(&tables::SHIFTS_7, &tables::HIGH_7);
        }
        std::hint::cold_path();
        match self.flush() {
            Some(ranks) => Strength(tables::HIGH_FLUSH[ranks]),
            None => self.fewer_than_seven(),
        }
    }

    #[inline(never)]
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
