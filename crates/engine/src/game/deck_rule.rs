//! The cards with which a game is played.

use crate::{CardSet, Rank, Suit};

/// A `DeckRule` says which cards a game's deck has: one of each of its ranks in each of its suits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeckRule {
    /// This has a bit for each rank, with the deuce lowest.
    pub(crate) ranks: u16,
    /// This has a bit for each suit, with clubs lowest.
    pub(crate) suits: u8,
    pub(crate) spare_ranks: Option<u8>,
}

impl DeckRule {
    /// The deck of 52 cards.
    pub const FULL: Self = Self { ranks: 0x1fff, suits: 0xf, spare_ranks: None };

    /// Returns the deck's ranks, from the lowest up.
    pub fn ranks(self) -> impl Iterator<Item = Rank> {
        Rank::ALL.into_iter().filter(move |&rank| self.ranks >> rank as u8 & 1 == 1)
    }

    pub fn suits(self) -> impl Iterator<Item = Suit> {
        Suit::ALL.into_iter().filter(move |&suit| self.suits >> suit as u8 & 1 == 1)
    }

    /// Returns how many more ranks than players a hand is dealt from, if the deck grows with the table. It then has
    /// only the highest of its [`ranks`](Self::ranks).
    pub fn spare_ranks(self) -> Option<u8> {
        self.spare_ranks
    }

    /// Returns the cards of a hand with this many players.
    #[inline]
    pub fn cards(self, seats: usize) -> CardSet {
        if self == Self::FULL {
            return CardSet::FULL;
        }
        let mut ranks = self.ranks;
        while self.spare_ranks.is_some_and(|spare| ranks.count_ones() as usize > seats + usize::from(spare)) {
            ranks &= ranks - 1;
        }
        self.suits().fold(CardSet::EMPTY, |cards, suit| cards | CardSet::of_ranks(ranks, suit))
    }
}
