//! Deals the hands that a bot imagines.

use std::ops::Range;

use felt_arena_sdk::{Card, CardSet};

/// A card takes under six of a word's 64 bits.
const CARDS_FOR_A_WORD: usize = 8;

/// `UnseenCards` are those that a bot has not seen. They are the first `count` of `cards`.
pub struct UnseenCards {
    cards: [Card; 52],
    count: usize,
}

impl UnseenCards {
    pub fn without(seen: CardSet) -> Self {
        let mut unseen = Self { cards: Card::ALL, count: 0 };
        for card in Card::ALL {
            unseen.cards[unseen.count] = card;
            unseen.count += usize::from(!seen.contains(card));
        }
        unseen
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// Returns a few different cards, picked by the bits of one random word. They stay in the deck.
    pub fn deal(&mut self, cards: usize, word: u64) -> &[Card] {
        self.pick(0..cards, word);
        &self.cards[..cards]
    }

    /// Does what [`deal`](Self::deal) does for more cards than one word can pick fairly.
    pub fn deal_many(&mut self, cards: usize, mut next_word: impl FnMut() -> u64) -> &[Card] {
        for first in (0..cards).step_by(CARDS_FOR_A_WORD) {
            self.pick(first..cards.min(first + CARDS_FOR_A_WORD), next_word());
        }
        &self.cards[..cards]
    }

    fn pick(&mut self, places: Range<usize>, mut word: u64) {
        for place in places {
            let scaled = u128::from(word) * (self.count - place) as u128;
            self.cards.swap(place, place + (scaled >> 64) as usize);
            word = scaled as u64;
        }
    }
}
