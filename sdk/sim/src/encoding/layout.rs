//! The fields of an observation. `docs/training/arrays.md` explains each.

use std::ops::Range;

use felt_arena_engine::{CardSet, Cards, Chips, Destination, Game, MAX_SEATS, Step};
use felt_arena_proto::v1::{EventKind, turn::Legal};

use super::SeatView;

const CARDS: usize = 52;
const KINDS_OF_TURN: usize = 5;
const DECLARATIONS: usize = 3;
/// An action in the history has these numbers: whether it is the seat's own, a fold, a call and a raise, and its size.
const ACTION_SIZE: usize = 5;
/// A usual stack has this many of the smallest bet, and so becomes 1.
const BETS_IN_A_UNIT: f32 = 100.0;

/// Returns what one chip counts for in an observation.
pub fn chip_value(min_bet: Chips) -> f32 {
    1.0 / (BETS_IN_A_UNIT * min_bet as f32)
}

/// Declares the fields in their order. Each becomes the range of its places, which is empty in a game that lacks it.
macro_rules! fields {
    ($($name:ident),*) => {
        #[derive(PartialEq)]
        struct Fields<T> {
            $($name: T,)*
        }

        impl Fields<usize> {
            /// Lays fields of these sizes end to end.
            fn places(self) -> Fields<Range<usize>> {
                let mut end = 0;
                let mut next = |size| {
                    end += size;
                    end - size..end
                };
                Fields { $($name: next(self.$name),)* }
            }
        }

        impl<T> Fields<T> {
            fn named(&self) -> impl Iterator<Item = (&'static str, &T)> {
                [$((stringify!($name), &self.$name),)*].into_iter()
            }
        }
    };
}

fields!(
    hole,
    board,
    discards,
    up_cards,
    shown_discards,
    game,
    turn,
    round,
    position,
    in_hand,
    stacks,
    bets,
    pot,
    to_call,
    pot_odds,
    paid,
    actions,
    drawn,
    declared
);

/// A `Layout` says where each field of an observation is.
#[derive(PartialEq)]
pub struct Layout {
    fields: Fields<Range<usize>>,
    seats: usize,
    /// The number of a round's actions that the history has room for.
    slots: usize,
}

impl Layout {
    pub fn new(games: &[Game], seats: usize) -> Self {
        let if_any = |is_its_step: fn(&Step) -> bool, size: usize| {
            if games.iter().flat_map(Game::steps).any(is_its_step) { size } else { 0 }
        };
        let rounds = games.iter().map(|game| usize::from(game.rounds())).max().unwrap_or(0);
        let draws = games.iter().map(|game| game.draws().count()).max().unwrap_or(0);
        let declares_early =
            games.iter().any(|game| game.steps().iter().rev().skip(1).any(|&step| step == Step::Declare));
        let slots = 2 * seats + 2;
        let sizes = Fields {
            hole: CARDS,
            board: if_any(adds_to_the_board, CARDS),
            discards: if_any(|step| matches!(step, Step::Draw(_) | Step::Discard { .. }), CARDS),
            up_cards: if_any(|step| step.new_up_cards() > 0, seats * CARDS),
            shown_discards: if_any(
                |step| matches!(step, Step::Discard { to: Destination::View, .. }),
                seats * CARDS,
            ),
            game: if games.len() > 1 { games.len() } else { 0 },
            turn: if_any(|step| step.cards_to_choose().is_some() || *step == Step::Declare, KINDS_OF_TURN),
            round: rounds,
            position: seats,
            in_hand: seats,
            stacks: seats,
            bets: seats,
            pot: 1,
            to_call: 1,
            pot_odds: 1,
            paid: rounds * seats,
            actions: rounds * slots * ACTION_SIZE,
            drawn: draws * seats,
            declared: if declares_early { seats * DECLARATIONS } else { 0 },
        };
        Self { fields: sizes.places(), seats, slots }
    }

    pub fn size(&self) -> usize {
        self.fields.declared.end
    }

    pub fn has_up_cards(&self) -> bool {
        !self.fields.up_cards.is_empty()
    }

    /// Returns the fields that the game has, in their order.
    pub fn fields(&self) -> impl Iterator<Item = (&'static str, &Range<usize>)> {
        self.fields.named().filter(|(_, place)| !place.is_empty())
    }

    /// Returns whether a view from outside has only seats and rounds that there is room for.
    pub fn has_room_for(&self, view: &SeatView) -> bool {
        let rounds = self.fields.round.len();
        view.players.len() <= self.seats
            && view.round < rounds
            && view
                .history
                .iter()
                .all(|event| (event.seat as usize) < view.players.len() && (event.round as usize) < rounds)
    }

    /// Appends a view's observation.
    pub fn add_observation(&self, view: &SeatView, observations: &mut Vec<f32>) {
        let start = observations.len();
        observations.resize(start + self.size(), 0.0);
        let mut row = Row { values: &mut observations[start..], chip_value: chip_value(view.min_bet) };
        self.write_table(view, &mut row);
        self.write_history(view, &mut row);
    }

