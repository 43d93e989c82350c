//! One tournament, played hand for hand.

use std::{sync::Arc, time::Duration};

use felt_arena_engine::{Hand, Seed, Setup, Stakes};
use felt_arena_proto::v1::{self as proto, notice};

use super::{
    TournamentRef,
    places::{Finish, Finisher, finishes},
    seating::Seating,
    view,
};
use crate::{
    plan::LegId,
    play::{HandLocation, Instruction, PlannedHand, TournamentView},
    record::RoomEvent,
    settings::{EventSettings, LevelLength, Settings},
};

/// A player who is to enter, and has no seat yet.
pub(super) struct PendingEntry {
    pub player: u32,
    pub has_ticket: bool,
    /// The level from which a late bot enters, if it is there.
    pub late_level: Option<u32>,
}

/// One tournament in play.
pub(super) struct Tournament<'a> {
    event: &'a EventSettings,
    leg: LegId,
    seed: Arc<Seed>,
    /// Which of each bot's simultaneous hands belongs to this tournament.
    slot: u32,
    /// The index of the first of the referee's tables that belong to this tournament.
    first_table: usize,
    /// The stacks, the level and the prizes, kept as bots are told them.
    view: proto::Tournament,
    stakes: Stakes,
    level_began: Duration,
    seating: Seating,
    unregistered: Vec<PendingEntry>,
    /// The players who have gone out in this round of hands.
    eliminated: Vec<Finisher>,
    /// Those who went out in earlier rounds, whose places are not certain until registration has closed.
    unplaced: Vec<Vec<Finisher>>,
    placed: usize,

    round_of_hands: u64,
    dealt: u64,
    hands_in_play: usize,
}

impl<'a> Tournament<'a> {
    pub fn new(
        settings: &Settings,
        which: TournamentRef<'a>,
        entrants: Vec<PendingEntry>,
        slot: u32,
        first_table: usize,
    ) -> Self {
        let event = which.event;
        let number = which.event_index as u32 * which.all.repeat + which.repetition + 1;
        let seed = Arc::new(which.seed(settings));
        let players = settings.bots.len();
        Self {
            event,
            leg: LegId { match_number: number, leg: 1 },
            seating: Seating::new(Arc::clone(&seed), settings.game.seats, players),
            seed,
            slot,
            first_table,
            view: proto::Tournament { registration_open: true, ..view::opening(number, event, players) },
            stakes: event.levels.nth(1).0,
            level_began: Duration::ZERO,
            unregistered: entrants,
            eliminated: Vec::new(),
            unplaced: Vec::new(),
            placed: 0,
            round_of_hands: 0,
            dealt: 0,
            hands_in_play: 0,
        }
    }

    /// Takes a hand that has ended, and returns whether it was the last of its round of hands.
    pub fn end_hand(&mut self, table: usize, players: &[u32], hand: &Hand) -> bool {
        for (&player, seat) in players.iter().zip(hand.players()) {
            let stack = std::mem::replace(&mut self.view.stacks[player as usize], seat.stack());
            if seat.stack() == 0 {
                self.eliminated.push(Finisher { player, table, stack });
                self.view.players_left -= 1;
            }
        }
        self.hands_in_play -= 1;
        self.hands_in_play == 0
    }

    /// Does all that is done between hands, and deals at every table. Returns false if the tournament is over instead.
    pub fn deal_next_hands(
        &mut self,
        is_present: &[bool],
        now: Duration,
        instructions: &mut Vec<Instruction>,
    ) -> bool {
        let anyone_left = !self.eliminated.is_empty();
        if anyone_left {
            self.unplaced.push(std::mem::take(&mut self.eliminated));
        }
        self.round_of_hands += 1;
        let level_is_new = self.advance_level(now) || self.round_of_hands == 1;
        let newcomers = self.register(is_present, instructions);
        if !self.view.registration_open {
            for eliminated in std::mem::take(&mut self.unplaced) {
                self.place(eliminated, false, instructions);
            }
        }
        if self.is_decided() {
            let holders = (0..).zip(&self.view.stacks).filter(|&(_, &stack)| stack > 0);
            let winners = holders.map(|(player, &stack)| Finisher { player, table: 0, stack });
            self.place(winners.collect(), true, instructions);
            instructions.push(Instruction::CloseLeg(self.leg));
            return false;
        }

        if level_is_new {
            self.record(
                RoomEvent::Level { level: self.view.level, round_of_hands: self.round_of_hands },
                instructions,
            );
        }
        let is_reseated = anyone_left || !newcomers.is_empty();
        if is_reseated {
            self.seating.rearrange(|player| self.view.stacks[player as usize] > 0, newcomers);
        }
        let bye = self.seating.give_bye(self.round_of_hands);
        if is_reseated || bye.is_some() {
            for (player, table) in self.seating.moves() {
                self.record(RoomEvent::Seated { player, table }, instructions);
                instructions.extend(self.seat_notice(player));
            }
        }
        if let Some(player) = bye {
            self.record(RoomEvent::Bye { player }, instructions);
        }
        self.deal(instructions);
        true
    }

