//! How the betting of a stored hand stood at each of its events.

use felt_arena_engine::{Action, Betting, Chips, Event, Game, Pot, Replay, Seat, Setup};

use super::terms::SCALES;

/// In fixed-limit, a round takes at most about this many big bets.
const BETS_IN_A_ROUND: f32 = 4.0;
/// With bets of any size, stacks beyond this many pots seldom go in.
const DEEPEST_IN_POTS: f32 = 30.0;

/// A `Table` is a [`Replay`] of a hand, with the little else that terms depend on.
#[derive(Clone)]
pub struct Table {
    pub replay: Replay,
    min_bet: f32,
    /// The size of the later bets, in fixed-limit.
    big_bet: Option<f32>,
    rounds: u8,
    /// The seat that made the hand's latest bet or raise, if that was in this round or in the one before.
    aggressor: Option<Seat>,
    has_round_a_raise: bool,
    /// A bit for each seat that has acted since the round began, or since the last raise.
    has_acted: u32,
}

/// `AfterAction` is the table after one of a seat's actions.
pub struct AfterAction {
    pub table: Table,
    /// Whether the betting of the whole hand has ended, so that nothing is uncertain but the cards.
    pub ends_betting: bool,
}

impl Table {
    pub fn new(game: &Game, setup: &Setup) -> Self {
        Self {
            replay: Replay::new(setup),
            min_bet: setup.min_bet.max(1) as f32,
            big_bet: matches!(game.betting(), Betting::FixedLimit { .. }).then_some(setup.big_bet as f32),
            rounds: game.rounds(),
            aggressor: None,
            has_round_a_raise: false,
            has_acted: 0,
        }
    }

    pub fn apply(&mut self, event: &Event) {
        match *event {
            Event::Round(_) => {
                self.aggressor = self.aggressor.filter(|_| self.has_round_a_raise);
                self.has_round_a_raise = false;
                self.has_acted = 0;
            }
            Event::Raise { seat, .. } => {
                self.aggressor = Some(seat);
                self.has_round_a_raise = true;
                self.has_acted = 1 << seat;
            }
            Event::Check { seat } | Event::Call { seat, .. } => self.has_acted |= 1 << seat,
            _ => {}
        }
        self.replay.apply(event);
    }

    /// Returns how the table would stand if a seat played this bet, or `None` if the action is no bet.
    pub fn after(&self, seat: Seat, action: Action) -> Option<AfterAction> {
        let mut table = self.clone();
        table.apply(&match action {
            Action::Fold => Event::Fold { seat },
            Action::CheckOrCall => Event::Call { seat, chips: self.replay.to_call(seat) },
            Action::RaiseTo(to) => Event::Raise { seat, to },
            Action::Discard(_) | Action::Declare(_) => return None,
        });
        let is_last = table.rounds_left() == 1 || table.has_no_two_with_chips();
        let ends_betting = action == Action::Fold || (table.is_round_over() && is_last);
        Some(AfterAction { table, ends_betting })
    }

    /// Returns the number of betting rounds to come, with the present one.
    pub fn rounds_left(&self) -> u8 {
        self.rounds.saturating_sub(self.replay.round())
    }

    pub fn pot_in_bets(&self) -> f32 {
        self.replay.pot() as f32 / self.min_bet
    }

    pub fn has_no_two_with_chips(&self) -> bool {
        self.replay.seats_in().filter(|seat| !self.replay.seats()[seat].is_all_in()).len() < 2
    }

    fn is_round_over(&self) -> bool {
        let is_done = |seat: Seat| self.has_acted >> seat & 1 == 1 || self.replay.seats()[seat].is_all_in();
        self.replay.seats_in().iter().all(is_done)
    }

    /// Returns the pots that two or more seats may win.
    pub fn contested_pots(&self) -> impl Iterator<Item = Pot> {
        self.replay.pots().filter(|pot| pot.claimants.len() > 1)
    }

    /// Returns the part of either seat's bet that the other has too few chips to call.
    fn uncallable(&self, seats: [Seat; 2]) -> Chips {
        let [first, second] = seats.map(|seat| &self.replay.seats()[seat]);
        (first.bet - second.bet - second.stack).max(second.bet - first.bet - first.stack).max(0)
    }

    /// Returns what the first seat wins if the second calls and nobody bets again, when it has this `share` of the pot.
    pub fn value_if_called(&self, seats @ [seat, opponent]: [Seat; 2], share: f64) -> f64 {
        let own = &self.replay.seats()[seat];
        if own.has_folded() {
            return -own.put_in as f64;
        }
        let uncallable = self.uncallable(seats);
        let pot = self.replay.pot() + self.replay.to_call(opponent) - uncallable;
        let returned = if own.bet > self.replay.seats()[opponent].bet { uncallable } else { 0 };
        share * pot as f64 - (own.put_in - returned) as f64
    }

    /// Returns the amounts that a chance event can move between two seats. With more seats in, each pair has a part.
    pub fn scales(&self, seats @ [first, second]: [Seat; 2]) -> [f32; SCALES] {
        let [first_owes, second_owes] = seats.map(|seat| self.replay.to_call(seat));
        let owed = (first_owes - second_owes) as f32;
        let pot = ((self.replay.pot() - self.uncallable(seats)) as f32 - owed.abs()).max(0.0);
        let called_pot = pot + 2.0 * owed.abs();
        let stack_of = |seat: Seat| self.replay.seats()[seat].stack;
        let reach = match self.big_bet {
            Some(big_bet) => BETS_IN_A_ROUND * big_bet * f32::from(self.rounds_left()),
            None => DEEPEST_IN_POTS * called_pot,
        };
        let stack = ((stack_of(first) - first_owes).min(stack_of(second) - second_owes) as f32).min(reach);
        // Bets to come follow the pot, or the blinds, or what is left to bet. In every case the stacks cap them.
        let capped = |size: f32| size * stack / (2.0 * size + stack).max(1.0);
        let by_pot = capped(called_pot);
        let lead = f32::from(self.aggressor == Some(first)) - f32::from(self.aggressor == Some(second));
        let scales = [
            pot,
            by_pot,
            capped(4.0 * self.min_bet),
            (called_pot * stack).sqrt(),
            by_pot * lead,
            by_pot * f32::from(first > second),
            owed,
            owed.clamp(-pot, pot),
            by_pot * f32::from(self.has_acted != 0 && self.is_round_over()),
        ];
        let part = 2.0 / self.replay.seats_in().len().max(2) as f32;
        scales.map(|scale| part * scale)
    }
}
