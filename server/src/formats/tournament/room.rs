//! A tournament's tables: seating, balancing, breaking and byes.

use std::{cmp::Reverse, sync::Arc};

use felt_arena_engine::Seed;

use crate::formats::circle::{Circle, Standing};

/// In a circle of three or more, who has the big blind next.
const DUE_THE_BIG_BLIND: usize = 2;

/// Of two, the button moves on to the first, and the big blind to the second.
fn due_the_big_blind(players: usize) -> usize {
    DUE_THE_BIG_BLIND.min(players - 1)
}

struct Table {
    /// From 1.
    number: u32,
    circle: Circle,
}

pub(super) struct Room {
    seed: Arc<Seed>,
    seats: usize,
    tables: Vec<Table>,
    draws: u64,
    had_big_blind: Vec<bool>,
    /// The round of each player's last bye.
    last_bye: Vec<u64>,
    /// Each player's table as last announced, or 0.
    announced: Vec<u32>,
}

impl Room {
    pub fn new(seed: Arc<Seed>, seats: usize, players: usize) -> Self {
        let (had_big_blind, last_bye, announced) = (vec![false; players], vec![0; players], vec![0; players]);
        Self { seed, seats, tables: Vec::new(), draws: 0, had_big_blind, last_bye, announced }
    }

    /// Puts things in an order drawn from the seed.
    pub fn draw<T>(&mut self, things: &mut [T]) {
        self.draws += 1;
        self.seed.draw_seats(self.draws, things);
    }

    /// Takes out those who are not `still_in`, seats the newcomers, and leaves as few tables as hold everyone,
    /// within one player of each other.
    pub fn rearrange(&mut self, still_in: impl Fn(u32) -> bool, mut unseated: Vec<u32>) {
        self.tables.iter_mut().for_each(|table| table.circle.0.retain(|&player| still_in(player)));
        let players = unseated.len() + self.tables.iter().map(|table| table.circle.0.len()).sum::<usize>();
        let needed = players.div_ceil(self.seats);
        if needed == 1 && self.tables.len() > 1 {
            // The final table's seats are drawn afresh.
            unseated.extend(self.tables.drain(..).flat_map(|table| table.circle.0));
        }
        while self.tables.len() > needed {
            let broken = (0..self.tables.len()).rev().min_by_key(|&table| self.size(table)).unwrap_or(0);
            unseated.extend(self.tables.remove(broken).circle.0);
        }
        while self.tables.len() < needed {
            let number = self.tables.last().map_or(1, |last| last.number + 1);
            self.tables.push(Table { number, circle: Circle::default() });
        }
        if !unseated.is_empty() {
            self.draw(&mut unseated);
        }
        for player in unseated {
            self.seat(player, self.smallest());
        }

        loop {
            let (smallest, largest) = (
                self.smallest(),
                (0..self.tables.len()).min_by_key(|&table| Reverse(self.size(table))).unwrap_or(0),
            );
            if self.size(largest) <= self.size(smallest) + 1 {
                return;
            }
            let due = due_the_big_blind(self.size(largest));
            let mover = self.tables[largest].circle.0.remove(due);
            self.seat(mover, smallest);
        }
    }

    /// At heads-up tables an odd player is left alone. It is whoever has gone longest without a bye.
    pub fn give_bye(&mut self, round: u64) -> Option<u32> {
        let alone = self.tables.iter().position(|table| table.circle.0.len() == 1)?;
        let loner = self.tables[alone].circle.0[0];
        let seated = self
            .tables
            .iter()
            .enumerate()
            .flat_map(|(table, at)| at.circle.0.iter().map(move |&player| (table, player)));
        let (table, player) =
            seated.min_by_key(|&(_, player)| (self.last_bye[player as usize], player != loner))?;
        if player != loner {
            self.tables[table].circle.remove(player);
            self.tables[alone].circle.0[0] = player;
            self.seat(loner, table);
        }
        self.last_bye[player as usize] = round;
        Some(player)
    }

    /// The players who are at another table than when this was last asked, each with the table's number.
    pub fn moves(&mut self) -> Vec<(u32, u32)> {
        let seated =
            self.tables.iter().flat_map(|table| table.circle.0.iter().map(|&player| (player, table.number)));
        seated
            .filter(|&(player, table)| {
                std::mem::replace(&mut self.announced[player as usize], table) != table
            })
            .collect()
    }

    pub fn table_of(&self, player: u32) -> u32 {
        self.announced[player as usize]
    }

    /// Moves every button. Returns each table's number, with its players from the button's left.
    pub fn next_hands(&mut self) -> impl Iterator<Item = (u32, Vec<u32>)> {
        self.tables.iter_mut().filter_map(|table| {
            // Players from several tables may have had the big blind. The button goes on until it spares them.
            let circle = &mut table.circle.0;
            let mut due = circle.iter().cycle().skip(due_the_big_blind(circle.len())).take(circle.len());
            let spared = due.position(|&player| !self.had_big_blind[player as usize]);
            circle.rotate_left(spared.unwrap_or(0));
            Some((table.number, table.circle.next_hand(|_| Standing::In, &mut self.had_big_blind)?))
        })
    }

    fn size(&self, table: usize) -> usize {
        self.tables[table].circle.0.len()
    }

    fn smallest(&self) -> usize {
        (0..self.tables.len()).min_by_key(|&table| self.size(table)).unwrap_or(0)
    }

    /// A player comes in at the big blind, and so dodges none; but not so that anyone has it twice running.
    fn seat(&mut self, player: u32, table: usize) {
        let circle = &mut self.tables[table].circle.0;
        let big_blind_if_at = |place: usize| match place {
            DUE_THE_BIG_BLIND => Some(player),
            0 | 1 => circle.get(DUE_THE_BIG_BLIND - 1).copied(),
            _ => circle.get(DUE_THE_BIG_BLIND).copied(),
        };
        let places = [DUE_THE_BIG_BLIND.min(circle.len()), circle.len(), 1.min(circle.len())];
        let fair = places
            .into_iter()
            .find(|&place| big_blind_if_at(place).is_none_or(|due| !self.had_big_blind[due as usize]));
        circle.insert(fair.unwrap_or(places[0]), player);
    }
}
