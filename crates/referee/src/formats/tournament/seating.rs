//! A tournament's tables: seating, balancing, breaking and byes.

use std::{cmp::Reverse, sync::Arc};

use felt_arena_engine::Seed;

use crate::formats::seat_order::{DealInStatus, SeatOrder};

/// In a seat order of three or more, the index of the player who has the big blind next.
const DUE_THE_BIG_BLIND: usize = 2;

/// Returns the index of the player who has the big blind next. Of two players that is the second.
fn due_the_big_blind(players: usize) -> usize {
    DUE_THE_BIG_BLIND.min(players - 1)
}

/// One of a tournament's tables, and who sits at it.
struct TournamentTable {
    /// The table's number, from 1.
    number: u32,
    seat_order: SeatOrder,
}

/// Who sits at which of a tournament's tables.
pub(super) struct Seating {
    seed: Arc<Seed>,
    seats: usize,
    tables: Vec<TournamentTable>,
    draws: u64,
    had_big_blind: Vec<bool>,
    /// The round of hands in which each player last had a bye.
    last_bye: Vec<u64>,
    /// Each player's table as last announced, or 0.
    announced: Vec<u32>,
}

impl Seating {
    pub fn new(seed: Arc<Seed>, seats: usize, players: usize) -> Self {
        Self {
            seed,
            seats,
            tables: Vec::new(),
            draws: 0,
            had_big_blind: vec![false; players],
            last_bye: vec![0; players],
            announced: vec![0; players],
        }
    }

    /// Puts things in an order drawn from the seed.
    pub fn draw<T>(&mut self, things: &mut [T]) {
        self.draws += 1;
        self.seed.draw_seats(self.draws, things);
    }

    /// Takes out those who are not `still_in`, seats those who are `unseated`, and leaves as few tables as hold
    /// everyone, within one player of each other.
    pub fn rearrange(&mut self, still_in: impl Fn(u32) -> bool, mut unseated: Vec<u32>) {
        self.tables.iter_mut().for_each(|table| table.seat_order.0.retain(|&player| still_in(player)));
        let players =
            unseated.len() + self.tables.iter().map(|table| table.seat_order.0.len()).sum::<usize>();
        let needed = players.div_ceil(self.seats);
        if needed == 1 && self.tables.len() > 1 {
            // The final table's seats are drawn afresh.
            unseated.extend(self.tables.drain(..).flat_map(|table| table.seat_order.0));
        }
        while self.tables.len() > needed {
            let broken = (0..self.tables.len()).rev().min_by_key(|&table| self.size(table)).unwrap_or(0);
            unseated.extend(self.tables.remove(broken).seat_order.0);
        }
        while self.tables.len() < needed {
            let number = self.tables.last().map_or(1, |last| last.number + 1);
            self.tables.push(TournamentTable { number, seat_order: SeatOrder::default() });
        }
        if !unseated.is_empty() {
            self.draw(&mut unseated);
        }
        for player in unseated {
            self.seat(player, self.smallest());
        }

        loop {
            let smallest = self.smallest();
            let largest = (0..self.tables.len()).min_by_key(|&table| Reverse(self.size(table))).unwrap_or(0);
            if self.size(largest) <= self.size(smallest) + 1 {
                return;
            }
            let due = due_the_big_blind(self.size(largest));
            let mover = self.tables[largest].seat_order.0.remove(due);
            self.seat(mover, smallest);
        }
    }

    /// Gives a bye if heads-up tables leave an odd player alone. It goes to whoever has gone longest without a bye.
    pub fn give_bye(&mut self, round_of_hands: u64) -> Option<u32> {
        let alone = self.tables.iter().position(|table| table.seat_order.0.len() == 1)?;
        let loner = self.tables[alone].seat_order.0[0];
        let seated = self
            .tables
            .iter()
            .enumerate()
            .flat_map(|(table, at)| at.seat_order.0.iter().map(move |&player| (table, player)));
        let (table, player) =
            seated.min_by_key(|&(_, player)| (self.last_bye[player as usize], player != loner))?;
        if player != loner {
            self.tables[table].seat_order.remove(player);
            self.tables[alone].seat_order.0[0] = player;
            self.seat(loner, table);
        }
        self.last_bye[player as usize] = round_of_hands;
        Some(player)
    }

    /// Returns the players who are at another table than when this was last asked, each with the table's number.
    pub fn moves(&mut self) -> Vec<(u32, u32)> {
        let seated = self
            .tables
            .iter()
            .flat_map(|table| table.seat_order.0.iter().map(|&player| (player, table.number)));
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
            let seat_order = &mut table.seat_order.0;
            let mut due =
                seat_order.iter().cycle().skip(due_the_big_blind(seat_order.len())).take(seat_order.len());
            let spared = due.position(|&player| !self.had_big_blind[player as usize]);
            seat_order.rotate_left(spared.unwrap_or(0));
            Some((table.number, table.seat_order.next_hand(|_| DealInStatus::In, &mut self.had_big_blind)?))
        })
    }

    fn size(&self, table: usize) -> usize {
        self.tables[table].seat_order.0.len()
    }

    fn smallest(&self) -> usize {
        (0..self.tables.len()).min_by_key(|&table| self.size(table)).unwrap_or(0)
    }

    /// Seats a player in the big blind, so that it dodges none, unless someone would then have it twice running.
    fn seat(&mut self, player: u32, table: usize) {
        let seat_order = &mut self.tables[table].seat_order.0;
        let big_blind_if_at = |place: usize| match place {
            DUE_THE_BIG_BLIND => Some(player),
            0 | 1 => seat_order.get(DUE_THE_BIG_BLIND - 1).copied(),
            _ => seat_order.get(DUE_THE_BIG_BLIND).copied(),
        };
        let places = [DUE_THE_BIG_BLIND.min(seat_order.len()), seat_order.len(), 1.min(seat_order.len())];
        let fair = places
            .into_iter()
            .find(|&place| big_blind_if_at(place).is_none_or(|due| !self.had_big_blind[due as usize]));
        seat_order.insert(fair.unwrap_or(places[0]), player);
    }
}
