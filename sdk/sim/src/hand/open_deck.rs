//! A hand whose cards are not fixed beforehand, and come one at a time.

use felt_arena_engine::{Action, Card, CardSet, Cards, Game, Hand, Next, Seat, Setup};
use pyo3::PyResult;
use rand::{RngExt, rngs::Xoshiro256PlusPlus};

use crate::invalid;

/// An `OpenDeck` is a hand with the set of cards that are still in its deck.
#[derive(Clone)]
pub struct OpenDeck {
    hand: Hand,
    stub: CardSet,
    /// This picks each card, unless that is left to the caller.
    random: Option<Xoshiro256PlusPlus>,
}

impl OpenDeck {
    pub fn new(game: Game, setup: Setup) -> PyResult<Self> {
        let hand = Hand::new(game, setup).map_err(invalid)?;
        Ok(Self { stub: hand.deck(), hand, random: None })
    }

    pub fn hand(&self) -> &Hand {
        &self.hand
    }

    /// Has every card from now on dealt at random. The hand must be at a player's turn.
    pub fn deal_at_random(&mut self, random: Xoshiro256PlusPlus) {
        self.random = Some(random);
    }

    /// Returns the cards that may come next, which are all equally likely. A burned card changes no odds.
    pub fn possible_cards(&self) -> CardSet {
        match self.hand.next() {
            Next::Deal { seat, .. } => self.stub - self.hand.players()[seat].thrown(),
            Next::Board { .. } => self.stub,
            _ => CardSet::EMPTY,
        }
    }

    pub fn act(&mut self, seat: Seat, action: Action) -> PyResult<()> {
        self.hand.act(seat, action).map_err(invalid)?;
        self.advance()
    }

    pub fn deal(&mut self, card: Card) -> PyResult<()> {
        self.deal_one(card)?;
        self.advance()
    }

    fn deal_one(&mut self, card: Card) -> PyResult<()> {
        let cards = Cards::from_iter([card]);
        match self.hand.next() {
            Next::Deal { seat, .. } => self.hand.deal(seat, cards),
            _ => self.hand.deal_board(cards),
        }
        .map_err(invalid)?;
        self.stub = self.stub - CardSet::of(card);
        Ok(())
    }

    /// Goes on until the hand needs something from the caller, or is over.
    fn advance(&mut self) -> PyResult<()> {
        loop {
            match self.hand.next() {
                Next::Showdown => return self.hand.settle().map_err(invalid),
                Next::Deal { .. } | Next::Board { .. } => {}
                Next::Turn { .. } | Next::Declarations | Next::Over => return Ok(()),
            }
            if self.possible_cards().is_empty() {
                self.stub = self.hand.deck() - self.hand.cards_in_play();
            }
            let possible = self.possible_cards();
            let Some(random) = &mut self.random else { return Ok(()) };
            let card = possible.iter().nth(random.random_range(0..possible.len()));
            self.deal_one(card.expect("the pick is below their number"))?;
        }
    }
}
