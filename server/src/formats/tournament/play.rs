//! One tournament, round by round.

use std::{sync::Arc, time::Duration};

use felt_arena_engine::{Hand, Setup, Stakes};
use felt_arena_proto::v1::{self as proto, notice};

use super::{
    places::{Finish, Leaver, finishes},
    room::Room,
    view,
};
use crate::{
    config::{EventSettings, Length, Settings},
    plan::{LegId, seed_of},
    referee::{Deal, Order, Place, TournamentView},
    store::Bulletin,
};

/// Someone who is to play, and has no seat yet.
pub(super) struct Entry {
    pub player: u32,
    pub has_ticket: bool,
    /// The level from which a late bot enters, if it is there.
    pub late: Option<u32>,
}

pub(super) struct Tournament<'a> {
    event: &'a EventSettings,
    leg: LegId,
    seed: Arc<felt_arena_engine::Seed>,
    /// Which of the bots' tables it is played at, and the first of the referee's that are its own.
    slot: u32,
    first_table: usize,
    /// The stacks, the level and the prizes, kept as bots are told them.
    view: proto::Tournament,
    stakes: Stakes,
    level_began: Duration,
    room: Room,
    unregistered: Vec<Entry>,
    /// Those out in this round; and in earlier ones, if their places are not certain yet.
    leavers: Vec<Leaver>,
    unplaced: Vec<Vec<Leaver>>,
    placed: usize,

    round: u64,
    dealt: u64,
    in_play: usize,
}

impl<'a> Tournament<'a> {
    pub fn new(
        settings: &Settings,
        event: &'a EventSettings,
        number: u32,
        entries: Vec<Entry>,
        (slot, first_table): (u32, usize),
    ) -> Self {
        let (seed, players) = (Arc::new(seed_of(settings, number)), settings.bots.len());
        Self {
            event,
            leg: LegId { match_number: number, leg: 1 },
            room: Room::new(Arc::clone(&seed), settings.game.seats, players),
            seed,
            slot,
            first_table,
            view: proto::Tournament { registration_open: true, ..view::opening(number, event, players) },
            stakes: event.levels.nth(1).0,
            level_began: Duration::ZERO,
            unregistered: entries,
            leavers: Vec::new(),
            unplaced: Vec::new(),
            placed: 0,

            round: 0,
            dealt: 0,
            in_play: 0,
        }
    }

    /// Returns whether that was the last hand of the round.
    pub fn hand_over(&mut self, table: usize, players: &[u32], hand: &Hand) -> bool {
        for (&player, seat) in players.iter().zip(hand.players()) {
            let stack = std::mem::replace(&mut self.view.stacks[player as usize], seat.stack());
            if seat.stack() == 0 {
                self.leavers.push(Leaver { player, table, stack });
                self.view.players_left -= 1;
            }
        }
        self.in_play -= 1;
        self.in_play == 0
    }

    /// Does all that is done between hands, and deals at every table. False if the tournament is over instead.
    pub fn next_round(&mut self, is_present: &[bool], now: Duration, orders: &mut Vec<Order>) -> bool {
        let anyone_left = !self.leavers.is_empty();
        if anyone_left {
            self.unplaced.push(std::mem::take(&mut self.leavers));
        }
        self.round += 1;
        let level_is_new = self.advance_level(now) || self.round == 1;
        let newcomers = self.register(is_present, orders);
        if !self.view.registration_open {
            for leavers in std::mem::take(&mut self.unplaced) {
                self.place(leavers, false, orders);
            }
        }
        if self.is_decided() {
            let holders = (0..).zip(&self.view.stacks).filter(|&(_, &stack)| stack > 0);
            self.place(
                holders.map(|(player, &stack)| Leaver { player, table: 0, stack }).collect(),
                true,
                orders,
            );
            orders.push(Order::Close(self.leg));
            return false;
        }

        if level_is_new {
            self.post(Bulletin::Level { level: self.view.level, round: self.round }, orders);
        }
        let is_reseated = anyone_left || !newcomers.is_empty();
        if is_reseated {
            self.room.rearrange(|player| self.view.stacks[player as usize] > 0, newcomers);
        }
        let bye = self.room.give_bye(self.round);
        if is_reseated || bye.is_some() {
            for (player, table) in self.room.moves() {
                self.post(Bulletin::Seated { player, table }, orders);
                orders.extend(self.seat_notice(player));
            }
        }
        if let Some(player) = bye {
            self.post(Bulletin::Bye { player }, orders);
        }
        self.deal(orders);
        true
    }

