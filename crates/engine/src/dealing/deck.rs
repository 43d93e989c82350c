//! The shuffled cards of one deal.

use super::shuffle::{Key, shuffle, shuffle_first};
use crate::{Card, CardSet};

/// A `Deck` holds the cards of one deal, and the key with which they can be reshuffled.
#[derive(Clone, Debug)]
pub struct Deck {
    /// The stub is `cards[top..]`.
    cards: [Card; 52],
    top: usize,
    key: Key,
    deal: u64,
    reshuffles: u64,
}

impl Deck {
    pub(super) fn shuffled(key: Key, deal: u64, count: usize) -> Self {
        let mut cards = Card::ALL;
        shuffle_first(count, &mut cards, &key, deal, 0);
        Self { cards, top: 0, key, deal, reshuffles: 0 }
    }

    /// Returns the cards not yet dealt, from the top.
    pub fn stub(&self) -> &[Card] {
        &self.cards[self.top..]
    }

    /// Takes out the cards that are not among these. The others keep their order.
    pub(super) fn keep_only(&mut self, cards: CardSet) {
        let mut top = self.cards.len();
        for place in (self.top..self.cards.len()).rev() {
            // Every card is written, since a branch on shuffled cards would often be mispredicted.
            let card = self.cards[place];
            self.cards[top - 1] = card;
            top -= usize::from(cards.contains(card));
        }
        self.top = top;
    }

    /// Returns whether the stub is still part of the first shuffle, so that nobody has held any of it.
    pub(super) fn is_fresh(&self) -> bool {
        self.reshuffles == 0
    }

    /// Takes this many cards off the top.
    pub(super) fn skip(&mut self, count: usize) {
        self.top += count;
    }

    /// Takes the topmost card that is not `barred`. The cards that are passed over stay on top, for the next
    /// player.
    pub(super) fn take(&mut self, barred: CardSet) -> Option<Card> {
        let passed = self.stub().iter().position(|&card| !barred.contains(card))?;
        if passed > 0 {
            self.cards[self.top..=self.top + passed].rotate_right(1);
        }
        self.top += 1;
        Some(self.cards[self.top - 1])
    }

    /// Makes a new stub of these cards.
    pub(super) fn reshuffle(&mut self, cards: CardSet) {
        self.top = self.cards.len() - cards.len();
        let stub = &mut self.cards[self.top..];
        stub.iter_mut().zip(cards.iter()).for_each(|(place, card)| *place = card);
        self.reshuffles += 1;
        shuffle(stub, &self.key, self.deal, self.reshuffles);
    }
}
