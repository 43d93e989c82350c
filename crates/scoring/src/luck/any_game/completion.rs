//! Deals out the rest of a hand, to see who would win.
//!
//! The imagined players make no choices. In place of each draw they get more cards, and the best hand among all counts.
//! That values a hand that is drawing much as a player would.

use felt_arena_engine::{Card, Cards, Game, Seat};
use itertools::Itertools;

use super::ranker::{Ranker, Shape};
use crate::luck::known_cards::KnownCards;

/// The cards that stand for the draws to come. More would make ranking slow.
const CARDS_FOR_DRAWS: usize = 2;

/// A `CardList` has a seat's cards or the board's: the known ones, then the other ones in play, then those to come.
pub struct CardList {
    cards: [Card; 2 * Cards::CAPACITY + CARDS_FOR_DRAWS],
    known: usize,
    in_play: usize,
    all: usize,
}

impl CardList {
    fn new(list: &Cards, to_come: usize) -> Self {
        let mut cards = [Card::ALL[0]; _];
        cards[..list.len()].copy_from_slice(list);
        Self { cards, known: list.len(), in_play: list.count(), all: list.count() + to_come }
    }

    pub fn is_known(&self) -> bool {
        self.known == self.in_play
    }

    pub fn in_play(&self) -> &[Card] {
        &self.cards[..self.in_play]
    }

    pub fn all(&self) -> &[Card] {
        &self.cards[..self.all]
    }

    /// Takes the cards that are not known from the start of a run, and returns the rest of it.
    #[inline]
    fn fill<'a>(&mut self, run: &'a [Card]) -> &'a [Card] {
        let (own, rest) = run.split_at(self.all - self.known);
        self.cards[self.known..self.all].copy_from_slice(own);
        rest
    }
}

/// A `Completion` is one way to deal out a hand.
pub struct Completion {
    pub seats: Vec<Seat>,
    /// The cards of each of the `seats`.
    pub holes: Vec<CardList>,
    pub board: CardList,
    /// This ranks the hands once all their cards have come.
    pub ranker: Ranker,
}

impl Completion {
    /// Prepares to deal out a hand, whose stub must have the cards that are [missing](KnownCards::missing).
    pub fn new(game: &Game, known: &KnownCards) -> Self {
        let seats = known.seats_in.iter().collect_vec();
        let spare = (known.stub.len() - known.missing()) / seats.len();
        let for_draws = if known.to_come.draws > 0 { spare.min(CARDS_FOR_DRAWS) } else { 0 };
        let hole = |&seat: &Seat| CardList::new(&known.holes[seat], known.to_come.each_seat + for_draws);
        let holes = seats.iter().map(hole).collect_vec();
        let board = CardList::new(&known.board, known.to_come.board);
        let ranker = Ranker::new(game, holes.iter().map(|hole| (hole.all, board.all)));
        Self { seats, holes, board, ranker }
    }

    /// Returns the shape of a hand with the cards that are in play, and with all its cards.
    pub fn shapes(&self, index: usize) -> [Shape; 2] {
        let hole = &self.holes[index];
        [(hole.in_play, self.board.in_play), (hole.all, self.board.all)]
    }

    /// Returns the number of cards that [`fill`](Self::fill) takes.
    pub fn length(&self) -> usize {
        self.holes.iter().chain([&self.board]).map(|list| list.all - list.known).sum()
    }

    #[inline]
    pub fn fill(&mut self, run: &[Card]) {
        self.holes.iter_mut().fold(self.board.fill(run), |rest, hole| hole.fill(rest));
    }
}
