//! One leg of a match: its deals in order, and who has which seat in each. `docs/seeds.md` fixes the scheme.

use std::sync::Arc;

use felt_arena_engine::{Chips, Hand, Seed, Setup, Stakes};

use crate::{
    config::GameSettings,
    formats::Cut,
    plan::{LegId, Match},
    referee::{Deal, Floor, Forfeit, Order, Place},
};

pub struct Leg {
    of: Match,
    number: u32,
    seed: Arc<Seed>,
    stakes: Stakes,
    stack: Chips,
    pub(super) dealt: u64,
    /// The index at which it stops.
    pub(super) end: u64,
    pub(super) cut: Option<Cut>,
    free_tables: Vec<usize>,
}

impl Leg {
    /// Legs count from 1.
    pub fn new(of: &Match, number: u32, game: &GameSettings, seed: Seed, tables: u32) -> Self {
        let (seed, free_tables) = (Arc::new(seed), (0..tables as usize).collect());
        Self {
            of: of.clone(),
            number,
            seed,
            stakes: game.stakes(),
            stack: game.stack,
            dealt: 0,
            end: of.deals,
            cut: None,
            free_tables,
        }
    }

    /// The leg's hand with this index, from 0.
    pub fn deal(&self, index: u64, table: usize) -> Deal {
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
        let place = Place {
            leg: LegId { match_number: self.of.number, leg: self.number },
            hand: self.of.hand_number(self.number, index),
            index,
            round: 0,
            table: table as u32,
            slot: table as u32,
        };
        Deal::new(place, &self.seed, number, players, setup)
    }
}

impl Floor for Leg {
    fn step(&mut self, orders: &mut Vec<Order>) -> bool {
        if let Some(Cut { token, most_deals }) = &self.cut {
            let most = if self.dealt > 0 && token.is_cancelled() { self.dealt } else { *most_deals };
            self.end = self.end.min(most.max(self.dealt));
        }
        for (&table, index) in self.free_tables.iter().zip(self.dealt..self.end) {
            orders.push(Order::Deal(table, self.deal(index, table)));
        }
        self.dealt = self.end.min(self.dealt + self.free_tables.len() as u64);
        self.free_tables.clear();
        self.dealt < self.end
    }

    fn hand_over(&mut self, table: usize, _: &[u32], _: &Hand) {
        self.free_tables.push(table);
    }

    fn forfeit(&mut self, _: u32, _: &Forfeit) {
        self.cut.iter().filter(|_| self.number == 1).for_each(|cut| cut.token.cancel());
    }
}
