//! Hands that are made ready beforehand, dealt in order at whichever tables are free.

use std::collections::VecDeque;

use felt_arena_engine::Hand;

use crate::referee::{Deal, Floor, Forfeit, Order};

pub struct Drill {
    deals: VecDeque<Deal>,
    free_tables: Vec<usize>,
}

impl Drill {
    pub fn new(deals: impl IntoIterator<Item = Deal>, tables: u32) -> Self {
        Self { deals: deals.into_iter().collect(), free_tables: (0..tables as usize).collect() }
    }
}

impl Floor for Drill {
    fn step(&mut self, orders: &mut Vec<Order>) -> bool {
        for (table, mut deal) in self.free_tables.drain(..).zip(std::iter::from_fn(|| self.deals.pop_front()))
        {
            deal.place.slot = table as u32;
            orders.push(Order::Deal(table, deal));
        }
        !self.deals.is_empty()
    }

    fn hand_over(&mut self, table: usize, _: &[u32], _: &Hand) {
        self.free_tables.push(table);
    }

    fn forfeit(&mut self, _: u32, _: &Forfeit) {
        self.deals.clear();
    }
}
