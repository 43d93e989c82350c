//! The random numbers of a judged hand. They follow from the question alone, so the same question gets the same ruling.

use felt_arena_engine::{Card, Hand, Seat};

use super::{Line, given_cards::GivenCards, v1};
use crate::rng::{fraction, scramble};

/// A `Hash` is the hash of the numbers that have been added to it, in their order.
#[derive(Clone, Copy)]
struct Hash(u64);

impl Hash {
    fn add(&mut self, number: u64) {
        self.0 = scramble(self.0.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ number);
    }

    /// Adds a list of cards, and a 0 that marks its end.
    fn add_cards(&mut self, cards: impl Iterator<Item = Card>) {
        for card in cards {
            self.add(u64::from(card.rank().symbol()) << 32 | u64::from(card.suit().symbol()));
        }
        self.add(0);
    }
}

/// What a number is for. Each use gets numbers of its own, so that a turn's `rng` says nothing of a mix's pick.
enum Purpose {
    TurnSeed,
    MixLot,
}

/// `Randomness` follows one hand as a line plays it.
pub(super) struct Randomness {
    /// The hash of the seed and the history. It is kept up as the hand goes on, since a hand can be very long.
    history: Hash,
    events_added: usize,
    round: u32,
}

impl Randomness {
    pub fn new(line: &Line) -> Self {
        let mut history = Hash(0);
        history.add(line.seed);
        history.add(line.turn.as_ref().map_or(0, |turn| turn.random_seed));
        Self { history, events_added: 0, round: 0 }
    }

    /// Returns the number, from 0 up to 1, that picks among the choices of the seat's mix. Cards that are not dealt
    /// yet have no part in it, so that a caller can add them as the hand goes on.
    pub fn mix_lot(&mut self, hand: &Hand, seat: Seat) -> f64 {
        fraction(self.hash_of(hand, seat, Purpose::MixLot).0)
    }

    /// Returns the seed of the turn's `rng`. As in a match, it differs between any two deals.
    pub fn turn_seed(&mut self, hand: &Hand, seat: Seat, to_come: &GivenCards) -> u64 {
        let mut hash = self.hash_of(hand, seat, Purpose::TurnSeed);
        for queue in to_come.seats.iter().chain([&to_come.board]) {
            hash.add_cards(queue.known());
        }
        hash.0
    }

    fn hash_of(&mut self, hand: &Hand, seat: Seat, purpose: Purpose) -> Hash {
        for index in self.events_added..hand.events().len() {
            if let Some(v1::Event { kind, amount, .. }) = v1::Event::public(hand, index, &mut self.round) {
                self.history.add(kind as u64);
                self.history.add(amount as u64);
            }
        }
        self.events_added = hand.events().len();

        let mut hash = self.history;
        hash.add(purpose as u64);
        hash.add(seat as u64);
        hash.add_cards(hand.board().iter().copied());
        for player in hand.players() {
            hash.add(player.stack() as u64);
            hash.add_cards(player.hole().iter().copied());
            hash.add_cards(player.thrown().iter());
        }
        hash
    }
}
