//! A hand's betting as states and logs spell it: `r300c/cr700f`.

use std::fmt::Write;

use felt_arena_engine::{Action, Chips};

use crate::Holdem;

/// The ACPC's code has room for no more in one round.
const MAX_ACTIONS: usize = 64;

pub struct Betting {
    text: String,
    is_limit: bool,
    seats: usize,
    round: u32,
    /// In this round.
    actions: usize,
    bet: Chips,
    earlier_rounds: Chips,
    is_too_long: bool,
}

impl Betting {
    pub fn new(&Holdem { seats, big_blind, cap, .. }: &Holdem) -> Self {
        Self {
            text: String::new(),
            is_limit: cap > 0,
            seats,
            round: 0,
            actions: 0,
            bet: big_blind,
            earlier_rounds: 0,
            is_too_long: false,
        }
    }

    pub fn add(&mut self, action: Action) {
        self.is_too_long |= matches!(action, Action::RaiseTo(_)) && !self.has_room_to_raise();
        self.actions += 1;
        match action {
            Action::RaiseTo(to) => {
                self.bet = to;
                self.text.push('r');
                if !self.is_limit {
                    let _ = write!(self.text, "{}", self.earlier_rounds + to);
                }
            }
            Action::Fold => self.text.push('f'),
            _ => self.text.push('c'),
        }
    }

    /// Opens every round up to this one.
    pub fn reach(&mut self, round: u32) {
        while self.round < round {
            self.earlier_rounds += std::mem::take(&mut self.bet);
            (self.round, self.actions) = (self.round + 1, 0);
            self.text.push('/');
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it has a raise that the ACPC's code would refuse for want of room.
    pub fn is_too_long(&self) -> bool {
        self.is_too_long
    }

    pub(super) fn round(&self) -> u32 {
        self.round
    }

    /// What each player still in has paid for them. A raise counts it, where the house's does not.
    pub(super) fn earlier_rounds(&self) -> Chips {
        self.earlier_rounds
    }

    pub(super) fn has_room_to_raise(&self) -> bool {
        self.actions + self.seats <= MAX_ACTIONS
    }
}