    /// Returns the notice that tells a player which table it is at, if it is in.
    pub fn seat_notice(&self, player: u32) -> Option<Instruction> {
        let seat = proto::TableMove { tournament: self.view.number, table: self.seating.table_of(player) };
        (self.view.stacks[player as usize] > 0)
            .then_some(Instruction::Notify(player, notice::Kind::TableMove(seat)))
    }

    fn record(&self, room_event: RoomEvent, instructions: &mut Vec<Instruction>) {
        instructions.push(Instruction::RecordRoomEvent(self.leg, self.dealt + 1, room_event));
    }

    fn is_decided(&self) -> bool {
        self.view.players_left <= self.view.tickets.max(1)
    }

    /// Returns whether a new level has begun.
    fn advance_level(&mut self, now: Duration) -> bool {
        let before = self.view.level;
        if self.round_of_hands == 1 {
            self.level_began = now;
        } else {
            self.view.level_hands_left = self.view.level_hands_left.saturating_sub(1);
        }
        while self.view.level_hands_left == 0 {
            match self.event.levels.nth(self.view.level).1 {
                LevelLength::Time(time) if now < self.level_began + time => {
                    self.view.level_ms_left = ((self.level_began + time - now).as_millis() as u64).max(1);
                    break;
                }
                LevelLength::Time(time) => self.level_began += time,
                LevelLength::Hands(_) => self.level_began = now,
            }
            let next = self.view.level + 1;
            view::set_level(&mut self.view, self.event, next);
            self.stakes = self.event.levels.nth(next).0;
        }
        self.view.level > before
    }

    /// Returns who enters now. Registration closes with its last level, or when nobody else can come.
    fn register(&mut self, is_present: &[bool], instructions: &mut Vec<Instruction>) -> Vec<u32> {
        let mut newcomers = Vec::new();
        if !self.view.registration_open {
            return newcomers;
        }
        // If the tournament would be over before a late bot's level, it enters now.
        for level in [self.view.level, u32::MAX] {
            let is_due = |entry: &mut PendingEntry| {
                entry
                    .late_level
                    .is_none_or(|late_level| late_level <= level && is_present[entry.player as usize])
            };
            for PendingEntry { player, has_ticket, .. } in
                self.unregistered.extract_if(.., is_due).collect::<Vec<_>>()
            {
                view::enter(&mut self.view, player, self.event.stack);
                self.record(RoomEvent::Entered { player, ticket: has_ticket }, instructions);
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
            self.record(RoomEvent::RegistrationClosed { pool: self.view.prizes.iter().sum() }, instructions);
        }
        newcomers
    }

    /// Gives out the worst places that are left.
    fn place(&mut self, mut eliminated: Vec<Finisher>, no_ties: bool, instructions: &mut Vec<Instruction>) {
        self.placed += eliminated.len();
        let ahead = self.view.entrants as usize - self.placed;
        let tickets = self.view.tickets as usize;
        let no_ties = no_ties || ahead < tickets;
        if no_ties {
            self.seating.draw(&mut eliminated);
        }
        for Finish { player, place, prize } in finishes(&eliminated, ahead, &self.view.prizes, no_ties) {
            let ticket = place <= tickets;
            let place = place as u32;
            self.record(RoomEvent::Finished { player, place, prize, ticket }, instructions);
            instructions.push(Instruction::Notify(
                player,
                notice::Kind::Finish(proto::Finish { tournament: self.view.number, place, prize, ticket }),
            ));
        }
    }

    fn deal(&mut self, instructions: &mut Vec<Instruction>) {
        let view = Arc::new(TournamentView::new(&self.view));
        for (table, players) in self.seating.next_hands() {
            let index = self.dealt;
            let hand = index + 1;
            let setup =
                Setup::new(&self.stakes, players.iter().map(|&player| self.view.stacks[player as usize]));
            let location = HandLocation {
                leg: self.leg,
                hand,
                index,
                round_of_hands: self.round_of_hands,
                table,
                slot: self.slot,
            };
            let deal = PlannedHand {
                tournament: Some(Arc::clone(&view)),
                ..PlannedHand::new(location, &self.seed, hand, players, setup)
            };
            instructions.push(Instruction::Deal(self.first_table + self.hands_in_play, deal));
            self.dealt += 1;
            self.hands_in_play += 1;
        }
    }
}
