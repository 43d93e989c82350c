//! Tables and the waiting list.

use super::Ring;
use crate::record::RoomEvent;

/// For how many rounds of hands a seat is kept for a player who sits out while another waits for it.
const ROUNDS_TO_KEEP_A_SEAT: u64 = 20;

impl Ring {
    /// Draws the seats, and fills the tables evenly. Whoever is left over waits.
    pub(super) fn open_tables(&mut self) {
        let mut order: Vec<u32> = (0..self.players.len() as u32).collect();
        self.seat_draws += 1;
        self.seed.draw_seats(self.seat_draws, &mut order);
        self.waiting_list = order.into();
        self.seat_the_waiting();
        for player in self.waiting_list.clone() {
            self.record(RoomEvent::Waiting { player });
        }
    }

    pub(super) fn fill_seats(&mut self) {
        self.seat_the_waiting();
        for id in 0..self.players.len() as u32 {
            let player = &self.players[id as usize];
            let is_overdue = player.table.is_some()
                && player
                    .sitting_out
                    .is_some_and(|since| self.round_of_hands >= since + ROUNDS_TO_KEEP_A_SEAT);
            if is_overdue && self.next_in_line().is_some() {
                self.unseat(id);
                self.waiting_list.push_back(id);
                self.record(RoomEvent::Waiting { player: id });
                self.seat_the_waiting();
            }
        }
        for table in 0..self.tables.len() {
            self.move_lone_player(table);
        }
    }

    pub(super) fn unseat(&mut self, id: u32) {
        let player = &mut self.players[id as usize];
        player.is_in = false;
        if let Some(table) = player.table.take() {
            self.tables[table].remove(id);
        }
    }

    fn is_willing(&self, player: u32) -> bool {
        self.players[player as usize].sitting_out.is_none()
    }

    fn willing_at(&self, table: usize) -> impl Iterator<Item = u32> {
        self.tables[table].0.iter().copied().filter(|&player| self.is_willing(player))
    }

    /// Returns the emptiest of the suitable tables that have a free seat.
    fn emptiest(&self, suits: impl Fn(usize) -> bool) -> Option<usize> {
        let with_room =
            (0..self.tables.len()).filter(|&table| self.tables[table].0.len() < self.seats && suits(table));
        with_room.min_by_key(|&table| self.tables[table].0.len())
    }

    fn next_in_line(&self) -> Option<usize> {
        self.waiting_list.iter().position(|&player| self.is_willing(player))
    }

    fn seat_the_waiting(&mut self) {
        while let Some(place) = self.next_in_line()
            && let Some(table) = self.emptiest(|_| true)
            && let Some(player) = self.waiting_list.remove(place)
        {
            self.seat(player, table);
        }
    }

    /// Moves a player who has nobody to play against to a table that has somebody.
    fn move_lone_player(&mut self, table: usize) {
        if let [player] = self.willing_at(table).take(2).collect::<Vec<_>>()[..]
            && let Some(other) =
                self.emptiest(|other| other != table && self.willing_at(other).next().is_some())
        {
            self.unseat(player);
            self.seat(player, other);
        }
    }

    /// Seats a player in a gap that is drawn from the seed.
    fn seat(&mut self, player: u32, table: usize) {
        let mut gaps: Vec<usize> = (0..=self.tables[table].0.len()).collect();
        self.seat_draws += 1;
        self.seed.draw_seats(self.seat_draws, &mut gaps);
        self.tables[table].0.insert(gaps[0], player);
        self.players[player as usize].table = Some(table);
        self.record(RoomEvent::Seated { player, table: table as u32 + 1 });
    }
}
