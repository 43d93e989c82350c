//! Deals a hand its cards from a deck.

use super::Deck;
use crate::{Action, Card, CardSet, Cards, Game, Hand, IllegalAction, Legal, Next, Seat, Setup, SetupError};

const NEVER_REFUSED: &str = "a dealer's own cards are never refused";

/// A `Dealer` is a hand with a deck. It deals, runs the showdown and pays the pots, so that between calls the hand
/// either waits for a player or is over.
#[derive(Clone, Debug)]
pub struct Dealer {
    hand: Hand,
    deck: Deck,
}

impl Dealer {
    /// Posts the forced bets and deals. If these leave nothing to decide, the hand is over at once.
    pub fn new(game: Game, setup: Setup, deck: Deck) -> Result<Self, SetupError> {
        let mut dealer = Self { hand: Hand::new(game, setup)?, deck };
        dealer.deal_hole_cards();
        dealer.deal_until_turn();
        Ok(dealer)
    }

    pub fn hand(&self) -> &Hand {
        &self.hand
    }

    /// Plays a turn, and deals until the next one. A refused action changes nothing.
    pub fn act(&mut self, seat: Seat, action: Action) -> Result<(), IllegalAction> {
        // Only a hand history may throw `??`. Here it would leave the dealer unsure what the player holds.
        if let Action::Discard(cards) = action
            && cards.unknown() > 0
            && let Some(Legal::Draw { .. }) = self.hand.legal(seat)
        {
            return Err(IllegalAction::WrongKind { due: "name the cards thrown" });
        }
        self.hand.act(seat, action)?;
        self.deal_until_turn();
        Ok(())
    }

    fn deal_until_turn(&mut self) {
        loop {
            match self.hand.next() {
                Next::Deal { seat, cards } => self.replace(seat, cards),
                Next::Board { cards } => self.deal_board(cards),
                Next::Showdown => {
                    self.hand.show_down();
                    self.hand.settle().expect(NEVER_REFUSED);
                }
                Next::Turn { .. } | Next::Declarations | Next::Over => return,
            }
        }
    }

    fn top_card(&mut self) -> Card {
        self.deck.take(CardSet::EMPTY).expect("a table's size leaves cards for the deal and the board")
    }

    /// Deals one card at a time, starting left of the button.
    fn deal_hole_cards(&mut self) {
        let seats = self.hand.players().len();
        let each = usize::from(self.hand.game().family().hole_cards);
        for seat in 0..seats {
            let cards = self.deck.stub()[seat..].iter().copied().step_by(seats).take(each).collect();
            self.hand.deal(seat, cards).expect(NEVER_REFUSED);
        }
        for _ in 0..seats * each {
            self.top_card();
        }
    }

    fn deal_board(&mut self, count: u8) {
        if self.hand.betting_is_over() {
            self.hand.show_down();
        }
        let family = self.hand.game().family();
        let board_and_burns = family.board.iter().map(|&street| usize::from(street) + 1).sum::<usize>();
        if self.hand.players().len() * usize::from(family.hole_cards) + board_and_burns <= Card::ALL.len() {
            self.top_card();
        }
        let cards = (0..count).map(|_| self.top_card()).collect();
        self.hand.deal_board(cards).expect(NEVER_REFUSED);
    }

    fn replace(&mut self, seat: Seat, count: u8) {
        let thrown = self.hand.players()[seat].thrown();
        let mut cards = Cards::NONE;
        for _ in 0..count {
            let card = self.deck.take(thrown).or_else(|| {
                self.deck.reshuffle(CardSet::FULL - self.hand.cards_in_play() - cards.set());
                self.deck.take(thrown)
            });
            cards.push(card.expect("the limit on draws leaves every player a card that they did not throw"));
        }
        self.hand.deal(seat, cards).expect(NEVER_REFUSED);
    }
}
