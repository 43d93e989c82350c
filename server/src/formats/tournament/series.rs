//! All the repetitions of one event, side by side, which keeps the bots' batches full.

use std::{collections::BTreeSet, time::Duration};

use felt_arena_engine::Hand;

use super::play::{Entry, Tournament};
use crate::{
    config::{EventSettings, Settings},
    referee::{Floor, Order},
};

/// Every turn carries its tournament's stacks, so large fields play fewer tournaments at once.
const MAX_SEATED_AT_ONCE: usize = 1 << 15;

pub struct Series<'a> {
    settings: &'a Settings,
    event: &'a EventSettings,
    first_number: u32,
    /// For each repetition, who holds a ticket to this event.
    holders: Vec<BTreeSet<u32>>,

    started: usize,
    slots: Vec<Option<Tournament<'a>>>,
    /// The slots with no hand in play.
    ready: Vec<usize>,
    playing: usize,
    tables_each: usize,
    is_present: Vec<bool>,
    /// For bots that have come since their seats were given out.
    greetings: Vec<Order>,
    elapsed: Duration,
}

impl<'a> Series<'a> {
    /// The most tournaments that are played at once, whatever the bots allow.
    pub fn most_at_once(settings: &Settings, repeat: u32) -> u32 {
        repeat.min((MAX_SEATED_AT_ONCE / settings.bots.len()) as u32)
    }

    /// `holders` has an item for each repetition, and `first_number` is the first one's match.
    pub fn new(
        settings: &'a Settings,
        event: &'a EventSettings,
        first_number: u32,
        holders: Vec<BTreeSet<u32>>,
        at_once: u32,
    ) -> Self {
        Self {
            settings,
            event,
            first_number,

            holders,
            started: 0,
            slots: (0..at_once).map(|_| None).collect(),
            ready: (0..at_once as usize).collect(),
            playing: 0,
            tables_each: settings.bots.len().div_ceil(settings.game.seats),
            is_present: vec![false; settings.bots.len()],
            greetings: Vec::new(),
            elapsed: Duration::ZERO,
        }
    }

    fn start_next(&mut self, slot: usize) -> Option<Tournament<'a>> {
        let (repetition, holders) = (self.started, self.holders.get(self.started)?);
        let players: BTreeSet<u32> =
            self.event.bots.iter().map(|&bot| bot as u32).chain(holders.iter().copied()).collect();
        let entry = |player| Entry {
            player,
            has_ticket: holders.contains(&player),
            late: self.settings.bots[player as usize].late_entry,
        };
        let (number, place) = (self.first_number + repetition as u32, (slot as u32, slot * self.tables_each));
        let tournament = Tournament::new(
            self.settings,
            self.event,
            number,
            players.into_iter().map(entry).collect(),
            place,
        );
        (self.started, self.playing) = (self.started + 1, self.playing + 1);
        Some(tournament)
    }
}

impl Floor for Series<'_> {
    fn step(&mut self, orders: &mut Vec<Order>) -> bool {
        orders.append(&mut self.greetings);
        for slot in std::mem::take(&mut self.ready) {
            if self.slots[slot].is_none() {
                self.slots[slot] = self.start_next(slot);
            }
            if let Some(tournament) = &mut self.slots[slot]
                && !tournament.next_round(&self.is_present, self.elapsed, orders)
            {
                (self.slots[slot], self.playing) = (None, self.playing - 1);
                self.ready.push(slot);
            }
        }
        self.playing > 0 || self.started < self.holders.len()
    }

    fn hand_over(&mut self, table: usize, players: &[u32], hand: &Hand) {
        let slot = table / self.tables_each;
        let tournament = self.slots[slot].as_mut().expect("a tournament outlasts its hands");
        if tournament.hand_over(table, players, hand) {
            self.ready.push(slot);
        }
    }

    /// Only whether a bot has come matters. One that goes again is blinded away, in every repetition alike.
    fn arrive(&mut self, player: u32) {
        self.is_present[player as usize] = true;
        self.greetings
            .extend(self.slots.iter().flatten().filter_map(|tournament| tournament.seat_notice(player)));
    }

    fn set_time(&mut self, elapsed: Duration) {
        self.elapsed = elapsed;
    }
}
