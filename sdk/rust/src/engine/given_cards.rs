//! Deals the cards that a question gives, and unknown cards past their end.

use std::collections::VecDeque;

use felt_arena_engine::{Card, CardSet, Cards, EquityError, Hand, Next};

use super::{Error, all_differ, invalid, quoted};

/// A `CardQueue` holds cards in the order in which they are dealt. `None` is an unknown card, as is any past the
/// end.
#[derive(Clone, Default)]
pub(super) struct CardQueue(pub VecDeque<Option<Card>>);

impl CardQueue {
    pub fn read(field: &str, text: &str, most: usize) -> Result<Self, Error> {
        let mut queue = VecDeque::new();
        for (nth, known) in text.split("??").enumerate() {
            queue.extend((nth > 0).then_some(None));
            let known = Card::read_all(known)
                .map_err(|error| Error(format!("{field} is {}; {error}", quoted(text))))?;
            queue.extend(known.into_iter().map(Some));
        }
        if queue.len() > most {
            return Err(Error(format!("{field} has {} cards, and there is room for {most}", queue.len())));
        }
        Ok(Self(queue))
    }

    pub fn take(&mut self, count: usize) -> Cards {
        let mut cards = Cards::NONE;
        for _ in 0..count {
            match self.0.pop_front().flatten() {
                Some(card) => cards.push(card),
                None => cards.push_unknown(),
            }
        }
        cards
    }

    pub fn known(&self) -> impl Iterator<Item = Card> {
        self.0.iter().flatten().copied()
    }
}

/// `GivenCards` are the cards that are still to be dealt to each seat and to the board.
pub(super) struct GivenCards {
    pub seats: Vec<CardQueue>,
    pub board: CardQueue,
    /// While a turn's history is played, each seat's up-cards come from here.
    pub up_cards: Option<Vec<CardQueue>>,
}

impl GivenCards {
    pub fn read(cards: &[String], board: &str, hand: &Hand) -> Result<Self, Error> {
        let game = hand.game();
        let seats = hand.players().len();
        if cards.len() > seats {
            return Err(Error(format!("there are cards for {} seats, at a table of {seats}", cards.len())));
        }
        let dealt = || game.steps().iter().map(|step| usize::from(step.cards_dealt()));
        let hole_cards = dealt().next().unwrap_or(0);
        let most = dealt().chain(game.draws().map(usize::from)).sum();
        let queue = |seat| {
            CardQueue::read(&format!("cards[{seat}]"), cards.get(seat).map_or("", String::as_str), most)
        };
        let seats: Vec<CardQueue> = (0..seats).map(queue).collect::<Result<_, _>>()?;
        let most_on_board = if game.family().is_none() { Cards::CAPACITY } else { game.board_cards() };
        let board = CardQueue::read("board", board, most_on_board)?;
        // Drawn cards may come from a reshuffle, so the hand judges those as they come.
        let holes = seats.iter().flat_map(|queue| queue.0.iter().take(hole_cards));
        let first_board = board.0.iter().filter(|_| game.draws().next().is_none());
        all_differ(holes.chain(first_board).flatten().copied())?;
        let all: CardSet = seats.iter().chain([&board]).flat_map(CardQueue::known).collect();
        if let Some(card) = (all - hand.deck()).iter().next() {
            return Err(invalid(EquityError::NotInDeck(card)));
        }
        Ok(Self { seats, board, up_cards: None })
    }

    /// Deals until the hand waits for a player, or is over.
    pub fn deal(&mut self, hand: &mut Hand) -> Result<(), Error> {
        loop {
            match hand.next() {
                Next::Deal { seat, cards } => self.deal_to(hand, seat, cards)?,
                Next::Board { cards } => hand.deal_board(self.board.take(cards.into())).map_err(invalid)?,
                Next::Showdown => settle(hand)?,
                Next::Turn { .. } | Next::Declarations | Next::Over => return Ok(()),
            }
        }
    }

    /// Deals the cards that a seat is `owed` face down, or else those that it is owed face up.
    fn deal_to(&mut self, hand: &mut Hand, seat: usize, owed: u8) -> Result<(), Error> {
        let up = hand.step().map_or(0, |step| step.new_up_cards());
        let is_face_up = owed <= up;
        let cards = match &mut self.up_cards {
            Some(up_cards) if is_face_up => up_cards[seat].take(owed.into()),
            _ => self.seats[seat].take(if is_face_up { owed } else { owed - up }.into()),
        };
        if is_face_up && cards.unknown() > 0 {
            return Err(Error(format!(
                "seat {seat} is dealt a card face up, which must be known; give it in cards[{seat}]"
            )));
        }
        hand.deal(seat, cards).map_err(|error| Error(format!("cards[{seat}]: {error}")))
    }
}

/// Pays the pots. Unknown cards lose in a hand history, but here that would be a guess, so they are an error.
fn settle(hand: &mut Hand) -> Result<(), Error> {
    let still_in = || hand.players().iter().enumerate().filter(|(_, player)| !player.has_folded());
    if still_in().count() > 1 {
        if let Some((seat, _)) = still_in().find(|(_, player)| player.hole().unknown() > 0) {
            return Err(Error(format!(
                "the showdown needs all the cards of seat {seat}; give cards[{seat}]"
            )));
        }
        if hand.board().unknown() > 0 {
            return Err(invalid("the showdown needs the whole board"));
        }
    }
    hand.settle().map_err(invalid)
}