    fn write_table(&self, view: &SeatView, row: &mut Row) {
        let fields = &self.fields;
        row.set_cards(&fields.hole, 0, view.hole);
        row.set_cards(&fields.board, 0, view.board);
        row.set_cards(&fields.discards, 0, view.discards);
        row.set(&fields.game, view.game, 1.0);
        row.set(&fields.round, view.round, 1.0);
        row.set(&fields.position, view.seat, 1.0);
        row.set_chips(&fields.pot, 0, view.pot);
        for (seat, player) in view.players.iter().enumerate() {
            let place = place_of(seat, view);
            row.set_cards(&fields.up_cards, place * CARDS, player.up_cards);
            row.set_cards(&fields.shown_discards, place * CARDS, player.shown_discards);
            row.set(&fields.in_hand, place, f32::from(!player.has_folded));
            row.set_chips(&fields.stacks, place, player.stack);
            row.set_chips(&fields.bets, place, player.bet);
        }
        let Some(offer) = &view.offer else { return };
        let kind = match offer.legal {
            Legal::Bet(bet) => {
                row.set_chips(&fields.to_call, 0, bet.to_call);
                row.set(&fields.pot_odds, 0, share_of(bet.to_call, view.pot.saturating_add(bet.to_call)));
                0
            }
            Legal::Draw(_) => 1,
            Legal::Discard(_) => 2,
            Legal::TurnUp(_) => 3,
            Legal::Declare(_) => 4,
        };
        row.set(&fields.turn, kind, 1.0);
    }

    fn write_history(&self, view: &SeatView, row: &mut Row) {
        let fields = &self.fields;
        let mut pot: Chips = 0;
        let mut draws = [0_u8; MAX_SEATS];
        let mut bets: [Chips; MAX_SEATS] = [0; MAX_SEATS];
        for events in view.history.chunk_by(|one, next| one.round == next.round) {
            let round = events[0].round as usize;
            if round > 0 {
                bets.fill(0);
            }
            let mut slot = 0;
            for event in events {
                let place = place_of(event.seat as usize, view);
                let kind = event.kind();
                let (added, column) = match kind {
                    EventKind::Ante | EventKind::Blind | EventKind::BringIn => (event.amount, None),
                    EventKind::Fold => (0, Some(1)),
                    EventKind::Check | EventKind::Call => (event.amount, Some(2)),
                    EventKind::Raise => (event.amount.saturating_sub(bets[place]), Some(3)),
                    EventKind::Draw => {
                        let drawn = share_of(event.amount, Cards::CAPACITY as i64);
                        row.set(&fields.drawn, usize::from(draws[place]) * self.seats + place, drawn);
                        draws[place] = draws[place].saturating_add(1);
                        continue;
                    }
                    EventKind::Declare => {
                        let side = event.amount.clamp(1, DECLARATIONS as i64) as usize - 1;
                        row.set(&fields.declared, place * DECLARATIONS + side, 1.0);
                        continue;
                    }
                    EventKind::Discard | EventKind::TurnUp | EventKind::Unspecified => continue,
                };
                if kind != EventKind::Ante {
                    bets[place] = bets[place].saturating_add(added);
                }
                pot = pot.saturating_add(added);
                row.values[fields.paid.start + round * self.seats + place] += added as f32 * row.chip_value;
                if let Some(column) = column {
                    let is = |own| f32::from(column == own);
                    let action = [f32::from(place == 0), is(1), is(2), is(3), share_of(added, pot)];
                    // In a longer round, each further action takes the last slot.
                    let start =
                        fields.actions.start + (round * self.slots + slot.min(self.slots - 1)) * ACTION_SIZE;
                    row.values[start..start + ACTION_SIZE].copy_from_slice(&action);
                    slot += 1;
                }
            }
        }
    }
}

/// A `Row` is one observation that is being written.
struct Row<'a> {
    values: &'a mut [f32],
    chip_value: f32,
}

impl Row<'_> {
    /// Sets one value of a field, unless the game lacks that field.
    #[inline]
    fn set(&mut self, field: &Range<usize>, index: usize, value: f32) {
        if index < field.len() {
            self.values[field.start + index] = value;
        }
    }

    #[inline]
    fn set_chips(&mut self, field: &Range<usize>, index: usize, chips: Chips) {
        self.set(field, index, chips as f32 * self.chip_value);
    }

    #[inline]
    fn set_cards(&mut self, field: &Range<usize>, first: usize, cards: CardSet) {
        if !cards.is_empty() {
            cards.iter().for_each(|card| self.set(field, first + usize::from(card.index()), 1.0));
        }
    }
}

/// Returns a seat's place in the fields that have one for each player. Those go clockwise from the viewer's own.
#[inline]
fn place_of(seat: usize, view: &SeatView) -> usize {
    if seat >= view.seat { seat - view.seat } else { seat + view.players.len() - view.seat }
}

fn share_of(part: i64, whole: i64) -> f32 {
    part as f32 / whole.max(1) as f32
}

fn adds_to_the_board(step: &Step) -> bool {
    matches!(step, Step::Board(_) | Step::DealOrShare | Step::Discard { to: Destination::Board, .. })
}
