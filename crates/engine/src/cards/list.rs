//! Short lists of cards.

use std::{fmt, ops::Deref, str::FromStr};

use super::{Card, CardSet, ParseCardsError};

/// `Cards` is a short list of cards, such as a hand, a board or a discard. It reads and prints as `AsKd`.
///
/// It derefs to a slice of the known cards. A hand history may also hold unknown ones, written `??`.
///
/// A card that a player holds or throws may be *face up*, so that the whole table sees it. Cards that are read from text
/// are not.
#[derive(Clone, Copy)]
pub struct Cards {
    known: [Card; Self::CAPACITY],
    len: u8,
    unknown: u8,
    /// This has a bit for each known card that is face up.
    up: u8,
}

impl Cards {
    /// The most cards in one list.
    pub const CAPACITY: usize = 7;

    /// The empty list.
    pub const NONE: Self = Self { known: [Card::ALL[0]; Self::CAPACITY], len: 0, unknown: 0, up: 0 };

    /// Returns how many cards there are, known or not.
    #[inline]
    pub fn count(&self) -> usize {
        usize::from(self.len + self.unknown)
    }

    /// Returns how many of the cards are unknown.
    pub fn unknown(&self) -> usize {
        self.unknown.into()
    }

    /// Returns the known cards, as a set.
    #[inline]
    pub fn set(&self) -> CardSet {
        self.iter().copied().collect()
    }

    /// Returns a list of the same number of cards, all of them unknown.
    #[must_use]
    pub fn face_down(&self) -> Self {
        Self { unknown: self.len + self.unknown, ..Self::NONE }
    }

    /// Returns the cards that are face up.
    #[must_use]
    pub fn up_cards(&self) -> Self {
        if self.up == 0 {
            return Self::NONE;
        }
        let cards: Self = self.with_faces().filter(|&(_, is_up)| is_up).map(|(card, _)| card).collect();
        cards.with_last_up(cards.len())
    }

    /// Returns the cards that are not face up, known or not.
    #[must_use]
    pub fn down_cards(&self) -> Self {
        self.without(self.up_cards().set(), self.unknown())
    }

    /// Returns the list as other players see it, with every card unknown that is not face up.
    #[must_use]
    pub fn seen_by_others(&self) -> Self {
        let up_cards = self.up_cards();
        Self { unknown: self.len + self.unknown - up_cards.len, ..up_cards }
    }

    /// Returns each known card, and whether it is face up.
    pub fn with_faces(&self) -> impl Iterator<Item = (Card, bool)> {
        self.iter().enumerate().map(|(place, &card)| (card, self.up >> place & 1 == 1))
    }

    /// Returns the same cards, with the last `count` known ones face up and no others.
    pub(crate) fn with_last_up(&self, count: usize) -> Self {
        let count = count.min(self.len());
        Self { up: ((1 << count) - 1) << (self.len() - count), ..*self }
    }

    /// Adds a card at the end, face up or not. It panics as [`push`](Self::push) does.
    pub fn push_with_face(&mut self, card: Card, is_up: bool) {
        self.push(card);
        self.up |= u8::from(is_up) << (self.len - 1);
    }

    /// Adds a card at the end.
    ///
    /// # Panics
    /// If there are already [`Cards::CAPACITY`].
    #[inline]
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
            self.up |= more.up << self.len;
            more.iter().for_each(|&card| self.push(card));
            self.unknown += more.unknown;
        }
    }

    /// Removes the `thrown` cards. If some of those are unknown, they may be any that are face down, so all those that
    /// stay become unknown too.
    pub(crate) fn discard(&mut self, thrown: Self) {
        let kept = if thrown.unknown > 0 { self.up_cards() } else { self.without(thrown.set(), 0) };
        let unknown = self.count().saturating_sub(thrown.count() + kept.len());
        *self = Self { unknown: unknown as u8, ..kept };
    }

    /// Returns the known cards that are not in `gone`, followed by `unknown` unknown cards.
    pub(crate) fn without(&self, gone: CardSet, unknown: usize) -> Self {
        let mut kept = Self::NONE;
        for (card, is_up) in self.with_faces().filter(|&(card, _)| !gone.contains(card)) {
            kept.push_with_face(card, is_up);
        }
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

    #[inline]
    fn deref(&self) -> &[Card] {
        &self.known[..usize::from(self.len)]
    }
}

impl PartialEq for Cards {
    fn eq(&self, other: &Self) -> bool {
        **self == **other && self.unknown == other.unknown && self.up == other.up
    }
}

impl Eq for Cards {}

/// Panics past [`Cards::CAPACITY`].
impl FromIterator<Card> for Cards {
    #[inline]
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
        // A player's up-cards are dealt after the hidden ones, and hand histories list them so.
        if self.unknown > 0 && self.up != 0 {
            return write!(f, "{}{}", self.down_cards(), self.up_cards());
        }
        self.iter().try_for_each(|card| write!(f, "{card}"))?;
        (0..self.unknown).try_for_each(|_| f.write_str("??"))
    }
}

impl fmt::Debug for Cards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{self}]")
    }
}
