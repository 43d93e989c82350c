//! AIVAT's terms in hold'em. A range is valued as a hand is, by its mean features and the trained weights.

use felt_arena_engine::{Action, Cards, Event, Hand, Seat};
use felt_arena_referee::record::HandRecord;
use felt_arena_solver::{HoleBuckets, RangeMix, Strategy};

use super::{
    is_recorded, play,
    range::{Range, index_of, lead},
};
use crate::luck::{
    holdem::Hole,
    table::Table,
    terms::{Family, HandTerms},
};

/// A mean gets this many samples for each big blind that depends on it, so that large pots get most of the work.
const SAMPLES_FOR_A_BET: f32 = 16.0;
const FEWEST_SAMPLES: usize = 16;
const MOST_SAMPLES: usize = 3000;
/// The bets to come count as this many big blinds in the pot.
const BETS_TO_COME: f32 = 4.0;

/// A `Walk` follows the solver's range through the events of one hand.
struct Walk<'a> {
    /// The solver's seat, and its opponent's.
    seats: [Seat; 2],
    holes: [Hole; 2],
    table: Table,
    range: Range,
    key: u64,
    terms: &'a mut HandTerms,
}

/// Adds the terms of a hand in which the solver had this `seat`, and returns the luck of its own cards and of an all-in.
pub(super) fn add_terms(
    strategy: &Strategy,
    mut hand: Hand,
    record: &HandRecord,
    seat: Seat,
    buckets: &mut HoleBuckets,
    key: u64,
    terms: &mut HandTerms,
) -> Option<f64> {
    let seats = [seat, 1 - seat];
    let hole_of = |seat| (*record.first_cards(seat)).try_into().ok();
    let holes = [hole_of(seats[0])?, hole_of(seats[1])?];
    let table = Table::new(hand.game(), &record.setup);
    let mut walk = Walk { seats, holes, table, range: Range::full(), key, terms };
    for (index, event) in record.events.iter().enumerate() {
        let is_own_turn = event.action().is_some_and(|(actor, _)| actor == seat);
        let mix = if is_own_turn { strategy.range_mix(&hand, buckets) } else { None };
        play(&mut hand, event)?;
        match (*event, event.action()) {
            (_, Some((_, action))) if is_own_turn => {
                let mix = mix?;
                let of_own_cards =
                    mix.iter().map(|(action, shares)| (*action, shares[index_of(holes[0])].into()));
                is_recorded(record, index, of_own_cards).then_some(())?;
                walk.add_pick(&mix, action)?;
            }
            (_, Some(_)) => walk.reveal_opponent(),
            (Event::Board(cards), _) if !walk.table.has_no_two_with_chips() => walk.add_board(cards)?,
            _ => {}
        }
        if !matches!(event, Event::Win { .. }) {
            walk.table.apply(event);
        }
    }
    if walk.table.replay.seats_in().len() < 2 {
        return Some(0.0);
    }
    walk.reveal_opponent();
    let pot: f64 = walk.table.contested_pots().map(|pot| pot.chips as f64).sum();
    let share = 0.5 + f64::from(lead(holes, &(*hand.board()).try_into().ok()?)) / 2.0;
    Some(pot * (share - walk.range.share(samples_at(&walk.table, 1.0), &mut walk.key)))
}

/// Returns the number of samples for a mean that counts this many `times`.
fn samples_at(table: &Table, times: f64) -> usize {
    let samples = SAMPLES_FOR_A_BET * (table.pot_in_bets() + BETS_TO_COME) * times.abs() as f32;
    (samples as usize).clamp(FEWEST_SAMPLES, MOST_SAMPLES)
}

impl Walk<'_> {
    fn reveal_opponent(&mut self) {
        let cards = self.holes[1];
        if self.range.opponent.is_none() {
            self.add_cards(Family::FirstCards { is_opponent_known: true }, 0, |range| {
                range.opponent = Some(cards);
                range.remove(&cards);
            });
        }
    }

    fn add_board(&mut self, cards: Cards) -> Option<()> {
        self.reveal_opponent();
        let board_cards = self.range.board.len() + cards.len();
        (board_cards >= 3).then_some(())?;
        self.add_cards(Family::PublicCards(self.table.rounds_left()), board_cards, |range| {
            cards.iter().for_each(|&card| range.board.push(card));
            range.remove(&cards);
        });
        Some(())
    }

    /// Adds the term of the cards that `reveal` makes known, after which the board has this many.
    fn add_cards(&mut self, family: Family, board_cards: usize, reveal: impl FnOnce(&mut Range)) {
        let samples = samples_at(&self.table, 1.0);
        let before = self.range.features(board_cards, samples, &mut self.key);
        reveal(&mut self.range);
        let change = self.range.features(board_cards, samples, &mut self.key).plus(&before, -1.0);
        self.terms.note_pot(family, self.table.pot_in_bets());
        self.terms.add_cards(family, self.seats, self.table.scales(self.seats), &change);
    }

    /// Adds the luck of the action that was `played`, among all that the range has, and narrows the range to it.
    fn add_pick(&mut self, mix: &RangeMix, played: Action) -> Option<()> {
        let family = Family::Pick(self.table.rounds_left());
        self.terms.note_pot(family, self.table.pot_in_bets());
        let total = self.range.total();
        let mut narrowed = None;
        for (action, probabilities) in mix {
            let range = self.range.after_action(probabilities);
            let probability = range.total() / total;
            if probability <= 0.0 {
                continue;
            }
            let surprise = f64::from(*action == played) - probability;
            let after = self.table.after(self.seats[0], *action)?;
            let samples = samples_at(&after.table, surprise);
            let share = if *action == Action::Fold {
                0.0
            } else if after.ends_betting {
                range.share(samples, &mut self.key)
            } else {
                let features = range.features(range.board.len(), samples, &mut self.key);
                self.terms.add_action(
                    family,
                    self.seats,
                    after.table.scales(self.seats),
                    &features,
                    surprise,
                );
                0.5 + f64::from(features.odd[0]) / 2.0
            };
            self.terms.move_equity(
                family,
                self.seats,
                surprise * after.table.value_if_called(self.seats, share),
            );
            if *action == played {
                narrowed = Some(range);
            }
        }
        self.range = narrowed?;
        Some(())
    }
}
