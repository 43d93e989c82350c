//! Deals a hand its cards from a deck.

use super::Deck;
use crate::{Action, CardSet, Cards, Game, Hand, IllegalAction, Legal, Next, Seat, Setup, SetupError, Step};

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
        dealer.start();
        Ok(dealer)
    }

    /// Deals another hand in the memory of this one, which is quicker than a new dealer.
    ///
    /// # Panics
    /// It may panic if `undealt` has changed since [`Hand::new`] returned it.
    pub fn start_again(&mut self, undealt: &Hand, deck: Deck) {
        self.hand.copy_from(undealt);
        self.deck = deck;
        self.start();
    }

    fn start(&mut self) {
        if self.hand.deck() != CardSet::FULL {
            self.deck.keep_only(self.hand.deck());
        }
        self.deal_until_turn();
    }

    pub fn hand(&self) -> &Hand {
        &self.hand
    }

    /// Returns the cards that have not been dealt.
    pub fn deck(&self) -> &Deck {
        &self.deck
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
                Next::Deal { seat, cards } => self.deal_to_players(seat, cards),
                Next::Board { cards } => self.deal_board(cards),
                Next::Showdown => {
                    self.hand.show_down();
                    self.hand.settle().expect(NEVER_REFUSED);
                }
                Next::Turn { .. } | Next::Declarations | Next::Over => return,
            }
        }
    }

    /// Deals to the first seat that is owed cards, or to all that are.
    fn deal_to_players(&mut self, first: Seat, each: u8) {
        let seats = self.hand.players().len();
        let players = self.hand.players().iter().filter(|player| !player.has_folded()).count();
        let needed = players * usize::from(each);
        if matches!(self.hand.step(), Some(Step::Draw(_)))
            || !self.deck.is_fresh()
            || self.deck.stub().len() < needed
        {
            let cards = self.take(each, self.hand.players()[first].thrown());
            return self.hand.deal(first, cards).expect(NEVER_REFUSED);
        }
        // The cards go round one at a time, starting left of the button.
        let mut place = 0;
        for seat in first..seats {
            if !self.hand.players()[seat].has_folded() {
                let cards =
                    self.deck.stub()[place..].iter().copied().step_by(players).take(each.into()).collect();
                self.hand.deal(seat, cards).expect(NEVER_REFUSED);
                place += 1;
            }
        }
        self.deck.skip(needed);
    }

    fn deal_board(&mut self, count: u8) {
        // Hands that are all-in are shown at once, unless their players still get cards or have choices to make.
        if !self.hand.can_two_bet()
            && self.hand.betting_is_over()
            && self.hand.later_steps().iter().all(|step| step.is_board_or_bet())
        {
            self.hand.show_down();
        }
        if self.burns_a_card() {
            self.deck.skip(1);
        }
        let cards = self.take(count, CardSet::EMPTY);
        self.hand.deal_board(cards).expect(NEVER_REFUSED);
    }

    /// A card is burned before each street of a game without draws, if the deck has enough to spare for all of them.
    fn burns_a_card(&self) -> bool {
        let seats = self.hand.players().len();
        let mut needed = 0;
        for step in self.hand.game().steps() {
            needed += match *step {
                Step::Draw(_) => return false,
                Step::Board(cards) => usize::from(cards) + 1,
                _ => seats * usize::from(step.cards_dealt()),
            };
        }
        needed <= self.hand.deck().len()
    }

    /// Takes cards that are not `barred`. If the stub runs out, the cards that are not in play are shuffled again.
    fn take(&mut self, count: u8, barred: CardSet) -> Cards {
        let mut cards = Cards::NONE;
        for _ in 0..count {
            let card = self.deck.take(barred).or_else(|| {
                self.deck.reshuffle(self.hand.deck() - self.hand.cards_in_play() - cards.set());
                self.deck.take(barred)
            });
            cards.push(card.expect("the limit on seats leaves every player a card that they did not throw"));
        }
        cards
    }
}
