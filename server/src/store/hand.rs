//! A stored hand, and the ways to go through it.

use felt_arena_engine::{Action, Chips, Event, Seat, Setup};

use super::{FaultAt, MixAt, NoteAt, Played};

/// A stored hand, read in full.
#[derive(Clone, Debug, PartialEq)]
pub struct HandRecord {
    pub table: u32,
    pub round: u64,
    pub redealt: u32,
    pub players: Vec<u32>,
    pub setup: Setup,
    pub events: Vec<Event>,
    pub payoffs: Vec<Chips>,
    pub faults: Vec<FaultAt>,
    pub mixes: Vec<MixAt>,
    pub notes: Vec<NoteAt>,
    pub forfeited: u32,
}

/// One turn of a recorded hand.
#[derive(Clone, Copy, Debug)]
pub struct Decision {
    /// The place of what was played among the hand's events.
    pub event: usize,
    pub seat: Seat,
    pub action: Action,
}

/// The number of the deck that takes the place of `deal` in this sitting, or `deal` itself for 0.
pub fn redeal(deal: u64, sitting: u32) -> u64 {
    deal.wrapping_add(u64::from(sitting) << 48)
}

impl From<&Played<'_>> for HandRecord {
    fn from(played: &Played) -> Self {
        let &Played { hand, table, round, redealt, forfeited, .. } = played;
        Self {
            table,
            round,
            redealt,
            players: played.players.to_vec(),
            setup: hand.setup().clone(),
            events: hand.events().to_vec(),
            payoffs: hand.payoffs().collect(),
            faults: played.faults.to_vec(),
            mixes: played.mixes.to_vec(),
            notes: played.notes.to_vec(),
            forfeited,
        }
    }
}

impl HandRecord {
    /// The number of its deck, given the `planned` one. They differ where a remote bot may have seen that deck
    /// before the run was stopped.
    pub fn deal(&self, planned: u64) -> u64 {
        redeal(planned, self.redealt)
    }

    /// In order. People count them from 1, over all seats.
    pub fn decisions(&self) -> impl Iterator<Item = Decision> {
        self.events.iter().enumerate().filter_map(|(event, played)| {
            let (seat, action) = played.action()?;
            Some(Decision { event, seat, action })
        })
    }

    /// The event beside which a fault, a mix or a note stands. Declarations are turned up together, so what came
    /// with one has the same number of events before it as the first of them.
    pub fn event_of(&self, events_before: usize, seat: Seat) -> usize {
        let mut declarers = self.events[events_before..]
            .iter()
            .map_while(|event| if let Event::Declare { seat, .. } = event { Some(*seat) } else { None });
        events_before + declarers.position(|declarer| declarer == seat).unwrap_or(0)
    }

    pub fn note_at(&self, event: usize) -> Option<&str> {
        let note = self.notes.iter().find(|note| self.event_of(note.event, note.seat) == event)?;
        Some(&note.text)
    }

    pub fn mix_at(&self, event: usize) -> Option<&MixAt> {
        self.mixes.iter().find(|mix| self.event_of(mix.event, mix.seat) == event)
    }

    pub fn faults_at(&self, event: usize) -> impl Iterator<Item = &FaultAt> {
        self.faults.iter().filter(move |found| self.event_of(found.event, found.seat) == event)
    }
}
