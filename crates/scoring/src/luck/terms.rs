//! A hand's terms. Each has a mean of zero, and is worth chips once the weights have valued it.

use felt_arena_engine::{Chips, Seat};
use felt_arena_referee::record::HandRecord;

use super::{
    features::{Features, WIDTH},
    weights::Model,
};

/// The number of amounts by which a term's features are multiplied. [`Table::scales`](super::table::Table::scales)
/// says what they are.
pub const SCALES: usize = 9;
/// The features and a constant, with room to spare, since the processor multiplies eight numbers at a time.
pub const VALUES: usize = 40;
const CONSTANT: usize = 2 * WIDTH;
/// The spare place in a family's first row of weights, which multiplies chips of equity.
pub const EQUITY: usize = CONSTANT + 1;
pub const FAMILIES: usize = 12;

/// A `Family` is a kind of chance event, which has weights of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// A seat's first cards, against a seat that has yet to act, or one that has.
    FirstCards { is_opponent_known: bool },
    /// Later cards that only one seat sees. Here and below, the number is that of the betting rounds to come.
    PrivateCards(u8),
    /// A board, or up-cards.
    PublicCards(u8),
    /// The pick among the actions of a mix.
    Pick(u8),
}

impl Family {
    pub fn index(self) -> usize {
        let stage = |rounds: u8, most: u8| usize::from(rounds.clamp(1, most)) - 1;
        match self {
            Self::FirstCards { is_opponent_known } => usize::from(is_opponent_known),
            Self::PrivateCards(rounds) => 2 + stage(rounds, 3),
            Self::PublicCards(rounds) => 5 + stage(rounds, 3),
            Self::Pick(rounds) => 8 + stage(rounds, 4),
        }
    }
}

/// A `Term` is luck that one seat had at another's cost.
pub struct Term {
    pub family: usize,
    /// What the first gains, the second loses.
    pub seats: [Seat; 2],
    /// These are in chips, and are known before the chance event.
    pub scales: [f32; SCALES],
    /// What the event did to the features of the two hands.
    pub values: [f32; VALUES],
}

/// An `Equity` is what a chance event added to the chips of one of three or more seats, if nobody were to bet again.
pub struct Equity {
    pub family: usize,
    pub seat: Seat,
    pub chips: f64,
}

#[derive(Clone, Copy, Default)]
pub struct SeatTerms {
    pub player: usize,
    pub chips: Chips,
    /// What the cards brought beyond their expected value, once the betting was over.
    pub all_in: f64,
    /// Any further luck whose size is known exactly, and so needs no weight.
    pub exact: f64,
}

/// `HandTerms` are a hand made ready to be corrected. Making them is most of the work, and needs no other hand.
pub struct HandTerms {
    pub model: Model,
    pub seats: Vec<SeatTerms>,
    pub terms: Vec<Term>,
    pub equities: Vec<Equity>,
    /// The pot at the first event of each family, in smallest bets, or 0 if there was no such event.
    pub pots: [f32; FAMILIES],
}

impl HandTerms {
    pub fn new(hand: &HandRecord, model: Model) -> Self {
        let seat = |(&player, &chips)| SeatTerms { player: player as usize, chips, ..SeatTerms::default() };
        let seats = hand.players.iter().zip(&hand.payoffs).map(seat).collect();
        Self { model, seats, terms: Vec::with_capacity(5), equities: Vec::new(), pots: [0.0; _] }
    }

    /// Notes that an event of a family came when the pot was this many smallest bets.
    pub fn note_pot(&mut self, family: Family, pot: f32) {
        if self.pots[family.index()] == 0.0 {
            self.pots[family.index()] = pot.max(1.0);
        }
    }

    /// Adds the term of some cards. The `change` has a mean of zero, given all that came before.
    pub fn add_cards(&mut self, family: Family, seats: [Seat; 2], scales: [f32; SCALES], change: &Features) {
        let mut values = [0.0; VALUES];
        values[..WIDTH].copy_from_slice(&change.odd);
        values[WIDTH..CONSTANT].copy_from_slice(&change.even);
        self.terms.push(Term { family: family.index(), seats, scales, values });
    }

    /// Adds the term of one action of a mix. Here the `features` are those of the cards as they lie, and it is the
    /// `surprise` that has a mean of zero: 1 if the action was picked, less its probability.
    pub fn add_action(
        &mut self,
        family: Family,
        seats: [Seat; 2],
        scales: [f32; SCALES],
        features: &Features,
        surprise: f64,
    ) {
        self.add_cards(family, seats, scales.map(|scale| scale * surprise as f32), features);
        self.terms.last_mut().expect("it has just been added").values[CONSTANT] = 1.0;
    }

    /// Adds equity that the first seat gained from the second.
    pub fn move_equity(&mut self, family: Family, seats: [Seat; 2], chips: f64) {
        let term =
            self.terms.push_mut(Term { family: family.index(), seats, scales: [0.0; _], values: [0.0; _] });
        term.scales[0] = chips as f32;
        term.values[EQUITY] = 1.0;
    }

    pub fn add_equity(&mut self, family: Family, seat: Seat, chips: f64) {
        self.equities.push(Equity { family: family.index(), seat, chips });
    }

    /// Returns 1 if a term's first seat is player 0 of a match between two bots, and -1 if it is player 1.
    pub fn side_of(&self, term: &Term) -> f32 {
        if self.seats[term.seats[0]].player == 0 { 1.0 } else { -1.0 }
    }
}

impl SeatTerms {
    /// Returns the seat's chips, less the luck that needs no weights.
    pub fn before_weights(&self) -> f64 {
        self.chips as f64 - self.all_in - self.exact
    }
}