    /// Tells a player which table it is at, if it is in.
    pub fn seat_notice(&self, player: u32) -> Option<Order> {
        let seat = proto::TableMove { tournament: self.view.number, table: self.room.table_of(player) };
        (self.view.stacks[player as usize] > 0)
            .then_some(Order::Notify(player, notice::Kind::TableMove(seat)))
    }

    fn post(&self, bulletin: Bulletin, orders: &mut Vec<Order>) {
        orders.push(Order::Post(self.leg, self.dealt + 1, bulletin));
    }

    fn is_decided(&self) -> bool {
        self.view.players_left <= self.view.tickets.max(1)
    }

    /// Returns whether a new level has begun.
    fn advance_level(&mut self, now: Duration) -> bool {
        let before = self.view.level;
        if self.round == 1 {
            self.level_began = now;
        } else {
            self.view.level_hands_left = self.view.level_hands_left.saturating_sub(1);
        }
        while self.view.level_hands_left == 0 {
            match self.event.levels.nth(self.view.level).1 {
                Length::Time(time) if now < self.level_began + time => {
                    self.view.level_ms_left = ((self.level_began + time - now).as_millis() as u64).max(1);
                    break;
                }
                Length::Time(time) => self.level_began += time,
                Length::Hands(_) => self.level_began = now,
            }
            let next = self.view.level + 1;
            view::set_level(&mut self.view, self.event, next);
            self.stakes = self.event.levels.nth(next).0;
        }
        self.view.level > before
    }

    /// Returns who enters now. Registration closes with its last level, or when nobody else can come.
    fn register(&mut self, is_present: &[bool], orders: &mut Vec<Order>) -> Vec<u32> {
        let mut newcomers = Vec::new();
        if !self.view.registration_open {
            return newcomers;
        }
        // If the tournament would be over before a late bot's level, it enters now.
        for level in [self.view.level, u32::MAX] {
            let is_due = |entry: &mut Entry| {
                entry.late.is_none_or(|late| late <= level && is_present[entry.player as usize])
            };
            for Entry { player, has_ticket, .. } in
                self.unregistered.extract_if(.., is_due).collect::<Vec<_>>()
            {
                view::enter(&mut self.view, player, self.event.stack);
                self.post(Bulletin::Entered { player, ticket: has_ticket }, orders);
                newcomers.push(player);
            }
            if !self.is_decided() {
                break;
            }
        }
        if !newcomers.is_empty() {
            self.view.prizes = self.event.prizes(self.view.entrants as usize);
        }
        if self.unregistered.is_empty() || self.view.level > self.event.late_registration || self.is_decided()
        {
            self.view.registration_open = false;
            self.post(Bulletin::RegistrationClosed { pool: self.view.prizes.iter().sum() }, orders);
        }
        newcomers
    }

    /// Gives out the worst places that are left. `strict` allows no ties.
    fn place(&mut self, mut leavers: Vec<Leaver>, strict: bool, orders: &mut Vec<Order>) {
        self.placed += leavers.len();
        let (ahead, tickets) = (self.view.entrants as usize - self.placed, self.view.tickets as usize);
        let strict = strict || ahead < tickets;
        if strict {
            self.room.draw(&mut leavers);
        }
        for Finish { player, place, prize } in finishes(&leavers, ahead, &self.view.prizes, strict) {
            let (place, ticket) = (place as u32, place <= tickets);

            self.post(Bulletin::Finished { player, place, prize, ticket }, orders);
            orders.push(Order::Notify(
                player,
                notice::Kind::Finish(proto::Finish { tournament: self.view.number, place, prize, ticket }),
            ));
        }
    }

    fn deal(&mut self, orders: &mut Vec<Order>) {
        let view = Arc::new(TournamentView::new(&self.view));
        for (table, players) in self.room.next_hands() {
            let (index, hand) = (self.dealt, self.dealt + 1);
            let setup =
                Setup::new(&self.stakes, players.iter().map(|&player| self.view.stacks[player as usize]));
            let place = Place { leg: self.leg, hand, index, round: self.round, table, slot: self.slot };
            let deal = Deal {
                tournament: Some(Arc::clone(&view)),
                ..Deal::new(place, &self.seed, hand, players, setup)
            };
            orders.push(Order::Deal(self.first_table + self.in_play, deal));
            (self.dealt, self.in_play) = (hand, self.in_play + 1);
        }
    }
}
