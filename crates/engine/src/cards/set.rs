//! Sets of cards.

use std::ops::{BitOr, BitOrAssign, Sub};

use super::{Card, Suit};

/// A `CardSet` is a set of cards. It has one bit for each card, and sixteen for each suit, with the deuce lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CardSet(u64);

impl CardSet {
    pub const EMPTY: Self = Self(0);

    /// The whole deck.
    pub const FULL: Self = Self(0x1fff_1fff_1fff_1fff);

    /// Returns the set that holds just this card.
    pub const fn of(card: Card) -> Self {
        Self(1 << (card.index() % 4 * 16 + card.index() / 4))
    }

    /// Returns the cards of these ranks, which are thirteen bits, in one suit.
    pub(crate) const fn of_ranks(ranks: u16, suit: Suit) -> Self {
        Self((ranks as u64) << (suit as u32 * 16))
    }

    pub const fn contains(self, card: Card) -> bool {
        self.0 & Self::of(card).0 != 0
    }

    /// Returns whether the two have a card in common.
    pub(crate) const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) const fn bits(self) -> u64 {
        self.0
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Returns the cards, in the order of a fresh deck.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Card> {
        let mut rest = self;
        (0..self.len()).map(move |_| {
            let rank = Suit::ALL.iter().fold(0, |ranks, &suit| ranks | rest.ranks_in(suit)).trailing_zeros();
            let suit = (rest.0 >> rank & 0x0001_0001_0001_0001).trailing_zeros() / 16;
            let card = Card::ALL[(rank * 4 + suit) as usize];
            rest = rest - Self::of(card);
            card
        })
    }

    /// Returns the ranks held in one suit, as thirteen bits.
    #[inline]
    pub(crate) const fn ranks_in(self, suit: Suit) -> usize {
        (self.0 >> (suit as u32 * 16)) as usize & 0x1fff
    }
}

impl BitOr for CardSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for CardSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Sub for CardSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Card> for CardSet {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        cards.into_iter().fold(Self::EMPTY, |set, card| set | Self::of(card))
    }
}
