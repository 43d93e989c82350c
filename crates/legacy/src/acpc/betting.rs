//! Spells a hand's betting as the ACPC's states and logs do: `r300c/cr700f`.

use std::fmt::Write;

use felt_arena_engine::{Action, Chips};

use crate::LegacyGame;

/// The ACPC's code has room for this many actions in one betting round.
const MAX_ACTIONS: usize = 64;

/// A `Betting` holds the actions of one hand so far, in the ACPC's notation.
#[derive(Default)]
pub struct Betting {
    text: String,
    is_limit: bool,
    seats: usize,
    pub(super) round: u32,
    actions_in_round: usize,
    /// This is the highest bet of the current round.
    bet: Chips,
    /// Each player who is still in has paid this much in the ante and in earlier rounds. The ACPC counts it in the size
    /// of a raise, and Felt Arena does not.
    pub(super) paid_earlier: Chips,
    is_too_long: bool,
}

impl Betting {
    /// Returns the betting of a hand in which the blinds or antes have just been posted.
    pub fn new(game: &LegacyGame) -> Self {
        let LegacyGame { seats, big_blind, ante, cap, .. } = *game;
        Self { is_limit: cap > 0, seats, bet: big_blind, paid_earlier: ante, ..Self::default() }
    }

    /// Adds an action to the current betting round.
    pub fn add(&mut self, action: Action) {
        match action {
            Action::RaiseTo(to) => {
                self.is_too_long |= !self.has_room_to_raise();
                self.bet = to;
                self.text.push('r');
                if !self.is_limit {
                    let _ = write!(self.text, "{}", self.paid_earlier + to);
                }
            }
            Action::Fold => self.text.push('f'),
            _ => self.text.push('c'),
        }
        self.actions_in_round += 1;
    }

    /// Opens every betting round up to this one.
    pub fn open_rounds_up_to(&mut self, round: u32) {
        while self.round < round {
            self.paid_earlier += std::mem::take(&mut self.bet);
            self.round += 1;
            self.actions_in_round = 0;
            self.text.push('/');
        }
    }

    /// Returns the betting in the ACPC's notation.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns whether the hand has a raise that the ACPC's code would refuse, since the round had too many actions.
    pub fn is_too_long(&self) -> bool {
        self.is_too_long
    }

    /// Returns whether the round has room for a raise and for every other player's answer to it.
    pub(super) fn has_room_to_raise(&self) -> bool {
        self.actions_in_round + self.seats <= MAX_ACTIONS
    }
}
