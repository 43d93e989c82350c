//! Single cards, with their ranks and suits.

use std::{fmt, str::FromStr};

/// A card's rank, in the order of high poker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rank {
    Two,
    Three,
    Four,
    Five,
    Six,
    Seven,
    Eight,
    Nine,
    Ten,
    Jack,
    Queen,
    King,
    Ace,
}

impl Rank {
    /// The ranks, from the deuce up.
    pub const ALL: [Self; 13] = {
        use Rank::*;
        [Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King, Ace]
    };

    /// Returns the rank's place from the bottom, from 0 to 12.
    pub(crate) const fn height(self, aces_low: bool) -> u8 {
        if aces_low { (self as u8 + 1) % 13 } else { self as u8 }
    }

    /// Returns the rank's letter, which is one of `23456789TJQKA`.
    pub const fn symbol(self) -> char {
        b"23456789TJQKA"[self as usize] as char
    }
}

/// A card's suit. Suits rank only for the bring-in, in this order from low to high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Suit {
    Clubs,
    Diamonds,
    Hearts,
    Spades,
}

impl Suit {
    /// The suits, in the order of a fresh deck.
    pub const ALL: [Self; 4] = [Self::Clubs, Self::Diamonds, Self::Hearts, Self::Spades];

    /// Returns the suit's letter, which is one of `cdhs`.
    pub const fn symbol(self) -> char {
        b"cdhs"[self as usize] as char
    }
}

/// A `Card` is one of the 52 cards. It reads and prints as `As`, and sorts by rank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    /// A fresh deck: `2c 2d 2h 2s 3c` and so on to `As`.
    pub const ALL: [Self; 52] = {
        let mut all = [Self(0); 52];
        let mut index = 0;
        while index < 52 {
            all[index] = Self(index as u8);
            index += 1;
        }
        all
    };

    pub const fn new(rank: Rank, suit: Suit) -> Self {
        Self(rank as u8 * 4 + suit as u8)
    }

    /// Returns the card at this place in [`Card::ALL`].
    #[inline]
    pub const fn from_index(index: u8) -> Option<Self> {
        if index < 52 { Some(Self(index)) } else { None }
    }

    /// Returns the card's place in [`Card::ALL`].
    #[inline]
    pub const fn index(self) -> u8 {
        self.0
    }

    pub const fn rank(self) -> Rank {
        Rank::ALL[(self.0 / 4) as usize]
    }

    pub const fn suit(self) -> Suit {
        Suit::ALL[(self.0 % 4) as usize]
    }

    /// Reads any number of cards as a person may write them, such as `AsKd` or `as KD`.
    pub fn read_all(text: &str) -> Result<Vec<Self>, ParseCardsError> {
        let mut symbols = text.bytes().filter(|symbol| !symbol.is_ascii_whitespace());
        let mut cards = Vec::with_capacity(text.len() / 2);
        while let Some(rank) = symbols.next() {
            let suit = symbols.next().unwrap_or_default();
            let card = Self::from_symbols(rank.to_ascii_uppercase(), suit.to_ascii_lowercase());
            cards.push(card.ok_or(ParseCardsError::NotACard)?);
        }
        Ok(cards)
    }

    pub(super) fn from_symbols(rank: u8, suit: u8) -> Option<Self> {
        Self::from_index(RANKS[usize::from(rank)] * 4 + SUITS[usize::from(suit)])
    }
}

static RANKS: [u8; 256] = places(b"23456789TJQKA", 13);
static SUITS: [u8; 256] = places(b"cdhs", 52);

/// Returns each byte's index among the `symbols`. Any other byte gets `invalid`, which makes a card's index too
/// large. A table is used because cards are random, so a branch on them would often be mispredicted.
const fn places(symbols: &[u8], invalid: u8) -> [u8; 256] {
    let mut places = [invalid; 256];
    let mut place = 0;
    while place < symbols.len() {
        places[symbols[place] as usize] = place as u8;
        place += 1;
    }
    places
}

/// A `ParseCardsError` says why some text cannot be read as cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseCardsError {
    #[error("a card is a rank of 23456789TJQKA and a suit of cdhs, and cards run together, as in AsKd")]
    NotACard,
    #[error("no hand has more than {} cards", super::Cards::CAPACITY)]
    TooMany,
}

impl FromStr for Card {
    type Err = ParseCardsError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match *text.as_bytes() {
            [rank, suit] => Self::from_symbols(rank, suit).ok_or(ParseCardsError::NotACard),
            _ => Err(ParseCardsError::NotACard),
        }
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rank().symbol(), self.suit().symbol())
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
