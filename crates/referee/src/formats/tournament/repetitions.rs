//! All the repetitions of one event, side by side, which keeps the bots' batches full.

use std::{collections::BTreeSet, time::Duration};

use felt_arena_engine::Hand;

use super::{
    TournamentRef,
    play::{PendingEntry, Tournament},
};
use crate::{
    play::{Format, Instruction},
    settings::Settings,
};

/// A format that plays each repetition of an event as one tournament. Each that is in play has a slot, which is
/// one of every bot's simultaneous hands.
pub(super) struct Repetitions<'a> {
    settings: &'a Settings,
    first_number: u32,
    /// For each repetition, the players who hold a ticket to this event.
    ticket_holders: Vec<BTreeSet<u32>>,

    started: usize,
    slots: Vec<Option<Tournament<'a>>>,
    /// The slots with no hand in play.
    ready: Vec<usize>,
    playing: usize,
    tables_each: usize,
    is_present: Vec<bool>,
    /// The notices for bots that have come since their seats were given out.
    seat_notices: Vec<Instruction>,
    elapsed: Duration,
}

impl<'a> Repetitions<'a> {
    /// `ticket_holders` has an item for each repetition, and `first_number` is the first one's match.
    pub fn new(
        settings: &'a Settings,
        first_number: u32,
        ticket_holders: Vec<BTreeSet<u32>>,
        at_once: u32,
    ) -> Self {
        Self {
            settings,
            first_number,
            ticket_holders,
            started: 0,
            slots: (0..at_once).map(|_| None).collect(),
            ready: (0..at_once as usize).collect(),
            playing: 0,
            tables_each: settings.bots.len().div_ceil(settings.game.seats),
            is_present: vec![false; settings.bots.len()],
            seat_notices: Vec::new(),
            elapsed: Duration::ZERO,
        }
    }

    fn start_next(&mut self, slot: usize) -> Option<Tournament<'a>> {
        let holders = self.ticket_holders.get(self.started)?;
        let number = self.first_number + self.started as u32;
        let which = TournamentRef::find(self.settings, number).expect("the job's matches are tournaments");
        let players: BTreeSet<u32> =
            which.event.bots.iter().map(|&bot| bot as u32).chain(holders.iter().copied()).collect();
        let entry = |player| PendingEntry {
            player,
            has_ticket: holders.contains(&player),
            late_level: self.settings.bots[player as usize].late_entry,
        };
        let entrants = players.into_iter().map(entry).collect();
        self.started += 1;
        self.playing += 1;
        Some(Tournament::new(self.settings, which, entrants, slot as u32, slot * self.tables_each))
    }
}

impl Format for Repetitions<'_> {
    fn step(&mut self, instructions: &mut Vec<Instruction>) -> bool {
        instructions.append(&mut self.seat_notices);
        for slot in std::mem::take(&mut self.ready) {
            if self.slots[slot].is_none() {
                self.slots[slot] = self.start_next(slot);
            }
            if let Some(tournament) = &mut self.slots[slot]
                && !tournament.deal_next_hands(&self.is_present, self.elapsed, instructions)
            {
                self.slots[slot] = None;
                self.playing -= 1;
                self.ready.push(slot);
            }
        }
        self.playing > 0 || self.started < self.ticket_holders.len()
    }

    fn end_hand(&mut self, table: usize, players: &[u32], hand: &Hand) {
        let slot = table / self.tables_each;
        let tournament = self.slots[slot].as_mut().expect("a tournament outlasts its hands");
        if tournament.end_hand(table, players, hand) {
            self.ready.push(slot);
        }
    }

    /// Only whether a bot has come matters. One that goes again is blinded away, in every repetition alike.
    fn arrive(&mut self, player: u32) {
        self.is_present[player as usize] = true;
        self.seat_notices
            .extend(self.slots.iter().flatten().filter_map(|tournament| tournament.seat_notice(player)));
    }

    fn set_time(&mut self, elapsed: Duration) {
        self.elapsed = elapsed;
    }
}
