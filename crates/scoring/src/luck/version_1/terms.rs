//! A deal's zero-mean terms. Each is something known before a street, times what that street changed.

use felt_arena_engine::{Chips, Event, Pot, Replay, Seat};
use felt_arena_referee::record::HandRecord;
use itertools::Itertools;

use super::table::{Table, cards_of};
use crate::luck::{
    features::{Features, WIDTH},
    holdem::{BOARD_SIZES, RIVER, Streets},
};

/// Terms are fitted in families, one for each kind of chance event: the hole cards, the three streets, and
/// the picks among mixed actions.
/// Terms of different events are uncorrelated, so the families need not be fitted together.
pub(super) const FAMILIES: usize = 5;
/// The family of the picks among mixed actions. The others are numbered as the streets are.
pub(super) const MIXES: usize = 4;
pub(super) const ODD_SCALES: usize = 2;
pub(super) const EVEN_SCALES: usize = 4;
/// The number of weights in a family: one for equity in the pots, and one for each scale with each feature.
pub(super) const WEIGHTS: usize = 1 + (ODD_SCALES + EVEN_SCALES) * WIDTH;

/// A `Term` is luck that one player had at another's cost. Its size in chips is left to the weights.
pub(super) struct Term {
    pub family: usize,
    /// What the first gains, the second loses.
    pub players: [usize; 2],
    /// The scales of the odd and the even features. They are in chips, and known before the chance event.
    pub odd_scales: [f32; ODD_SCALES],
    pub even_scales: [f32; EVEN_SCALES],
    /// What the event did to the features. Its mean is zero, given all that came before. For a mix, it is the
    /// scales that have that mean.
    pub change: Features,
}

impl Term {
    /// Returns each scale with the features that it scales. Their products are what the weights but the first multiply.
    pub fn parts(&self) -> impl Iterator<Item = (f32, &[f32; WIDTH])> {
        let odd = self.odd_scales.iter().map(|&scale| (scale, &self.change.odd));
        odd.chain(self.even_scales.iter().map(|&scale| (scale, &self.change.even)))
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct SeatTerms {
    pub player: usize,
    pub chips: Chips,
    /// What the cards brought beyond their expected value, once the betting was over.
    pub all_in: f64,
    /// What each street added to the seat's equity in the pots, while the betting was not.
    pub equity: [f64; FAMILIES],
}

pub(super) struct HandTerms {
    pub seats: Vec<SeatTerms>,
    pub terms: Vec<Term>,
    /// The pot as each family's event came, in smallest bets, or 0 if it did not.
    pub pots: [f64; FAMILIES],
}

/// `LuckTerms` are a deal made ready for a [`Corrector`](super::Corrector). Making them is most of the work, and needs
/// no other deal, so many can be made at once.
pub struct LuckTerms {
    pub(super) hands: Vec<HandTerms>,
}

impl LuckTerms {
    /// Makes the terms of `hands`, which are the legs of one deal, or a single hand.
    pub fn of(hands: &[HandRecord], cards: &mut Streets) -> Self {
        Self { hands: hands.iter().map(|hand| HandTerms::of(hand, cards)).collect() }
    }
}

impl HandTerms {
    fn of(hand: &HandRecord, cards: &mut Streets) -> Self {
        let seat = |(&player, &chips)| SeatTerms { player: player as usize, chips, ..SeatTerms::default() };
        let seats = hand.players.iter().zip(&hand.payoffs).map(seat).collect();
        let mut own = Self { seats, terms: Vec::new(), pots: [0.0; _] };
        let Some((holes, board)) = cards_of(hand) else { return own };
        cards.set_cards(&holes, &board);

        let min_bet = hand.setup.min_bet.max(1) as f64;
        let mut table = Table { replay: Replay::new(&hand.setup), min_bet, street: 0, aggressor: None };
        let mut mixes = hand.mixes.iter().peekable();
        for (at, event) in hand.events.iter().enumerate() {
            if let Some(mix) = mixes.next_if(|mix| mix.event == at) {
                own.add_mix(mix, &table, cards);
            }
            match *event {
                Event::Dealt { seat: 0, .. } => own.add_street(&table, cards),
                Event::Raise { seat, .. } => table.aggressor = Some(seat),
                Event::Board(_) if table.betting_is_over() => {
                    // Only a damaged record stops short of the river.
                    for pot in table.contested_pots().filter(|_| board.len() == BOARD_SIZES[RIVER]) {
                        let add = |seat: Seat, gain: f64| own.seats[seat].all_in += pot.chips as f64 * gain;
                        cards.gains(pot.claimants, table.street + 1, true, add);
                    }
                    break;
                }
                Event::Board(_) => {
                    table.street += 1;
                    own.add_street(&table, cards);
                    table.aggressor = None;
                }
                _ => {}
            }
            table.replay.apply(event);
        }
        own
    }

    /// Adds the terms for the cards of the table's street.
    fn add_street(&mut self, table: &Table, cards: &mut Streets) {
        let &Table { ref replay, min_bet, street, aggressor } = table;
        let pot = replay.pot() as f64;
        self.pots[street] = (pot / min_bet).max(1.0);
        for Pot { chips, claimants } in table.contested_pots().filter(|_| street > 0) {
            let mut add = |seat: Seat, gain: f64| self.seats[seat].equity[street] += chips as f64 * gain;
            if let Some(seats) = claimants.iter().collect_array() {
                let gain = f64::from(cards.change(seats, street).odd[0]) / 2.0;
                add(seats[0], gain);
                add(seats[1], -gain);
            } else {
                cards.gains(claimants, street, false, add);
            }
        }
        if !table.has_few_matchups() {
            return;
        }
        let part = 2.0 / replay.seats_in().len() as f64;
        for seats @ [first, second] in replay.seats_in().iter().array_combinations() {
            let stack = table.effective_stack(seats);
            // Bets to come follow the pot in no-limit, and not in limit. Either way the stacks cap them.
            let [large, small] =
                [pot, 4.0 * min_bet].map(|size| (part * size * stack / (2.0 * size + stack).max(1.0)) as f32);
            let lead = f32::from(aggressor == Some(first)) - f32::from(aggressor == Some(second));
            let players = seats.map(|seat| self.seats[seat].player);
            // Style is learned only heads-up, where "the first player against the second" is all there is.
            let style = match (self.seats.len(), players) {
                (2, [0, 1]) => 1.0,
                (2, [1, 0]) => -1.0,
                _ => 0.0,
            };
            self.terms.push(Term {
                family: street,
                players,
                odd_scales: [large, small],
                even_scales: [large, large * lead, large * style, small * style],
                change: cards.change(seats, street),
            });
        }
    }
}
