//! One leg of a match: its deals in order, and who has which seat in each. `docs/seeds.md` fixes the scheme.

use felt_arena_engine::{Chips, Seed, Setup, Stakes};

use super::Match;
use crate::{
    config::GameSettings,
    referee::{Deal, Floor},
};

pub struct Leg {
    of: Match,
    number: u32,
    seed: Seed,
    stakes: Stakes,
    stack: Chips,
    dealt: u64,
}

impl Leg {
    /// Legs count from 1.
    pub fn new(of: &Match, number: u32, game: &GameSettings, seed: Seed) -> Self {
        Self { of: of.clone(), number, seed, stakes: game.stakes(), stack: game.stack, dealt: 0 }
    }

    /// The leg's hand with this index, from 0.
    pub fn deal(&self, index: u64) -> Deal {
        let number = self.of.first_deal + index;
        let seats = self.of.bots.len() as u64;
        let leg = u64::from(self.number - 1);
        // Sitting left of a maniac is an edge, so the order is drawn again once everyone has had every seat.
        let (draw, turn) = match (seats, self.of.legs) {
            (2, _) => (None, number - 1 + leg),
            (_, 1) => (Some((number - 1) / seats + 1), number - 1),
            _ => (Some(number), leg),
        };
        let mut players: Vec<u32> = (0..seats as u32).collect();
        if let Some(draw) = draw {
            self.seed.draw_seats(draw, &mut players);
        }
        players.rotate_left((turn % seats) as usize);
        let setup = Setup::new(&self.stakes, players.iter().map(|_| self.stack));
        Deal { hand: self.of.hand_number(self.number, index), index, number, players, setup }
    }
}

impl Floor for Leg {
    fn next_deal(&mut self, _table: usize) -> Option<Deal> {
        let deal = (self.dealt < self.of.deals).then(|| self.deal(self.dealt))?;
        self.dealt += 1;
        Some(deal)
    }
}
