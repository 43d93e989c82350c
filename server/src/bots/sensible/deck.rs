//! Deals the hands that a bot imagines.

use felt_arena_sdk::{Card, CardSet};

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

    /// Returns a few different cards, picked by the bits of one random word. They stay in the deck.
    pub fn deal(&mut self, cards: usize, mut word: u64) -> &[Card] {
        for place in 0..cards {
            let scaled = u128::from(word) * (self.count - place) as u128;
            self.cards.swap(place, place + (scaled >> 64) as usize);
            word = scaled as u64;
        }
        &self.cards[..cards]
    }
}
