//! Short lists of cards.

use std::{fmt, ops::Deref, str::FromStr};

use super::{Card, CardSet, ParseCardsError};

/// `Cards` is a short list of cards, such as a hand, a board or a discard. It reads and prints as `AsKd`.
///
/// It derefs to a slice of the known cards. A hand history may also hold unknown ones, written `??`.
#[derive(Clone, Copy)]
pub struct Cards {
    known: [Card; Self::CAPACITY],
    len: u8,
    unknown: u8,
}

impl Cards {
    /// The most cards in one list.
    pub const CAPACITY: usize = 7;

    /// The empty list.
    pub const NONE: Self = Self { known: [Card::ALL[0]; Self::CAPACITY], len: 0, unknown: 0 };

    /// Returns how many cards there are, known or not.
    pub fn count(&self) -> usize {
        usize::from(self.len + self.unknown)
    }

    /// Returns how many of the cards are unknown.
    pub fn unknown(&self) -> usize {
        self.unknown.into()
    }

    /// Returns the known cards, as a set.
    pub fn set(&self) -> CardSet {
        self.iter().copied().collect()
    }

    /// Returns a list of the same number of cards, all of them unknown.
    #[must_use]
    pub fn face_down(&self) -> Self {
        Self { unknown: self.len + self.unknown, ..Self::NONE }
    }

    /// Adds a card at the end.
    ///
    /// # Panics
    /// If there are already [`Cards::CAPACITY`].
    pub fn push(&mut self, card: Card) {
        assert!(self.count() < Self::CAPACITY, "too many cards for one list");
        self.known[usize::from(self.len)] = card;
        self.len += 1;
    }

    /// Adds a card that is unknown. It panics as [`push`](Self::push) does.
    pub fn push_unknown(&mut self) {
        assert!(self.count() < Self::CAPACITY, "too many cards for one list");
        self.unknown += 1;
    }

    /// Adds `more` at the end, unless the list has no room for all of them.
    pub(crate) fn append(&mut self, more: Self) {
        if self.count() + more.count() <= Self::CAPACITY {
            more.iter().for_each(|&card| self.push(card));
            self.unknown += more.unknown;
        }
    }

    /// Removes the `thrown` cards. If some of those are unknown, they may be any of the list, so all that stay become
    /// unknown too.
    pub(crate) fn discard(&mut self, thrown: Self) {
        let kept = if thrown.unknown > 0 { Self::NONE } else { self.without(thrown.set(), 0) };
        let unknown = self.count().saturating_sub(thrown.count() + kept.len());
        *self = Self { unknown: unknown as u8, ..kept };
    }

    /// Returns the known cards that are not in `gone`, followed by `unknown` unknown cards.
    pub(crate) fn without(&self, gone: CardSet, unknown: usize) -> Self {
        let kept: Self = self.iter().copied().filter(|&card| !gone.contains(card)).collect();
        Self { unknown: unknown as u8, ..kept }
    }

    /// Returns a card that is in the list twice.
    pub(crate) fn repeated(&self) -> Option<Card> {
        self.iter().enumerate().find(|(at, card)| self[..*at].contains(card)).map(|(_, &card)| card)
    }
}

impl Default for Cards {
    fn default() -> Self {
        Self::NONE
    }
}

impl Deref for Cards {
    type Target = [Card];

    fn deref(&self) -> &[Card] {
        &self.known[..usize::from(self.len)]
    }
}

impl PartialEq for Cards {
    fn eq(&self, other: &Self) -> bool {
        **self == **other && self.unknown == other.unknown
    }
}

impl Eq for Cards {}

/// Panics past [`Cards::CAPACITY`].
impl FromIterator<Card> for Cards {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        let mut list = Self::NONE;
        cards.into_iter().for_each(|card| list.push(card));
        list
    }
}

impl FromStr for Cards {
    type Err = ParseCardsError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut list = Self::NONE;
        for symbols in text.as_bytes().chunks(2) {
            let card = match *symbols {
                [b'?', b'?'] => None,
                [rank, suit] => Some(Card::from_symbols(rank, suit).ok_or(ParseCardsError::NotACard)?),
                _ => return Err(ParseCardsError::NotACard),
            };
            match card {
                _ if list.count() == Self::CAPACITY => return Err(ParseCardsError::TooMany),
                Some(card) => list.push(card),
                None => list.unknown += 1,
            }
        }
        Ok(list)
    }
}

impl fmt::Display for Cards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|card| write!(f, "{card}"))?;
        (0..self.unknown).try_for_each(|_| f.write_str("??"))
    }
}

impl fmt::Debug for Cards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{self}]")
    }
}
